// The language server's errors and warnings in an editor, with their fixes.
import { type Diagnostic, forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type LSPClient, LSPPlugin } from "@codemirror/lsp-client";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, type Panel, keymap, showPanel } from "@codemirror/view";
import { button, element, fill } from "../dom";

export interface Range {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

export interface WorkspaceEdit {
  changes: Record<string, { range: Range; newText: string }[]>;
}

interface Problem {
  range: Range;
  severity: number;
  message: string;
}

interface Fix {
  title: string;
  diagnostics: Problem[];
  edit: WorkspaceEdit;
}

export interface Published {
  uri: string;
  version?: number;
  diagnostics: Problem[];
}

export async function showProblems(client: LSPClient, { uri, version, diagnostics }: Published) {
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  if (!file || !view || file.version !== version) return;
  const { doc } = file;
  const range = { start: { line: 0, character: 0 }, end: { line: doc.lines, character: 0 } };
  const fixes = await client
    .request<object, Fix[]>("textDocument/codeAction", {
      textDocument: { uri },
      range,
      context: { diagnostics },
    })
    .catch(() => []);
  const plugin = LSPPlugin.get(view);
  // After an edit, newer ones are on their way.
  if (plugin?.client !== client || !view.state.doc.eq(doc)) return;

  const spanOf = ({ start, end }: Range) => [start, end].map((at) => plugin.fromPosition(at, doc));
  const placed = diagnostics.map((problem): Diagnostic => {
    const [from, to] = spanOf(problem.range);
    const own = fixes.filter((fix) => JSON.stringify(fix.diagnostics[0]) === JSON.stringify(problem));
    const actions = own.map(({ title, edit }) => ({
      name: title,
      apply(view: EditorView, nowFrom: number, nowTo: number) {
        if (view.state.readOnly || view.state.sliceDoc(nowFrom, nowTo) !== doc.sliceString(from, to)) return;
        const changes = edit.changes[uri].map(({ range, newText }) => {
          const [start, end] = spanOf(range).map((offset) => offset + nowFrom - from);
          return { from: start, to: end, insert: newText };
        });
        view.dispatch({ changes, userEvent: "fix" });
        view.focus();
      },
    }));
    return {
      from,
      to,
      severity: problem.severity === 2 ? "warning" : "error",
      message: problem.message,
      actions,
    };
  });
  view.dispatch(setDiagnostics(view.state, placed));
}

/** Where they are now. */
export function problemsIn(state: EditorState): Diagnostic[] {
  const all: Diagnostic[] = [];
  forEachDiagnostic(state, (problem, from, to) => all.push({ ...problem, from, to }));
  return all;
}

/** The one at the cursor, or else on its line, or else the first. */
function nearestOf(all: Diagnostic[], state: EditorState): Diagnostic | undefined {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  return (
    all.find(({ from, to }) => from <= head && head <= to) ??
    all.find(({ from, to }) => from <= line.to && line.from <= to) ??
    all.at(0)
  );
}

function fixNearest(view: EditorView): boolean {
  const problem = nearestOf(problemsIn(view.state), view.state);
  problem?.actions?.[0]?.apply(view, problem.from, problem.to);
  return true;
}

/** Spells out one problem under the text, so that reading and fixing it take no mouse. */
function strip(view: EditorView): Panel {
  const dom = element("div", { className: "text-problem", hidden: true, role: "status" });
  const goTo = ({ from }: Diagnostic) => {
    view.dispatch({ selection: { anchor: from }, scrollIntoView: true, userEvent: "select" });
    view.focus();
  };
  return {
    dom,
    update({ state, transactions }) {
      if (transactions.length === 0) return;
      const all = problemsIn(state);
      const problem = nearestOf(all, state);
      dom.hidden = !problem;
      if (!problem) return;
      const index = all.indexOf(problem);
      const fix = problem.actions?.[0];
      dom.dataset.severity = problem.severity;
      fill(
        dom,
        element(
          "span",
          { onclick: () => goTo(problem) },
          `Line ${state.doc.lineAt(problem.from).number}: ${problem.message}`,
        ),
        fix ? button("Fix", `${fix.name} (Ctrl+.)`, () => fixNearest(view)) : null,
        all.length > 1 &&
          button(`${index + 1}/${all.length}`, "Go to the next problem (F8)", () =>
            goTo(all.find(({ from }) => from > problem.to) ?? all[0]),
          ),
      );
    },
  };
}

export const problems: Extension = [showPanel.of(strip), keymap.of([{ key: "Mod-.", run: fixNearest }])];
