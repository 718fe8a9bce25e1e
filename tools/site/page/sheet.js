// A sheet's page. It replaces each of the page's code cells with one that can be edited and run.

import { Cell } from "./cell.js";
import { element, PAGE } from "./dom.js";
import { python } from "./python.js";
import { showToolbar } from "./toolbar.js";
import * as work from "./work.js";

const ADDED_LABELS = {
  code: "Code that you added",
  markdown: "Your note",
  raw: "An earlier version, which is not run",
};
const KEYS = "Shift+Enter runs the code. To leave an editor, press Escape and then Tab.";

const stem = PAGE.replace("exercises/", "");
const given = [...document.querySelectorAll("div.code-cell")].map((placeholder) => {
  const { id = "", label = "", question } = /** @type {HTMLElement} */ (placeholder).dataset;
  const [source, outputs] = placeholder.children;
  const options = { name: work.cellName(stem, id), label, question, blank: source.textContent };
  const cell = new Cell({ ...options, kind: "code", printed: outputs.children }, cellsUpTo);
  placeholder.replaceWith(cell.element);
  return cell;
});
/** Every cell, in the page's order. */
let cells = given;

showToolbar(stem).append(element("p", { id: "editor-keys" }, KEYS));
work.watch(refresh);
python.addEventListener("ready", refresh);
document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: "instant" });

/** Brings the page up to date with what is stored, including the cells that the learner added. */
function refresh() {
  const old = new Map(cells.map((cell) => [cell.name, cell]));
  /** @param {Cell} beside @param {work.Side} side */
  const added = (beside, side) =>
    work.addedCells(beside.name, side).map(({ name, kind }) => {
      return old.get(name) ?? new Cell({ name, kind, label: ADDED_LABELS[kind] }, cellsUpTo);
    });
  cells = given.flatMap((cell) => {
    const [before, after] = [added(cell, "before"), added(cell, "after")];
    // Moving a cell that is already there would take the keyboard's focus from it.
    if ([...before, ...after].some(({ name }) => !old.has(name))) {
      cell.element.before(...before.map((other) => other.element));
      cell.element.after(...after.map((other) => other.element));
    }
    return [...before, cell, ...after];
  });
  for (const cell of old.values()) if (!cells.includes(cell)) cell.element.remove();
  for (const cell of cells) cell.refresh();
}

/** @param {Cell} last */
function cellsUpTo(last) {
  return cells.slice(0, cells.indexOf(last) + 1).filter((cell) => cell.kind === "code");
}
