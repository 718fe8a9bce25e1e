// What tools/site/scripts.py writes into the bundles.

type Sheet = { stem: string; title: string; questions: string[] };

/** The two addresses are relative to the folder of static files. */
declare const COURSE: { sheets: Sheet[]; worker: string; notebooks: string };

/** Only the worker has this. Its addresses are relative to the worker's own. */
declare const RUNTIME: { pyodide: string; archives: string[]; lock: any; preloaded: string[] };
