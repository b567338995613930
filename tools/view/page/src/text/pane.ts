// The text of the graph and its groups, a tab for each.
import { EditorView, tooltips } from "@codemirror/view";
import type { Connection } from "../connection";
import { button, element, fill, messageOf } from "../dom";
import { bannerOf } from "./banner";
import { cursorOf, editor, revealIn } from "./editor";
import { type Disk, type OnDisk, TextFile } from "./file";
import { Language, isInLibrary } from "./language";
import { problemsIn } from "./problems";
import "./text.css";

interface Tab {
  file: TextFile;
  name: string;
  button: HTMLButtonElement;
  /** Whether the graph still uses the file. If not, the tab stays only while it has unsaved edits. One of the library's
   * stays until another is chosen. */
  isListed: boolean;
}

export class TextPane {
  /** Those of files that are no longer listed stay, with their history, since a typo can drop a group. */
  private readonly tabs = new Map<string, Tab>();
  /** The tabs whose files may have changed with no word from the server. */
  private readonly unread = new Set<Tab>();
  private first: Tab | undefined;
  private current: Tab | undefined;
  private readonly language: Language;
  private readonly strip = element("div", { className: "text-tabs", role: "tablist" });
  private readonly status = element("span", { className: "text-status" });
  private readonly banner = element("div", { className: "banner", role: "alert", hidden: true });
  private readonly editors = element("div", { className: "text-editors" });
  /** Outside the pane, which would clip them. */
  private readonly tips = element("div", { className: "text-tips" });
  private bannerKey = "";
  private isDrawPending = false;

  constructor(
    parent: HTMLElement,
    private readonly connection: Connection,
    private readonly events: { onCursor(path: string, line: number, column: number): void },
  ) {
    const head = element("div", { className: "text-head" }, this.strip, this.status);
    parent.append(element("div", { className: "text-pane" }, head, this.banner, this.editors));
    document.body.append(this.tips);
    this.language = new Language(connection, async (path) => {
      const view = await this.open(path);
      view?.focus();
      return view;
    });
    connection.on<OnDisk & { path: string }>("file", (disk) => this.tabs.get(disk.path)?.file.heard(disk));
    connection.on("close", () => {
      for (const tab of this.tabs.values()) this.unread.add(tab);
      this.drawSoon();
    });
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      for (const tab of this.tabs.values()) tab.file.trySave(tab === this.current);
    });
    // A draft is found again only by a server on the same port, so closing the page is worth a question.
    addEventListener("beforeunload", (event) => {
      const isAtRisk = ({ file }: Tab) =>
        !file.isKept || (file.isUnsaved && (!connection.online || file.problem !== null));
      if ([...this.tabs.values()].some(isAtRisk)) event.preventDefault();
    });
  }

  /** The graph first, then its groups. */
  setFiles(files: { path: string; name: string; writable: boolean }[]): void {
    for (const tab of this.tabs.values()) {
      tab.isListed = files.some(({ path }) => path === tab.file.path);
      if (!tab.isListed) this.unread.add(tab);
    }
    for (const { path, name, writable } of files) {
      const tab = this.tabs.get(path) ?? this.add(path);
      tab.name = tab.button.textContent = name;
      tab.isListed = true;
      tab.file.setWritable(writable);
      this.strip.append(tab.button);
      if (this.unread.delete(tab)) void tab.file.refresh();
    }
    this.first = this.tabs.get(files.at(0)?.path ?? "");
    this.draw();
  }

  /** Opens that file's tab, scrolls there and marks the line. */
  reveal(path: string, line: number, column: number, focus = false): void {
    void this.open(path).then((view) => view && revealIn(view, line, column, focus));
  }

  /** Resolves once all that was typed is saved, or rejects with the reason. */
  async flush(): Promise<void> {
    const saves = [...this.tabs.values()].map(({ file, name }) =>
      file
        .save()
        .catch((problem) => Promise.reject(new Error(`${name} is not saved: ${messageOf(problem)}`))),
    );
    await Promise.all(saves);
  }

  /** Null if the page has no such file. */
  private async open(path: string): Promise<EditorView | null> {
    const tab = this.tabs.get(path) ?? (isInLibrary(path) ? this.add(path) : undefined);
    if (!tab || !(tab.isListed || isInLibrary(path))) return null;
    if (this.unread.delete(tab) || !tab.file.isLoaded) await tab.file.refresh();
    this.select(tab);
    return tab.file.view;
  }

  private add(path: string): Tab {
    const { connection, language } = this;
    const disk: Disk = {
      isOnline: () => connection.online,
      read: async () =>
        isInLibrary(path)
          ? { text: await language.libraryText(path), version: "" }
          : connection.request<OnDisk>("read", { path }),
      save: (text, base) => connection.request("save", { path, text, base }),
    };
    const listener = EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.some((each) => each.isUserEvent("select")))
        this.events.onCursor(path, ...cursorOf(state));
      if (transactions.some((each) => each.effects.length > 0)) this.drawSoon();
    });
    const extensions = [
      editor,
      this.language.extension,
      tooltips({ parent: this.tips }),
      EditorView.contentAttributes.of({ "aria-label": path }),
      listener,
    ];
    const tab: Tab = {
      file: new TextFile(path, disk, extensions, () => this.drawSoon()),
      name: path,
      button: button(path, path, () => this.select(tab)),
      isListed: false,
    };
    tab.button.role = "tab";
    this.tabs.set(path, tab);
    this.unread.add(tab);
    this.strip.append(tab.button);
    this.editors.append(element("div", { inert: true }, tab.file.view.dom));
    return tab;
  }

  private select(chosen: Tab | undefined): void {
    if (chosen === this.current) return;
    this.current = chosen;
    for (const tab of this.tabs.values()) {
      tab.button.ariaSelected = String(tab === chosen);
      (tab.file.view.dom.parentElement as HTMLElement).inert = tab !== chosen;
    }
    if (chosen) chosen.button.hidden = false;
    chosen?.button.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.drawSoon();
  }

  /** Drawing changes the editors, which may be in the middle of an update. */
  private drawSoon(): void {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    queueMicrotask(() => {
      this.isDrawPending = false;
      this.draw();
    });
  }

  private draw(): void {
    for (const tab of this.tabs.values()) {
      const { file, button, isListed } = tab;
      button.hidden = !isListed && !file.isUnsaved && !(isInLibrary(file.path) && tab === this.current);
      button.classList.toggle("unsaved", file.isUnsaved);
      const hasError = problemsIn(file.view.state).some(({ severity }) => severity === "error");
      button.classList.toggle("faulty", hasError || file.isGone || file.problem !== null);
      if (file.isLoaded && !file.isGone && !this.unread.has(tab)) this.language.join(file.view, file.path);
      else this.language.leave(file.view);
    }
    if (!this.current || this.current.button.hidden) this.select(this.first);
    this.drawState();
  }

  private drawState(): void {
    const { file, name = "" } = this.current ?? {};
    const banner = file && bannerOf(file, name, this.connection.online, () => this.drawSoon());
    this.status.textContent = !file?.isLoaded
      ? ""
      : file.isUnsaved || file.isGone
        ? "Not saved"
        : file.view.state.readOnly
          ? "Read-only"
          : "Saved";
    // A button that is replaced between press and release takes no click.
    const key = `${file?.path} ${banner?.text}`;
    if (key === this.bannerKey) return;
    this.bannerKey = key;
    this.banner.hidden = !banner;
    fill(this.banner, element("span", {}, banner?.text ?? ""), ...(banner?.buttons ?? []));
  }
}
