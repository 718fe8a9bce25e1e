// biome-ignore-all lint/correctness/noUnusedVariables: prediction.js and lookout.js use these.

const MOVES = ["pointerdown", "click", "keydown"];

/**
 * To click, type in or run a later cell is to skip the question in this one.
 * @param {Event} event
 * @param {Element} cell
 */
function movesOn(event, cell) {
  if (!MOVES.includes(event.type)) return false;
  const mayGoBack = ["Shift", "Tab", "ArrowUp", "Alt", "Control", "Meta"];
  if (event instanceof KeyboardEvent && mayGoBack.includes(event.key)) return false;
  const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
  if (isTouch && event.type === "pointerdown") return false; // It may be the start of a scroll.
  const place = cell.compareDocumentPosition(/** @type {Node} */ (event.target));
  return place === Node.DOCUMENT_POSITION_FOLLOWING;
}

/**
 * Hide from screen readers all that follows the first open question in view, and nothing else.
 * @param {Element} lesson
 */
function muteLaterCells(lesson) {
  const question = lesson.querySelector(".ba-muting, .ba-unrun.jp-mod-noOutputs");
  const later = new Set();
  let part = question?.closest(".jp-Cell, .cell");
  for (; part && part !== lesson; part = part.parentElement) {
    for (let next = part.nextElementSibling; next; next = next.nextElementSibling) later.add(next);
    if (!part.parentElement?.matches("section")) break;
  }
  for (const element of new Set([...lesson.querySelectorAll("[data-muted]"), ...later])) {
    element.toggleAttribute("data-muted", later.has(element));
    element.ariaHidden = later.has(element) ? "true" : null;
  }
}
