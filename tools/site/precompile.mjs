// Runs precompile.py in the browser's own Python, on the folder that runtime.py has filled.

// @ts-expect-error Node's types are not installed.
import { argv, exit } from "node:process";

const [distribution, folder] = argv.slice(2);
const { loadPyodide } = await import(`${distribution}/pyodide.mjs`);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", folder);
pyodide.mountNodeFS("/tools", decodeURIComponent(new URL(".", import.meta.url).pathname));
try {
  pyodide.runPython("import runpy; runpy.run_path('/tools/precompile.py', run_name='__main__')");
} catch (error) {
  console.error(String(error)); // Left alone, Node would print the whole of Pyodide's source too.
  exit(1);
}
