// Keeps an editor's text and a file on the disk in step, and loses the edits of neither.
import { isolateHistory } from "@codemirror/commands";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { messageOf } from "../dom";
import { conflicts, firstConflict } from "./conflicts";
import { type Draft, adoptDrafts, keepDraft } from "./drafts";
import { changesBetween, merge } from "./merge";

export interface OnDisk {
  /** Null if the file is gone. */
  text: string | null;
  version: string;
  notice?: string;
}

export interface Disk {
  isOnline(): boolean;
  read(): Promise<OnDisk>;
  save(text: string, base: string): Promise<OnDisk & { saved: boolean }>;
}

/** In milliseconds, from the last key to the save. */
const typingPause = 400;

export class TextFile {
  readonly view: EditorView;
  isLoaded = false;
  isGone = false;
  /** Whether the text would outlast this page. */
  isKept = true;
  wasRestored = false;
  /** Why the last read or save failed. */
  problem: string | null = null;
  notice: string | null = null;

  /** What the disk held when it was last seen. It stays when the file is deleted. */
  private base = "";
  private version = "";
  private sent: string | null = null;
  private timer = 0;
  private writable = false;
  private readonly lock = new Compartment();
  /** Reads and saves take turns, so that each starts from what the one before it found. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly path: string,
    private readonly disk: Disk,
    extensions: Extension,
    private readonly onChange: () => void,
  ) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged && this.isLoaded) this.edited();
    });
    this.view = new EditorView({
      extensions: [extensions, conflicts, listener, this.lock.of(EditorState.readOnly.of(true))],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get isUnsaved(): boolean {
    return this.text !== this.base;
  }

  setWritable(writable: boolean): void {
    this.writable = writable;
    this.view.dispatch({
      effects: this.lock.reconfigure(EditorState.readOnly.of(!writable || !this.isLoaded)),
    });
  }

  /** An event may be older than a save that is under way, so it only prompts a read. */
  heard({ version, notice }: OnDisk): void {
    if (version !== this.version || this.problem !== null) return void this.refresh();
    this.notice = notice ?? null;
    this.onChange();
  }

  /** It never rejects: the file's state tells of a failure. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      this.takeIn(await this.disk.read());
      if (this.isUnsaved) this.edited();
    }).catch(() => {});
  }

  /** Resolves once the disk has all that was typed. A deleted file stays deleted, unless `revive` is set. */
  async save(revive = false): Promise<void> {
    clearTimeout(this.timer);
    const obstacle = await this.inTurn(async () => {
      while (this.isUnsaved || (revive && this.isGone)) {
        if (firstConflict(this.view.state) > 0) return "it has a conflict to settle";
        if (this.isGone && !revive) return "it was deleted";
        await this.send();
      }
      return null;
    });
    if (obstacle !== null) throw new Error(obstacle);
  }

  /** For callers that need no answer: the file's state tells of a failure. */
  trySave(revive = false): void {
    this.save(revive).catch(() => {});
  }

  /** It can be undone. */
  discardEdits(): void {
    this.problem = null;
    this.show(this.base);
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const done = this.queue.then(job);
    this.queue = done
      .catch((problem) => (this.problem = this.disk.isOnline() ? messageOf(problem) : null))
      .then(() => this.changed());
    return done;
  }

  private async send(): Promise<void> {
    const text = (this.sent = this.text);
    this.changed();
    const answer = await this.disk.save(text, this.version);
    if (!answer.saved && answer.version === this.version) throw new Error("the server did not take it");
    this.takeIn(answer.saved ? { text, version: answer.version } : answer);
  }

  private takeIn(disk: OnDisk): void {
    const text = disk.text?.replace(/\r\n?/g, "\n") ?? null;
    const common = text !== null && text === this.sent ? text : this.base;
    this.version = disk.version;
    this.notice = disk.notice ?? null;
    this.isGone = text === null;
    this.problem = this.sent = null;
    if (text !== null) {
      this.base = text;
      this.show(merge(this.text, common, text));
    }
    if (this.isLoaded) return;
    this.isLoaded = true;
    this.setWritable(this.writable);
    adoptDrafts(this.path, (draft) => this.adopt(draft));
  }

  private adopt({ text, base, sent }: Draft): void {
    if (this.isGone && this.text === "") {
      this.base = base;
      this.show(text);
    } else {
      const merged = merge(text, sent === this.base ? sent : base, this.text);
      this.wasRestored ||= merged !== this.text;
      this.show(merged);
    }
    this.changed();
  }

  /** As one step of the history, so that undo also brings back what another editor wrote over. */
  private show(text: string): void {
    if (text === this.text) return;
    this.view.dispatch({
      changes: changesBetween(this.text, text),
      annotations: this.isLoaded ? isolateHistory.of("full") : Transaction.addToHistory.of(false),
    });
  }

  private edited(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.trySave(), typingPause);
    this.changed();
  }

  private changed(): void {
    const { text, base, sent } = this;
    const isOnlyHere = this.isUnsaved || (this.isGone && text !== "");
    this.isKept = keepDraft(this.path, isOnlyHere ? { text, base, sent } : null) || !isOnlyHere;
    this.onChange();
  }
}
