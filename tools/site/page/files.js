// The learner's files, which Python sees in its working folder. They are in IndexedDB, by path.

import { createStore, del, entries, update } from "idb-keyval";

export const RECORD = "practice-record.jsonl";

// Learners' files are kept under these names, so they must not change.
const store = createStore("beyond-accuracy-files", "files");

/** @returns {Promise<[string, File][]>} */
export async function listFiles() {
  return entries(store);
}

/** @param {string} path */
export async function deleteFile(path) {
  await del(path, store);
}

/** Saves a file or, with `append`, adds to it. Two tabs can add to one file at the same time. */
export async function writeFile(
  /** @type {string} */ path,
  /** @type {BlobPart} */ content,
  { append = false } = {},
) {
  await update(path, (old) => new File(append && old ? [old, content] : [content], path), store);
}

/**
 * Saves a file without replacing another, and returns the path that it got.
 * A practice record is merged with the one that is here.
 * @param {string} path @param {Blob} content
 */
export async function addFile(path, content) {
  const files = new Map(await listFiles());
  if (path === RECORD) {
    const known = new Set((await files.get(RECORD)?.text())?.split("\n"));
    const lines = (await content.text()).split("\n").filter((line) => line && !known.has(line));
    await writeFile(RECORD, lines.map((line) => `${line}\n`).join(""), { append: true });
    return path;
  }
  const bytes = await content.arrayBuffer();
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? path : path.replace(/(\.\w+)?$/, `-${copy}$1`);
    const other = files.get(name);
    if (!other) await writeFile(name, bytes);
    if (!other || indexedDB.cmp(bytes, await other.arrayBuffer()) === 0) return name;
  }
}
