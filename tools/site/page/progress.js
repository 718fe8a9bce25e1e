// On every page: which questions are done, and a link to where the learner stopped.

import { element, messageOf, PAGE, SITE } from "./dom.js";
import { carryOver } from "./earlier.js";
import * as work from "./work.js";

const inSidebar = element("p", { className: "continue" });
const onFrontPage = document.getElementById("your-progress");

followOldBookmark();
document.querySelector(".sidebar-tree")?.before(inSidebar);
// Reading counts as a place to return to, but a glance at another lesson does not.
if (PAGE.startsWith("notebooks/")) {
  const noteReading = () => {
    if (scrollY < 2 * innerHeight) return;
    removeEventListener("scroll", noteReading);
    work.write("place", PAGE);
  };
  addEventListener("scroll", noteReading);
}
work.watch(showProgress);
// A tab of the earlier site may still be open, so the pages where work is done always look.
if (!work.read("carried") || document.getElementById("your-work")) {
  carryOver().then(() => dispatchEvent(new Event("fileschange")), reportFailure);
}

function showProgress() {
  for (const sheet of COURSE.sheets) {
    const href = new URL(`exercises/${sheet.stem}.html`, SITE).href;
    for (const link of document.querySelectorAll(".sidebar-tree a")) {
      if (/** @type {HTMLAnchorElement} */ (link).href.split("#")[0] === href)
        markLink(link, sheet);
    }
  }
  const next = nextStep();
  const link = (/** @type {string} */ className) =>
    next ? element("a", { href: new URL(next.page, SITE).href, className }, next.text) : "";
  const shown = JSON.stringify([next, COURSE.sheets.map((s) => s.questions.map(work.isDone))]);
  if (inSidebar.dataset.shown === shown) return; // Rebuilding a link would cancel a click on it.
  inSidebar.dataset.shown = shown;
  inSidebar.replaceChildren(link(""));
  const begun = COURSE.sheets.filter((sheet) => sheet.questions.some(work.isDone));
  onFrontPage?.replaceChildren(
    next ? element("p", {}, link("start")) : "",
    begun.length ? element("ul", {}, ...begun.map(sheetRow)) : "",
  );
}

/** @param {Element} link @param {Sheet} sheet */
function markLink(link, { stem, title, questions }) {
  const done = questions.filter(work.isDone).length;
  const text = done === questions.length ? "✓" : done ? `${done}/${questions.length}` : "Sheet";
  if (link.textContent === text) return;
  link.textContent = text;
  link.ariaLabel = `Sheet ${stem.slice(0, 2)}: ${title}, ${done} of ${questions.length} done`;
  link.classList.toggle("done", done === questions.length);
}

/** @param {Sheet} sheet */
function sheetRow({ stem, title, questions }) {
  const page = new URL(`exercises/${stem}.html`, SITE).href;
  const marks = questions.map((question, n) => {
    const isDone = work.isDone(question);
    const ariaLabel = `Question ${n + 1}, ${isDone ? "done" : "not done"}`;
    const properties = {
      href: page + anchor(question),
      className: isDone ? "done" : "",
      ariaLabel,
    };
    return element("a", properties, isDone ? "✓" : `${n + 1}`);
  });
  const name = element("a", { href: page }, `Sheet ${stem.slice(0, 2)}: ${title}`);
  return element("li", {}, name, element("span", { className: "marks" }, ...marks));
}

/** Returns the lesson being read, the next question to do, or else the next lesson. */
function nextStep() {
  const latestDone = COURSE.sheets.flatMap((sheet) => sheet.questions).findLast(work.isDone);
  const name = work.read("place")?.split("/")[1] ?? latestDone ?? "";
  const index = COURSE.sheets.findIndex((s) => s.stem === name || s.questions.includes(name));
  if (index < 0) return null;
  const { stem, questions } = COURSE.sheets[index];
  if (name === stem) return lessonStep(stem);
  const onwards = [...questions.slice(questions.indexOf(name)), ...questions];
  const question = onwards.find((other) => !work.isDone(other));
  if (!question) return COURSE.sheets[index + 1] ? lessonStep(COURSE.sheets[index + 1].stem) : null;
  const text = `Continue sheet ${stem.slice(0, 2)}, question ${questions.indexOf(question) + 1}`;
  return { page: `exercises/${stem}.html${anchor(question)}`, text };
}

/** @param {string} stem */
function lessonStep(stem) {
  return { page: `notebooks/${stem}.html`, text: `Continue with lesson ${stem.slice(0, 2)}` };
}

/** Sphinx writes an anchor with hyphens. @param {string} question */
function anchor(question) {
  return `#${question.replaceAll("_", "-")}`;
}

/** moved.html passes on the file that an address under lite/ named. */
function followOldBookmark() {
  const file = new URLSearchParams(location.search).get("moved");
  if (file === null) return;
  const sheet = COURSE.sheets.find(({ stem }) => file === `${stem}.ipynb`);
  const other = file === "practice.ipynb" ? "practice.html" : "practice.html#your-files";
  location.replace(new URL(sheet ? `exercises/${sheet.stem}.html` : other, SITE));
}

/** @param {unknown} error */
function reportFailure(error) {
  if (!work.isSaved()) return; // The toolbar already says that storage is blocked.
  const text = `Your work from the earlier site could not be copied here. It is not lost, and the
    next visit will try again. (${messageOf(error)})`;
  document.getElementById("your-work")?.append(element("p", { role: "alert" }, text));
}
