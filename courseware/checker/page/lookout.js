/**
 * Mark each `cl.ask` cell that is in view and not yet run. Its tags are not in the page to go by.
 * @param {HTMLElement} root
 */
// biome-ignore lint/correctness/noUnusedVariables: prediction.py calls it.
function lookOut(root) {
  const notebook = root.closest(".jp-WindowedPanel-outer");
  if (!notebook) return; // This is not JupyterLab or Notebook 7.
  const skipped = new WeakSet();

  /** @param {Event} event */
  const look = (event) => {
    if (!root.isConnected) return;
    const view = notebook.getBoundingClientRect();
    for (const cell of notebook.querySelectorAll(".jp-CodeCell")) {
      if (cell.matches(".ba-unrun") && movesOn(event, cell)) skipped.add(cell);
      const { top, bottom } = cell.getBoundingClientRect();
      const inView = view.top < bottom && top < view.bottom;
      const asks = inView && cell.querySelector(".cm-line")?.textContent.startsWith("cl.ask(");
      cell.classList.toggle("ba-unrun", Boolean(asks) && !skipped.has(cell));
    }
    muteLaterCells(notebook);
  };
  for (const type of ["scroll", "focusin", ...MOVES]) notebook.addEventListener(type, look, true);
  look(new Event("start"));
}
