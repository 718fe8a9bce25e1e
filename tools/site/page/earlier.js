// Carrying over what the site's first edition stored with JupyterLite. That storage is only read.

import { createStore, values } from "idb-keyval";
import { addFile } from "./files.js";
import { fromNotebook, loadSheets } from "./notebook.js";
import * as work from "./work.js";

const DATABASE = "beyond-accuracy-1";

/** @typedef {{path: string, type: string, format: string, content: any, last_modified: string}} Stored */

/**
 * Copies each file that has not been copied as it now is, and opens the sheets among them.
 * Two tabs take turns, so that nothing is added twice.
 */
export async function carryOver() {
  const databases = await indexedDB.databases();
  if (!databases.some(({ name }) => name === DATABASE)) return;
  await (navigator.locks?.request(DATABASE, carryAll) ?? carryAll()); // Plain HTTP has no locks.
}

async function carryAll() {
  /** @type {Stored[]} */
  const stored = await values(createStore(DATABASE, "files"));
  stored.sort((a, b) => Date.parse(a.last_modified) - Date.parse(b.last_modified));
  for (const file of stored.filter(({ type }) => type !== "directory")) {
    if (work.read(`carried/${file.path}`) === file.last_modified) continue;
    await carry(file);
    work.write(`carried/${file.path}`, file.last_modified);
  }
  work.write("carried", "yes");
}

/** @param {Stored} file */
async function carry({ path, format, content }) {
  const isSheet = COURSE.sheets.some(({ stem }) => path === `${stem}.ipynb`);
  const bytes =
    format === "base64"
      ? Uint8Array.from(atob(content), (character) => character.charCodeAt(0))
      : typeof content === "string"
        ? content
        : JSON.stringify(content, null, 1);
  const blob = new Blob([bytes]);
  // A sheet is kept as a file too: with its outputs, and even if it is too large or damaged to open.
  const isOpened = isSheet && (await open(blob));
  await addFile(isOpened ? `earlier-sheets/${path}` : path, blob);
}

/** @param {Blob} sheet */
async function open(sheet) {
  await loadSheets(); // If this fails, the next visit tries again.
  try {
    const [opened] = await fromNotebook(JSON.parse(await sheet.text()));
    if (opened) work.write("place", `exercises/${opened.questions[0]}`);
    return Boolean(opened);
  } catch {
    return false;
  }
}
