// Renaming. Unlike the library's command, it says at once why a word cannot be renamed, and it edits every
// file or none.
import { isolateHistory } from "@codemirror/commands";
import { LSPPlugin } from "@codemirror/lsp-client";
import { type EditorView, showDialog } from "@codemirror/view";
import type { WorkspaceEdit } from "./problems";

async function renameAtCursor(plugin: LSPPlugin): Promise<void> {
  const { client, view } = plugin;
  const ask = <T>(method: string, more = {}) => {
    client.sync();
    const position = plugin.toPosition(view.state.selection.main.head);
    return client.request<object, T>(method, { textDocument: { uri: plugin.uri }, position, ...more });
  };
  const { placeholder } = await ask<{ placeholder: string }>("textDocument/prepareRename");
  const { doc, selection } = view.state;
  const { close, result } = showDialog(view, {
    label: `Rename ${placeholder} to`,
    input: { name: "name", value: placeholder, spellcheck: "false", autocomplete: "off" },
    submitLabel: "Rename",
    focus: true,
    top: true,
  });
  const form = await result;
  view.dispatch({ effects: close });
  view.focus();
  if (!form) return;
  const interrupted = new Error("the text changed meanwhile");
  if (!view.state.doc.eq(doc)) throw interrupted;
  view.dispatch({ selection });

  const answer = ask<WorkspaceEdit>("textDocument/rename", {
    newName: String(new FormData(form).get("name")).trim(),
  });
  const asked = new Map(client.workspace.files.map((file) => [file.uri, file.doc]));
  const edits = Object.entries((await answer).changes).map(([uri, all]) => {
    const target = client.workspace.getFile(uri)?.getView();
    const name = decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1));
    if (!target || target.state.readOnly) throw new Error(`it would change ${name}, which is read-only`);
    if (!asked.get(uri)?.eq(target.state.doc)) throw interrupted;
    const changes = all.map(({ range, newText }) => ({
      from: plugin.fromPosition(range.start, target.state.doc),
      to: plugin.fromPosition(range.end, target.state.doc),
      insert: newText,
    }));
    return { target, changes };
  });
  for (const { target, changes } of edits)
    target.dispatch({ changes, annotations: isolateHistory.of("full") });
}

export function rename(view: EditorView): boolean {
  const plugin = LSPPlugin.get(view);
  if (plugin) renameAtCursor(plugin).catch((problem) => plugin.reportError("Not renamed", problem));
  return true;
}
