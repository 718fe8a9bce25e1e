// The practice page. Python runs the session, and this shows each state of it.

import { button, element, messageOf } from "./dom.js";
import { carryOver } from "./earlier.js";
import { python } from "./python.js";
import { showToolbar } from "./toolbar.js";

/**
 * @typedef {object} View What tools/site/browser/practice.py returns. Three parts are HTML.
 * @property {string} statement
 * @property {string} feedback
 * @property {string} summary
 * @property {string[]} boxes
 * @property {string[]} choices
 * @property {boolean} chooseSeveral
 * @property {boolean} finished
 */

const lessons = element(
  "select",
  { onchange: chooseLesson },
  new Option("All that you have met", ""),
  ...COURSE.sheets.map(({ stem, title }) => {
    const number = stem.slice(0, 2);
    const isAsked = number === new URLSearchParams(location.search).get("lesson");
    return new Option(`${number} ${title}`, number, isAsked, isAsked);
  }),
);
const statement = element("div", { id: "problem", ariaLive: "polite" }, "Starting Python…");
const boxes = element("div");
const choices = element("div", { className: "buttons" });
const feedback = element("div", { role: "status" });
const summary = element("div");
const main = element("button", { className: "primary" });
const steps = button("Show the steps", () => act("show_steps"));
const buttons = element("div", { className: "buttons" }, main, steps);
const form = element("form", { hidden: true }, boxes, choices, feedback, buttons, summary);
const inputs = () => [...boxes.querySelectorAll("input")];
const firstEmpty = () => inputs().find((input) => !input.value.trim());

/** @type {View | undefined} */
let view;
let isWaiting = false;

document
  .querySelector(".ba-practice")
  ?.append(element("label", {}, element("span", {}, "Lesson"), lessons), statement, form);
showToolbar();
form.onsubmit = (event) => {
  event.preventDefault();
  act("enter", JSON.stringify(inputs().map((input) => input.value)));
};
carryOver()
  .catch(() => {}) // progress.js reports that.
  .then(() => act("start", lessons.value));

function chooseLesson() {
  history.replaceState(null, "", lessons.value ? `?lesson=${lessons.value}` : location.pathname);
  act("start", lessons.value);
}

/** @param {"start" | "enter" | "show_steps"} action @param {string} argument */
async function act(action, argument = "") {
  if (isWaiting && action !== "start") return; // A double click must not skip the verdict.
  isWaiting = true;
  try {
    const isNewProblem = action === "start" || (action === "enter" && view?.finished);
    view = /** @type {View} */ (await python.call(action, argument));
    if (isNewProblem) showProblem(view);
    showFeedback(view);
    if (document.activeElement !== lessons) (firstEmpty() ?? inputs()[0]).focus();
  } catch (error) {
    form.hidden = true;
    statement.replaceChildren(
      element("p", {}, messageOf(error)),
      button("Try again", chooseLesson),
    );
  }
  isWaiting = false;
}

/** @param {View} problem */
function showProblem(problem) {
  statement.innerHTML = problem.statement;
  boxes.replaceChildren(
    ...problem.boxes.map((label) => {
      const input = element("input", { autocomplete: "off", autocapitalize: "off" });
      return element("label", {}, element("span", {}, label), input);
    }),
  );
  choices.replaceChildren(...problem.choices.map((word) => button(word, () => choose(word))));
  form.hidden = false;
}

/** @param {View} state */
function showFeedback(state) {
  feedback.innerHTML = state.feedback;
  feedback.firstElementChild?.removeAttribute("role"); // Only a lasting element is read aloud.
  summary.innerHTML = state.summary;
  main.textContent = state.finished ? "Next question" : "Check";
  steps.hidden = choices.hidden = state.finished;
}

/** Puts a choice into the first empty box, and checks it if it is the whole answer. */
function choose(/** @type {string} */ word) {
  const input = firstEmpty() ?? inputs()[inputs().length - 1];
  const words = new Set(view?.chooseSeveral ? input.value.match(/\S+/g) : []);
  if (!words.delete(word)) words.add(word);
  input.value = [...words].sort().join(" ");
  if (!view?.chooseSeveral && inputs().length === 1) form.requestSubmit();
}
