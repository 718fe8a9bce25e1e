// The learner's text and progress. They are in localStorage, which saves at once and tells other
// tabs. Each cell has an entry of its own, so that tabs on different questions never collide.
//
//   cell/KEY                      the text of one of the course's cells, once it has been edited
//   cell/KEY|SIDE|ORDER|KIND      a cell that was added before or after that one
//   done/QUESTION                 "yes" if the latest check accepted the answer
//   place                         the page, and perhaps the question, where the learner stopped
//   carried/PATH                  the date of a file that was copied from the earlier site

/** @typedef {"code" | "markdown" | "raw"} Kind A notebook's cell type. A set-aside text is raw. */
/** @typedef {"before" | "after"} Side */

const PREFIX = "beyond-accuracy/"; // Learners' work is kept under this name, so it must not change.

/**
 * What the browser has so far refused to save. `base` is the text that each was to replace.
 * @type {Map<string, {value: string, base: string | null}>}
 */
const unsaved = new Map();
let latestOrder = 0;
let isAnnounced = false;

/** @param {string} name */
export function read(name) {
  return unsaved.get(name)?.value ?? unlessForbidden(() => localStorage.getItem(PREFIX + name));
}

/**
 * Saves an entry. If a cell holds other text than `base`, that text is set aside and not lost.
 * @param {string} name @param {string} value @param {string | null} base
 */
export function write(name, value, base = null) {
  unsaved.set(name, { value, base: (unsaved.get(name) ?? { base }).base });
  saveAll();
}

/** @param {string} name */
export function remove(name) {
  unsaved.delete(name);
  unlessForbidden(() => localStorage.removeItem(PREFIX + name));
  saveAll();
}

/** Replaces a cell's text, and sets aside what it held. @param {string} name @param {string} text */
export function replace(name, text) {
  const old = read(name);
  if (old !== null && old !== text) write(addedName(name, "after", "raw"), old);
  write(name, text, old);
}

/** Returns the entry's name for a cell of a blank sheet. @param {string} stem @param {string} id */
export function cellName(stem, id) {
  // An answer's name has no sheet in it, so that it follows a question that moves.
  return id.endsWith("-answer") ? `cell/${id}` : `cell/${stem}/${id}`;
}

/** Returns a name for a new cell. @param {string} beside @param {Side} side @param {Kind} kind */
export function addedName(beside, side, kind) {
  latestOrder = Math.max(Date.now(), latestOrder + 1);
  return [beside.split("|")[0], side, latestOrder, kind].join("|");
}

/** Returns the cells added on one side of a cell, in order. @param {string} name @param {Side} side */
export function addedCells(name, side) {
  const stored = unlessForbidden(() => Object.keys(localStorage)) ?? [];
  const ours = stored
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...ours, ...unsaved.keys()])]
    .filter((other) => other.startsWith(`${name}|${side}|`))
    .sort()
    .map((other) => ({ name: other, kind: /** @type {Kind} */ (other.split("|")[3]) }));
}

/** @param {string} question */
export function isDone(question) {
  return read(`done/${question}`) === "yes";
}

/** Whether all that was typed is saved, and the browser lets this site save at all. */
export function isSaved() {
  return unsaved.size === 0 && unlessForbidden(() => localStorage.length) !== null;
}

export function hasUnsavedText() {
  return [...unsaved.keys()].some((name) => name.startsWith("cell/"));
}

/** Calls `refresh` now, and whenever this tab or another may have changed the work. */
export function watch(/** @type {() => void} */ refresh) {
  for (const type of ["storage", "pageshow", "focus", "workchange"])
    addEventListener(type, refresh);
  refresh();
}

/** Tells this tab's watchers of a change, once the code that is making it has finished. */
function announce() {
  if (isAnnounced) return;
  isAnnounced = true;
  queueMicrotask(() => {
    isAnnounced = false;
    dispatchEvent(new Event("workchange"));
  });
}

function saveAll() {
  unlessForbidden(() => {
    for (const [name, { value, base }] of unsaved) {
      const current = localStorage.getItem(PREFIX + name);
      if (name.startsWith("cell/") && current !== null && current !== base && current !== value) {
        localStorage.setItem(PREFIX + addedName(name, "after", "raw"), current);
        unsaved.set(name, { value, base: current });
      }
      localStorage.setItem(PREFIX + name, value);
      unsaved.delete(name);
    }
  });
  announce();
}

/** Storage throws if it is full or blocked. @template T @param {() => T} action */
function unlessForbidden(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
