// How the editor of one file looks and takes keys.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  drawSelection,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { colors } from "./colors";
import { problems } from "./problems";

/** The pane is narrower than most graphs, so lines wrap, and stay indented as they do. */
const hangingIndent = EditorView.decorations.of(({ state, viewport }) => {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    const style = `--hang: ${Math.min(line.text.search(/[^ ]|$/), 16) + 3}ch`;
    lines.add(line.from, line.from, Decoration.line({ attributes: { style } }));
    at = line.to + 1;
  }
  return lines.finish();
});

const markLine = StateEffect.define<number>();

/** It lasts until the user moves on. */
const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const start = transaction.effects.find((effect) => effect.is(markLine))?.value;
    if (start !== undefined) return Decoration.set(Decoration.line({ class: "text-marked" }).range(start));
    return transaction.docChanged || transaction.selection ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Lines and columns count from 1, and a column counts characters, as in Scree's messages. */
export function revealIn(view: EditorView, line: number, column: number, focus: boolean): void {
  const { doc } = view.state;
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const anchor = from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
  view.dispatch({
    // The cursor of someone who is typing stays.
    selection: focus || !view.hasFocus ? { anchor } : undefined,
    effects: [markLine.of(from), EditorView.scrollIntoView(anchor, { y: "center" })],
  });
  if (focus) view.focus();
}

export function cursorOf({ doc, selection }: EditorState): [line: number, column: number] {
  const { head } = selection.main;
  const line = doc.lineAt(head);
  return [line.number, [...doc.sliceString(line.from, head)].length + 1];
}

// These rules must outweigh CodeMirror's own. The others are in text.css.
const theme = EditorView.theme(
  {
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "12px/1.5 var(--mono)" },
    ".cm-line": { paddingLeft: "calc(4px + var(--hang, 0px))", textIndent: "calc(-1 * var(--hang, 0px))" },
    ".cm-gutters": { background: "none", color: "#636b7a" },
    ".cm-activeLineGutter": { background: "none", color: "var(--text)" },
    ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
    ".cm-selectionBackground": { background: "var(--hover)" },
    "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      background: "var(--accent-dim)",
    },
    ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "#ffffff1c" },
    ".cm-lintRange": { paddingBottom: 0, textUnderlineOffset: "3px", textDecorationSkipInk: "none" },
    ".cm-lintRange-error": { background: "#ff767622", textDecoration: "underline wavy var(--error)" },
    ".cm-lintRange-warning": { background: "none", textDecoration: "underline wavy var(--warning)" },
    ".cm-panels": { zIndex: 1, background: "var(--panel)", color: "var(--text)" },
    ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
    ".cm-panels-bottom": { border: "none" },
    ".cm-panel label, .cm-dialog label, .cm-panel.cm-search label": { font: "inherit" },
    ".cm-panel input[type=checkbox]": { verticalAlign: "middle" },
    ".cm-button, .cm-textfield, .cm-diagnosticAction": {
      padding: "0 7px",
      border: "1px solid var(--line)",
      borderRadius: "4px",
      background: "var(--raised)",
      fontSize: "inherit",
    },
    ".cm-tooltip": {
      maxWidth: "min(520px, 90vw)",
      border: "1px solid #464d5e",
      borderRadius: "4px",
      background: "var(--raised)",
      color: "var(--text)",
      boxShadow: "0 4px 16px #0008",
    },
    ".cm-tooltip-hover": { maxHeight: "340px", overflowY: "auto" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": {
      maxWidth: "380px",
      maxHeight: "16em",
      font: "12px var(--mono)",
      "& > li": { padding: "3px 8px" },
      "& > li[aria-selected]": { background: "var(--accent-dim)" },
    },
    ".cm-completionIcon": { display: "none" },
    ".cm-completionMatchedText": { color: "var(--accent)", textDecoration: "none" },
    ".cm-completionDetail": { marginLeft: "1.5ch", color: "var(--dim)", fontStyle: "normal" },
    ".cm-tooltip.cm-completionInfo": { padding: 0, whiteSpace: "normal" },
    ".cm-lsp-documentation": { padding: "4px 9px", "& p, & pre, & ul": { margin: "4px 0" } },
  },
  { dark: true },
);

export const editor: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  drawSelection(),
  EditorState.allowMultipleSelections.of(true),
  EditorView.clickAddsSelectionRange.of((event) => event.altKey),
  EditorView.lineWrapping,
  hangingIndent,
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  highlightSelectionMatches(),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    { key: "F8", run: nextDiagnostic },
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
  colors,
  problems,
  markedLine,
  theme,
];
