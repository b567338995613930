/** Calls the handler for keys that are not typed into a field or the editor. It says whether it took the key. */
export function onKey(handle: (event: KeyboardEvent) => boolean): void {
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    // A slider has no use for the space bar, so one can tune a value and play.
    const isSpare = event.key === " " && target.matches("input[type=range]") && !target.closest("dialog");
    if (!isSpare && (target.isContentEditable || target.closest("input, textarea, select, dialog"))) return;
    // The space bar presses the button that has the focus.
    if (event.key === " " && target.matches("button, summary")) return;
    if (handle(event)) event.preventDefault();
  });
}

/** A click on one of the element's buttons leaves the focus on the page, so that the space bar still plays. */
export function keepFocusOff(parent: HTMLElement): void {
  parent.addEventListener("click", ({ target, detail }) => {
    if (detail > 0) (target as Element).closest("button")?.blur();
  });
}
