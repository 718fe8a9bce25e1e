/**
 * Take a guess and reply to it. Until then, keep what follows out of sight.
 * @param {HTMLElement} root
 * @param {string} name
 * @param {string[]} replies The HTML for each option.
 */
// biome-ignore lint/correctness/noUnusedVariables: prediction.py calls it.
function predict(root, name, replies) {
  const form = /** @type {HTMLFormElement} */ (root.querySelector("form"));
  const status = /** @type {HTMLElement} */ (root.querySelector("[role=status]"));
  const [commit, skip] = form.querySelectorAll("button");
  const cell = root.closest(".jp-Cell, .cell");
  const reveal = cell ? blurAfter(cell, form, goOn) : leaveSpace(root, form, name);
  const how = cell ? "What follows is hidden" : "The space below keeps the answer out of sight";
  form.querySelector("small")?.append(`${how} until you commit, skip or scroll on.`);

  // After Commit, Shift+Enter runs this cell again. The guess is kept on what outlives the
  // output: its cell, or else the page.
  const keeper = cell ?? document.documentElement;
  const memory = `data-guess-${name}`;

  /** @param {string} guess Empty for a skip. */
  function goOn(guess = "") {
    keeper.setAttribute(memory, guess);
    form.guess.value = guess;
    status.innerHTML = guess && replies[Number(guess)];
    form.classList.remove("ba-hiding");
    reveal();
  }

  skip.addEventListener("click", () => {
    commit.focus(); // The Skip button is about to go.
    goOn();
  });
  // Enter clicks this button too. A sandboxed frame may never send the form's submit event.
  commit.addEventListener("click", (event) => {
    event.preventDefault();
    if (form.guess.value) goOn(form.guess.value);
    else status.textContent = "Pick an answer first.";
  });
  if (keeper.hasAttribute(memory)) goOn(keeper.getAttribute(memory) ?? "");
}

/**
 * Blur the later cells while the question is in view, and keep them from a screen reader.
 * @param {Element} cell
 * @param {HTMLFormElement} form
 * @param {() => void} skip Called if the reader moves on to a later cell.
 * @returns {() => void} A function that stops watching the question and the reader.
 */
function blurAfter(cell, form, skip) {
  const lesson = cell.closest("article") ?? cell.parentElement; // A web page nests its sections.
  /** @param {boolean} isMuting */
  const mute = (isMuting) => {
    form.classList.toggle("ba-muting", isMuting);
    if (lesson) muteLaterCells(lesson);
  };
  // A screen reader scrolls as it reads, so by the last option the prompt may be out of view.
  // The blur lasts while the prompt is in view, and the muting while any of the form is.
  const watcher = new IntersectionObserver((sightings) => {
    for (const { target, isIntersecting } of sightings) {
      if (target === form) mute(isIntersecting);
      else form.classList.toggle("ba-hiding", isIntersecting);
    }
  });
  watcher.observe(form);
  watcher.observe(/** @type {HTMLElement} */ (form.querySelector("legend")));

  /** @param {Event} event */
  const notice = (event) => {
    if (form.matches(".ba-hiding, .ba-muting") && movesOn(event, cell)) skip();
  };
  for (const type of MOVES) lesson?.addEventListener(type, notice, true);
  return () => {
    watcher.disconnect();
    mute(false);
    for (const type of MOVES) lesson?.removeEventListener(type, notice, true);
  };
}

/**
 * Push what follows off the screen, where an output cannot reach other cells: VS Code and Colab.
 * @param {HTMLElement} root
 * @param {HTMLFormElement} form
 * @param {string} name
 * @returns {() => void} A function that closes the space.
 */
function leaveSpace(root, form, name) {
  const space = document.createElement("div");
  space.className = "ba-space";
  space.style.height = `${screen.height}px`; // Not 100vh: an output's frame grows to fit it.

  // As an output grows, VS Code keeps the current cell in view, and after Shift+Enter that is the
  // answer. So the space opens when the question comes into view, after a click that makes its cell
  // current. A rerun does not click again, or Shift+Enter could never get past the question.
  const [page, clicked] = [document.documentElement, `data-clicked-${name}`];
  const watcher = new IntersectionObserver((sightings) => {
    if (!sightings.at(-1)?.isIntersecting) return;
    watcher.disconnect();
    if (!page.hasAttribute(clicked)) form.click();
    page.setAttribute(clicked, "");
    root.append(space);
  });
  watcher.observe(form);
  return () => {
    watcher.disconnect();
    space.remove();
  };
}
