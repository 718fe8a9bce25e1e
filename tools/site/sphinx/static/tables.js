// Stacks the cells of any table that is too wide for the page. course.css lays them out.

function stackWideTables() {
  const edge = document.querySelector("article")?.getBoundingClientRect().right ?? 0;
  for (const table of document.querySelectorAll("table")) {
    table.classList.remove("stacked");
    const room = Math.min(edge, table.parentElement?.getBoundingClientRect().right ?? edge);
    if (table.getBoundingClientRect().right <= room + 1) continue;
    const [headings, ...rows] = table.rows;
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
