// Joins editors to the language server, of which each connection has a new one.
import { startCompletion } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import {
  LSPClient,
  findReferencesKeymap,
  hoverTooltips,
  jumpToDefinition,
  serverCompletion,
} from "@codemirror/lsp-client";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Connection } from "../connection";
import { type Published, showProblems } from "./problems";
import { rename } from "./rename";

/** In milliseconds, from the last key to the check. */
const typingPause = 200;

/** The library's groups are no files. These begin their paths and their URIs. */
const library = { path: "<library>/", uri: "scree-library:/" };

export const isInLibrary = (path: string): boolean => path.startsWith(library.path);

function uriOf(path: string): string {
  const escaped = (text: string) => text.split("/").map(encodeURIComponent).join("/");
  return isInLibrary(path)
    ? library.uri + escaped(path.slice(library.path.length))
    : `file://${escaped(path)}`;
}

const pathOf = (uri: string) =>
  decodeURIComponent(uri.replace(library.uri, library.path).replace(/^file:\/\//, ""));

/** The server escapes what authors wrote. Should it miss something, no tag but these bare ones gets by. */
function withPlainTags(html: string): string {
  return html.replace(/<[^>]*>?/g, (tag) => (/^<\/?(p|pre|code|ul|li|strong|br)>$/.test(tag) ? tag : ""));
}

const controls = [
  keymap.of([
    { key: "F2", run: rename },
    { key: "F12", run: jumpToDefinition, preventDefault: true },
    ...findReferencesKeymap,
  ]),
  EditorView.domEventHandlers({
    mousedown(event, view) {
      const anchor = view.posAtCoords(event);
      if (!(event.ctrlKey || event.metaKey) || event.button !== 0 || anchor === null) return false;
      view.dispatch({ selection: { anchor } });
      view.focus();
      return jumpToDefinition(view);
    },
  }),
  EditorView.updateListener.of(({ view, state, transactions }) => {
    const { head } = state.selection.main;
    const before = state.sliceDoc(Math.max(head - 7, 0), head);
    if (transactions.some((each) => each.isUserEvent("input")) && /\btype: $/.test(before))
      startCompletion(view);
  }),
];

export class Language {
  private readonly slot = new Compartment();
  /** What each editor must hold. */
  readonly extension = this.slot.of([]);
  private readonly joined = new Set<EditorView>();
  private client: LSPClient | null = null;
  private receive: ((message: string) => void) | null = null;
  private timer = 0;

  /** `display` brings a file's editor to the front, and gives it. */
  constructor(
    private readonly connection: Connection,
    private readonly display: (path: string) => Promise<EditorView | null>,
  ) {
    connection.on<{ message: string }>("lsp", ({ message }) => this.receive?.(message));
    connection.on("close", () => {
      this.client?.disconnect();
      this.client = null;
      for (const view of this.joined) this.leave(view);
    });
  }

  join(view: EditorView, path: string): void {
    if (this.joined.has(view) || !this.connection.online) return;
    this.joined.add(view);
    this.client ??= this.connect();
    view.dispatch({ effects: this.slot.reconfigure(this.client.plugin(uriOf(path), "yaml")) });
  }

  leave(view: EditorView): void {
    if (!this.joined.delete(view)) return;
    view.dispatch({ effects: this.slot.reconfigure([]) }, setDiagnostics(view.state, []));
  }

  async libraryText(path: string): Promise<string> {
    if (!this.connection.online) throw new Error("the server has stopped");
    this.client ??= this.connect();
    const params = { uri: uriOf(path) };
    return (await this.client.request<object, { text: string }>("workspace/textDocumentContent", params))
      .text;
  }

  private connect(): LSPClient {
    const checkSoon = EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => client.sync(), typingPause);
    });
    const client: LSPClient = new LSPClient({
      initializationOptions: { showsLibrary: true },
      timeout: 60_000,
      sanitizeHTML: withPlainTags,
      extensions: [[serverCompletion({ override: true }), hoverTooltips(), controls, checkSoon]],
      notificationHandlers: {
        "textDocument/publishDiagnostics": (_, published: Published) => {
          void showProblems(client, published);
          return true;
        },
      },
    });
    client.workspace.displayFile = (uri) => this.display(pathOf(uri));
    return client.connect({
      // A request fails only with the connection, and then the client is dropped.
      send: (message) => void this.connection.request("lsp", { message }).catch(() => {}),
      subscribe: (handler) => (this.receive = handler),
      unsubscribe: () => (this.receive = null),
    });
  }
}
