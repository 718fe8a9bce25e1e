// The Web Worker that runs Python. python.js sends it one request at a time.

import { parseTar } from "nanotar";
import { messageOf } from "./dom.js";
import { listFiles, RECORD, writeFile } from "./files.js";

/** @typedef {any} Pyodide Its own types would need those of Node and Emscripten. */

const HOME = "/home/pyodide";

/**
 * Each of the learner's files as Python was given it. `version` identifies the stored file.
 * @type {Map<string, {version: string, bytes: Uint8Array}>}
 */
const given = new Map();
const starting = start(self.name);
starting.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ error: messageOf(error) }),
);

self.onmessage = async ({ data: { action, argument } }) => {
  try {
    const { pyodide, module } = await starting;
    await copyFilesIn(pyodide).catch(() => {}); // Without storage, Python's own files still work.
    if (action === "run" && RUNTIME.preloaded.length) await loadImports(pyodide, argument);
    const send = (/** @type {string} */ output) => postMessage({ output: JSON.parse(output) });
    const result = JSON.parse(module[action](argument, ...(action === "run" ? [send] : [])));
    const isSaved = await copyFilesOut(pyodide).then(
      () => true,
      () => false,
    );
    postMessage({ result, isSaved });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
};

/** Starts Python, and imports one module of tools/site/browser. @param {string} name */
async function start(name) {
  const folder = new URL(`${RUNTIME.pyodide}/`, import.meta.url).href;
  const archives = Promise.all(RUNTIME.archives.map(fetchArchive));
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const library = `/lib/python${RUNTIME.lock.info.python.replace(/\.\d+$/, "")}`;
  // If its WebAssembly cannot be fetched or compiled, Pyodide only warns, and never finishes.
  const failure = new Promise((_, reject) => {
    console.warn = (text) => String(text).includes("instantiation failed") && reject(text);
  });
  const loading = loadPyodide({
    indexURL: folder,
    packageBaseUrl: folder,
    lockFileContents: RUNTIME.lock,
    packages: RUNTIME.preloaded,
    // The browser unpacks the standard library and the packages much faster than Python would.
    stdLibURL: "data:,",
    env: { PYTHONPATH: library },
    async fsInit(/** @type {any} */ FS) {
      for (const { name, type, data } of (await archives).flat()) {
        const path = `${library}/${name}`;
        if (type === "directory") FS.mkdirTree(path);
        else FS.writeFile(path, data ?? "", { canOwn: true });
      }
    },
  });
  const [pyodide] = await Promise.all([Promise.race([loading, failure]), archives]);
  // Importing makes many objects and little garbage, so collecting it would only waste time.
  const gc = pyodide.pyimport("gc");
  gc.disable();
  const module = pyodide.pyimport(`course_page.${name}`);
  gc.freeze();
  gc.enable();
  return { pyodide, module };
}

/** @param {string} name */
async function fetchArchive(name) {
  const unzip = new Worker(new URL("unzip.js", import.meta.url), { type: "module", name });
  const { data } = await new Promise((resolve) => {
    unzip.onmessage = unzip.onerror = resolve;
  });
  if (!data) throw new Error(`${name} could not be fetched. If that lasts, reload the page.`);
  return parseTar(data);
}

/** Loads the packages that cells import, if the site has a whole distribution of Pyodide. */
async function loadImports(/** @type {Pyodide} */ pyodide, /** @type {string} */ cells) {
  for (const { source } of JSON.parse(cells)) await pyodide.loadPackagesFromImports(source);
}

/** Gives Python the files that were added or changed, and takes away those that were deleted. */
async function copyFilesIn(/** @type {Pyodide} */ { FS }) {
  const stored = new Map(await listFiles());
  for (const path of [...given.keys()].filter((path) => !stored.has(path))) {
    if (FS.analyzePath(`${HOME}/${path}`).exists) FS.unlink(`${HOME}/${path}`);
    given.delete(path);
  }
  for (const [path, file] of stored) {
    const version = `${file.lastModified} ${file.size}`;
    if (given.get(path)?.version === version) continue;
    const bytes = new Uint8Array(await file.arrayBuffer());
    FS.mkdirTree(`${HOME}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${HOME}/${path}`, bytes);
    given.set(path, { version, bytes });
  }
}

/** Saves what Python wrote. If it added to a file, only the addition is saved. */
async function copyFilesOut(/** @type {Pyodide} */ pyodide) {
  for (const path of pathsIn(pyodide, "")) {
    const bytes = pyodide.FS.readFile(`${HOME}/${path}`).slice();
    const old = given.get(path)?.bytes;
    const append = old ? startsWith(bytes, old) : path === RECORD;
    if (append && bytes.length === old?.length) continue;
    await writeFile(path, append ? bytes.slice(old?.length) : bytes, { append });
    given.set(path, { version: "", bytes });
    postMessage({ output: { kind: "file", text: path } });
  }
}

/** @param {Uint8Array} whole @param {Uint8Array} start */
function startsWith(whole, start) {
  for (let n = 0; n < start.length; n++) if (whole[n] !== start[n]) return false;
  return true;
}

/** @param {Pyodide} pyodide @param {string} folder @returns {string[]} */
function pathsIn(pyodide, folder) {
  const { FS } = pyodide;
  return FS.readdir(`${HOME}/${folder}`)
    .filter((/** @type {string} */ name) => !name.startsWith(".") && name !== "__pycache__")
    .map((/** @type {string} */ name) => folder + name)
    .flatMap((/** @type {string} */ path) =>
      FS.isDir(FS.lstat(`${HOME}/${path}`).mode) ? pathsIn(pyodide, `${path}/`) : path,
    );
}
