// Stacks the cells of any table that is too wide for the page, or that fits only by squeezing its
// prose into narrow columns. course.css lays them out.

function stackWideTables() {
  const edge = document.querySelector("article")?.getBoundingClientRect().right ?? 0;
  for (const table of document.querySelectorAll("table")) {
    table.classList.remove("stacked");
    const room = Math.min(edge, table.parentElement?.getBoundingClientRect().right ?? edge);
    const [headings, ...rows] = table.rows;
    const { right, width } = table.getBoundingClientRect();
    const isSqueezed =
      table.matches(".docutils") && rows.some((row) => row.offsetHeight > 0.6 * width);
    if (right <= room + 1 && !isSqueezed) continue;
    for (const cell of rows.flatMap((row) => [...row.cells])) {
      cell.dataset.heading = headings.cells[cell.cellIndex]?.textContent ?? "";
    }
    headings.classList.add("headings");
    table.classList.add("stacked");
  }
}

addEventListener("DOMContentLoaded", stackWideTables);
addEventListener("resize", stackWideTables);
document.addEventListener("toggle", stackWideTables, true); // A fold may hold a table.
