// One cell of a sheet: an editor that saves as it is typed in, its buttons and its outputs.

import { button, element, messageOf } from "./dom.js";
import { createEditor } from "./editor.js";
import { listFiles } from "./files.js";
import { python } from "./python.js";
import { fileLink } from "./toolbar.js";
import * as work from "./work.js";

export class Cell {
  /** @type {string | null} The stored text that the editor shows. */
  #stored = null;
  #isRunning = false;
  #status = element("span", { className: "cell-status" });
  #hints = element("div", { className: "hints", ariaLive: "polite" });

  /**
   * @param {object} options
   * @param {string} options.name Its entry in work.js.
   * @param {string} options.label
   * @param {work.Kind} options.kind
   * @param {string} [options.blank] The course's text. A cell that the learner added has none.
   * @param {string} [options.question] The question that it answers.
   * @param {Iterable<Node>} [options.printed] What the course's text prints.
   * @param {(cell: Cell) => Cell[]} cellsUpTo
   */
  constructor({ name, label, kind, blank, question = "", printed = [] }, cellsUpTo) {
    this.name = name;
    this.label = label;
    this.kind = kind;
    this.blank = blank;
    this.question = question;
    this.cellsUpTo = cellsUpTo;
    this.editor = createEditor({
      text: blank ?? "",
      label,
      isCode: kind === "code",
      onEdit: (text) => this.#save(text),
      onRun: () => this.#isRunning || this.#run(),
    });
    this.outputs = element("div", { className: "outputs", role: "status" }, ...printed);
    this.runButton = button("", ({ detail: clicks }) => {
      if (!this.#isRunning) this.#run();
      else if (clicks < 2) python.stop(); // A double click on Check must not stop it.
    });
    this.runButton.classList.toggle("primary", Boolean(question));
    this.runButton.hidden = kind !== "code";
    this.clearButton =
      blank === undefined
        ? button("Remove", () => confirm("Remove this cell for good?") && work.remove(name))
        : button("Start again", () => this.#startAgain());
    const hint = question ? [button("Hint", () => this.#hint())] : [];
    const buttons = [this.runButton, ...hint, this.#status, this.clearButton];
    this.element = element(
      "div",
      { className: "code-cell", role: "group", ariaLabel: label },
      blank === undefined ? element("small", {}, label) : "",
      this.editor.element,
      element("div", { className: "buttons" }, ...buttons),
      this.outputs,
      this.#hints,
    );
    if (question) this.element.id = `${question}-answer`;
  }

  /** Shows what is stored, which another tab or an upload may have changed. */
  refresh() {
    this.#stored = work.read(this.name);
    const text = this.#stored ?? this.blank ?? "";
    if (text !== this.editor.text()) {
      this.editor.show(text);
      this.outputs.replaceChildren();
    }
    const busy = python.isReady ? "Running…" : "Starting Python…";
    this.#status.textContent = this.#isRunning ? busy : work.isDone(this.question) ? "✓ Done" : "";
    this.runButton.textContent = this.#isRunning ? "Stop" : this.question ? "Check" : "Run";
    this.clearButton.hidden = this.#isRunning || text === this.blank;
  }

  /** @param {string} text */
  #save(text) {
    work.write(this.name, text, this.#stored);
    this.#stored = text;
    if (this.question) work.write("place", `exercises/${this.question}`);
  }

  #startAgain() {
    work.replace(this.name, this.blank ?? "");
    work.remove(`done/${this.question}`);
    this.editor.focus();
  }

  async #run() {
    const cells = this.cellsUpTo(this).map(({ editor, label, question }) => ({
      source: editor.text(),
      label,
      question,
    }));
    this.#isRunning = true;
    this.refresh();
    this.outputs.replaceChildren();
    this.outputs.ariaBusy = "true";
    try {
      const statuses = await python.call("run", JSON.stringify(cells), (o) => this.#show(o));
      const isAccepted = ["passed", "recorded"].includes(statuses[this.question]);
      if (this.question) work.write(`done/${this.question}`, isAccepted ? "yes" : "no");
    } catch (error) {
      this.#show({ kind: "note", text: messageOf(error) });
    }
    this.#isRunning = false;
    this.outputs.ariaBusy = "false";
    dispatchEvent(new Event("resize")); // So that tables.js fits a report's tables to the page.
    this.refresh();
  }

  async #hint() {
    if (!this.#hints.hasChildNodes()) this.#hints.textContent = "Waiting for Python…";
    try {
      this.#hints.innerHTML = await python.call("hint", this.question);
    } catch (error) {
      this.#hints.textContent = messageOf(error);
    }
  }

  /** @param {import("./python.js").Output} output */
  #show({ kind, text }) {
    const last = this.outputs.lastElementChild;
    if (kind === "stream" && last?.className === kind) last.append(text);
    else if (kind === "file") this.#showFile(text);
    else if (kind === "html") this.outputs.append(element("div", { innerHTML: text }));
    else this.outputs.append(element(kind === "note" ? "p" : "pre", { className: kind }, text));
  }

  /** @param {string} path */
  async #showFile(path) {
    const file = new Map(await listFiles()).get(path);
    if (file) this.outputs.append(element("p", {}, fileLink(path, file), " is in Your files."));
  }
}
