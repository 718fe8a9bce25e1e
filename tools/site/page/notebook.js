// Converting between the learner's work and a Jupyter notebook.

import { str as crc32 } from "crc-32";
import { SITE } from "./dom.js";
import * as work from "./work.js";

/**
 * @typedef {object} NotebookCell
 * @property {string} [id]
 * @property {work.Kind} cell_type
 * @property {string | string[]} source
 * @property {{tags?: string[]}} [metadata]
 * @property {{text?: string | string[], data?: Record<string, string | string[]>}[]} [outputs]
 *
 * @typedef {{cells: NotebookCell[], metadata?: Record<string, unknown>}} Notebook
 * @typedef {{blank: Record<string, Notebook>, released: number[]}} Sheets
 */

const MAX_CELLS = 500;
const MAX_CHARACTERS = 500_000;
const DONE_TAG = "done";
// The cells that carry the library in a notebook for Colab.
const LIBRARY =
  /^\*\*To start,\*\* run the folded cell|^# @title .*\ndef _set_up\(notebook, packed\)/;

/** @type {Promise<Sheets> | undefined} */
let loading;

/** Returns the blank sheets, and the checksums of the cells of earlier editions. */
export function loadSheets() {
  loading ??= fetch(new URL(`_static/${COURSE.notebooks}`, SITE)).then((reply) => reply.json());
  loading.catch(() => {
    loading = undefined;
  });
  return loading;
}

/** Returns a sheet with the learner's work in it. @param {string} stem */
export async function toNotebook(stem) {
  const blank = (await loadSheets()).blank[stem];
  let count = 0;
  /** @param {string} name @param {work.Side} side */
  const added = (name, side) =>
    work.addedCells(name, side).map((cell) => ({
      id: `added-${++count}`,
      cell_type: cell.kind,
      metadata: {},
      source: work.read(cell.name) ?? "",
      ...(cell.kind === "code" && { outputs: [], execution_count: null }),
    }));
  const cells = blank.cells.flatMap((cell) => {
    if (cell.cell_type !== "code") return [cell];
    const name = work.cellName(stem, cell.id ?? "");
    const isDone = cell.id?.endsWith("-answer") && work.isDone(cell.id.replace("-answer", ""));
    const metadata = isDone ? { tags: [DONE_TAG] } : {};
    const own = { ...cell, metadata, source: work.read(name) ?? cell.source };
    return [...added(name, "before"), own, ...added(name, "after")];
  });
  return { ...blank, cells };
}

/**
 * Adds a notebook's work to what is here, and returns the sheets that it belongs to. There are none
 * if it is not a copy of a sheet. Nothing is lost: text that an answer replaces is set aside.
 * @param {Notebook} notebook
 */
export async function fromNotebook(notebook) {
  const { blank, released } = await loadSheets();
  const cells = readCells(notebook);
  const answers = findAnswers(cells);
  if (answers.size === 0 || notebook.metadata?.beyond_accuracy) return []; // The latter is homework.

  const current = Object.values(blank).flatMap((sheet) => sheet.cells.map(checksum));
  const untouched = new Set([...released, ...current]);
  const isOwn = (/** @type {NotebookCell} */ cell) => !untouched.has(checksum(cell));
  const sheets = sheetsOf(answers, isOwn);
  /** @param {Sheet} sheet */
  const codeIds = (sheet) =>
    blank[sheet.stem].cells.flatMap((cell) => (cell.cell_type === "code" && cell.id) || []);
  /** @param {Sheet} sheet */
  const names = (sheet) => codeIds(sheet).map((id) => work.cellName(sheet.stem, id));
  const alreadyHere = new Set(sheets.flatMap(names).flatMap(addedTexts));

  // A cell that the learner added stays beside the nearest cell of the course's. One that precedes
  // every question, such as an import, goes to each sheet that has one of the answers.
  let beside = sheets.map((sheet) => names(sheet)[0]);
  /** @type {work.Side} */
  let side = "after";
  const unanswered = new Set(answers.values());
  for (const cell of cells) {
    const question = answers.get(cell);
    const id = question ? `${question}-answer` : (cell.id ?? "");
    if (question || (cell.cell_type === "code" && codeIds(sheets[0]).includes(id))) {
      [beside, side] = [[work.cellName(sheets[0].stem, id)], "after"];
      unanswered.delete(question ?? "");
      if (!isOwn(cell)) continue;
      if (question && wasAccepted(cell, question)) work.write(`done/${question}`, "yes");
      else if (work.read(beside[0]) !== textOf(cell)) work.remove(`done/${question}`);
      work.replace(beside[0], textOf(cell));
      continue;
    }
    const upcoming = questionOf(cell);
    if (unanswered.has(upcoming))
      [beside, side] = [[work.cellName("", `${upcoming}-answer`)], "before"];
    if (!isOwn(cell) || alreadyHere.has(textOf(cell))) continue;
    for (const name of beside) work.write(work.addedName(name, side, cell.cell_type), textOf(cell));
  }
  return sheets;
}

