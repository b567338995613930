// Shows the two sides of each conflict that a merge left in the text, with buttons to choose.
import { isolateHistory } from "@codemirror/commands";
import { type EditorState, type Range, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { button, element } from "../dom";
import { markers } from "./merge";

export type Choice = "mine" | "disk" | "both";

/** The numbers of its markers' lines. */
interface Conflict {
  open: number;
  middle: number;
  close: number;
}

/** `first` is the line of the first marker, also of one whose partners were deleted, or 0. */
function find(doc: Text): { all: Conflict[]; first: number } {
  const all: Conflict[] = [];
  let [number, first, open, middle] = [0, 0, 0, 0];
  for (const line of doc.iterLines()) {
    ++number;
    if (line === markers.open || line === markers.close) first ||= number;
    if (line === markers.open) [open, middle] = [number, 0];
    if (line === markers.middle && open > 0) middle = number;
    if (line === markers.close && middle > 0) all.push({ open, middle, close: number });
    if (line === markers.close) [open, middle] = [0, 0];
  }
  return { all, first };
}

const found = StateField.define({
  create: (state) => find(state.doc),
  update: (value, transaction) => (transaction.docChanged ? find(transaction.newDoc) : value),
});

/** The line of the first conflict, or 0. */
export const firstConflict = (state: EditorState): number => state.field(found).first;

export function choose(view: EditorView, choice: Choice, conflicts = view.state.field(found).all): void {
  const { doc } = view.state;
  const lines = (first: number, last: number) => ({
    from: doc.line(first).from,
    to: Math.min(doc.line(last).to + 1, doc.length),
  });
  view.dispatch({
    changes: conflicts.flatMap(({ open, middle, close }) => [
      lines(open, choice === "disk" ? middle - 1 : open),
      lines(middle, choice === "mine" ? close - 1 : middle),
      lines(close, close),
    ]),
    annotations: isolateHistory.of("full"),
  });
}

class Buttons extends WidgetType {
  override eq(): boolean {
    return true;
  }

  toDOM(view: EditorView): HTMLElement {
    const choice = (label: string, title: string, kept: Choice) =>
      button(label, title, () => {
        const line = view.state.doc.lineAt(view.posAtDOM(row)).number;
        const own = view.state.field(found).all.filter(({ open }) => open === line);
        choose(view, kept, own);
      });
    const row = element(
      "span",
      { className: "conflict-buttons" },
      choice("Mine", "Keep the upper lines", "mine"),
      choice("Disk", "Keep the lower lines", "disk"),
      choice("Both", "Keep all of these lines", "both"),
    );
    return row;
  }
}

const decorations = EditorView.decorations.compute([found], (state) => {
  const ranges: Range<Decoration>[] = [];
  for (const { open, middle, close } of state.field(found).all) {
    ranges.push(Decoration.widget({ widget: new Buttons(), side: 1 }).range(state.doc.line(open).to));
    for (let line = open; line <= close; ++line) {
      const side = line < middle ? "conflict-mine" : line > middle ? "conflict-disk" : "";
      const marker = [open, middle, close].includes(line) ? " conflict-marker" : "";
      ranges.push(Decoration.line({ class: side + marker }).range(state.doc.line(line).from));
    }
  }
  return Decoration.set(ranges, true);
});

export const conflicts = [found, decorations];
