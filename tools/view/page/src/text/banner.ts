// What the user must know about a file, and the ways on.
import { EditorView } from "@codemirror/view";
import { button, element } from "../dom";
import { choose, firstConflict } from "./conflicts";
import type { TextFile } from "./file";

export interface Banner {
  text: string;
  buttons?: HTMLElement[];
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/yaml" }));
  element("a", { href, download: name.slice(name.lastIndexOf("/") + 1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The most pressing thing, if any. `dismissed` is called after the user has put a banner away. */
export function bannerOf(
  file: TextFile,
  name: string,
  online: boolean,
  dismissed: () => void,
): Banner | null {
  const { view } = file;
  const copy = button("Download", "Download the text as it is here", () => download(name, file.text));
  if (!online && file.isUnsaved) {
    const keeper = file.isKept ? "This browser keeps your edits" : "Keep this page open: it holds your edits";
    return { text: `Not saved. ${keeper} until the server is back.`, buttons: [copy] };
  }
  if (firstConflict(view.state) > 0) {
    const show = () => {
      const { from } = view.state.doc.line(firstConflict(view.state));
      view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "center" }) });
    };
    return {
      text: `${name} changed on the disk where you were typing. Both versions are in the text, which is saved once you have chosen.`,
      buttons: [
        button("Show", "Scroll to the first conflict", show),
        button("Keep mine", "In each conflict, keep what was typed here", () => choose(view, "mine")),
        button("Take the disk's", "In each conflict, keep what the disk has", () => choose(view, "disk")),
      ],
    };
  }
  if (file.problem !== null && (file.isUnsaved || file.isGone)) {
    return {
      text: `Not saved: ${file.problem}`,
      buttons: [
        button("Try again", "Save the file", () => file.trySave(true)),
        copy,
        button("Discard", "Go back to the saved text", () => file.discardEdits()),
      ],
    };
  }
  if (file.problem !== null) return { text: file.problem };
  if (file.isGone) {
    const isKnown = file.text !== "";
    return {
      text: isKnown ? `${name} was deleted or moved.` : `${name} does not exist.`,
      buttons: [button(isKnown ? "Bring it back" : "Create it", "Save this text", () => file.trySave(true))],
    };
  }
  if (file.wasRestored) {
    const dismiss = () => {
      file.wasRestored = false;
      dismissed();
    };
    return {
      text: "Edits that an earlier page could not save are back. Undo takes them out again.",
      buttons: [button("OK", "Hide this note", dismiss)],
    };
  }
  return file.notice !== null ? { text: file.notice } : null;
}