/** Returns the cells that have any text, or throws if there is too much. @param {Notebook} notebook */
function readCells(notebook) {
  const kinds = ["code", "markdown", "raw"];
  const cells = (Array.isArray(notebook?.cells) ? notebook.cells : []).filter(
    (cell) => kinds.includes(cell?.cell_type) && textOf(cell).trim() && !LIBRARY.test(textOf(cell)),
  );
  if (cells.length > MAX_CELLS || cells.map(textOf).join("").length > MAX_CHARACTERS) {
    throw new Error(`A sheet can have up to ${MAX_CELLS} cells and ${MAX_CHARACTERS} characters.`);
  }
  return cells;
}

/** Returns the question that each answer cell is for. @param {NotebookCell[]} cells */
function findAnswers(cells) {
  /** @type {Map<NotebookCell, string>} */
  const answers = new Map();
  for (const question of COURSE.sheets.flatMap((sheet) => sheet.questions)) {
    const code = cells.filter((cell) => cell.cell_type === "code" && !answers.has(cell));
    const checks = new RegExp(`check\\(\\s*["']${question}["']`);
    const sets = new RegExp(`^(def ${question}\\(|${question} *=)`, "m");
    const answer =
      code.find((cell) => cell.id === `${question}-answer`) ??
      code.findLast((cell) => questionOf(cell) === question && sets.test(textOf(cell))) ??
      code.findLast((cell) => checks.test(textOf(cell)));
    if (answer) answers.set(answer, question);
  }
  return answers;
}

/**
 * Returns the sheet that has most of the questions, and then others that have an edited answer.
 * @param {Map<NotebookCell, string>} answers @param {(cell: NotebookCell) => boolean} isOwn
 */
function sheetsOf(answers, isOwn) {
  /** @param {Sheet} sheet */
  const cellsOf = (sheet) => [...answers].filter(([, name]) => sheet.questions.includes(name));
  const [main, ...others] = COURSE.sheets.toSorted((a, b) => cellsOf(b).length - cellsOf(a).length);
  return [main, ...others.filter((sheet) => cellsOf(sheet).some(([cell]) => isOwn(cell)))];
}

/** The question that a cell was given for: an earlier edition's tag says so, or else its id. */
function questionOf(/** @type {NotebookCell} */ cell) {
  const tag = tagsOf(cell).find((text) => text.startsWith("question:"));
  return tag?.replace("question:", "") ?? String(cell.id).split("-")[0];
}

/** @param {NotebookCell} cell @param {string} question */
function wasAccepted(cell, question) {
  const verdict = new RegExp(`"(Correct|Recorded): ${question}(\\\\n|")`);
  return tagsOf(cell).includes(DONE_TAG) || verdict.test(JSON.stringify(cell.outputs ?? []));
}

/** @param {string} name */
function addedTexts(name) {
  const added = [...work.addedCells(name, "before"), ...work.addedCells(name, "after")];
  return added.map((cell) => work.read(cell.name));
}

/** A cell's CRC-32. Links count only as their text, since a notebook for Colab has other links. */
function checksum(/** @type {NotebookCell} */ cell) {
  const text = textOf(cell).trim();
  return (
    crc32(cell.cell_type === "code" ? text : text.replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")) >>> 0
  );
}

/** @param {NotebookCell} cell */
function tagsOf(cell) {
  return [cell.metadata?.tags ?? []].flat().map(String);
}

/** @param {NotebookCell} cell */
function textOf(cell) {
  return [cell.source].flat().join("").replace(/\r\n?/g, "\n");
}
