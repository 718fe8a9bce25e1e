// A CodeMirror editor that does not trap the keyboard.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// A line that wraps goes on to the right of where it began, so that it does not seem to end a block.
const hangingIndent = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  return Decoration.set(
    lines.map(({ from, text }) => {
      const style = `--indent: ${text.search(/[^ ]|$/) + 1}ch`;
      return Decoration.line({ attributes: { style } }).range(from);
    }),
  );
});

/**
 * @param {object} options
 * @param {string} options.text
 * @param {string} options.label
 * @param {boolean} options.isCode
 * @param {(text: string) => void} options.onEdit
 * @param {() => void} options.onRun
 */
export function createEditor({ text, label, isCode, onEdit, onRun }) {
  // Tab indents only once the learner is at work here, so that it can pass through the page.
  // After that, Escape and then Tab leaves.
  let isAtWork = false;
  const run = () => {
    onRun();
    return true;
  };
  const forCode = [
    pythonLanguage,
    lineNumbers(),
    indentUnit.of("    "),
    indentOnInput(),
    hangingIndent,
    bracketMatching(),
    syntaxHighlighting(classHighlighter),
    keymap.of([
      { key: "Shift-Enter", run },
      { key: "Mod-Enter", run },
      {
        key: "Tab",
        run: (view) => isAtWork && indentMore(view),
        shift: (view) => isAtWork && indentLess(view),
      },
    ]),
    EditorView.contentAttributes.of({ "aria-describedby": "editor-keys" }),
  ];
  const view = new EditorView({
    doc: text,
    extensions: [
      isCode ? forCode : [],
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.domEventObservers({
        mousedown: () => {
          isAtWork = true;
        },
        keydown: (event) => {
          event.stopPropagation(); // Sphinx would take "/" as its shortcut for search.
          if (event.key !== "Tab" && event.key !== "Shift") isAtWork = event.key !== "Escape";
        },
        blur: () => {
          isAtWork = false;
        },
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isRemote = transactions.every((change) => change.annotation(Transaction.remote));
        if (docChanged && !isRemote) onEdit(state.doc.toString());
      }),
    ],
  });
  return {
    element: view.dom,
    focus: () => view.focus(),
    text: () => view.state.doc.toString(),
    /** Shows text that came from elsewhere, such as another tab. @param {string} insert */
    show(insert) {
      const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations });
    },
  };
}
