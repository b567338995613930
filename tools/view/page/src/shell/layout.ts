// The page's panels, and the edges between them that can be dragged.
import { button, element } from "../dom";

function panel(name: string): HTMLElement {
  return element("section", { className: `panel panel-${name}`, ariaLabel: name });
}

/** Sizes the panel before or after it, as a share of their parent. A double click takes that back. */
function edge(sized: HTMLElement, axis: "x" | "y", isBefore: boolean): HTMLElement {
  const handle = element("div", { className: `edge edge-${axis}`, role: "separator" });
  const key = `scree-size ${sized.className}`;
  const resize = (basis: string) => localStorage.setItem(key, (sized.style.flexBasis = basis));
  sized.style.flexBasis = localStorage.getItem(key) ?? "";
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = handle.parentElement!.getBoundingClientRect();
    const share = (event[axis] - box[axis]) / (axis === "x" ? box.width : box.height);
    resize(`${100 * Math.min(Math.max(isBefore ? share : 1 - share, 0), 0.9)}%`);
  };
  handle.ondblclick = () => resize("");
  return handle;
}

export class Layout {
  readonly header = element("header");
  readonly banners = element("div", { className: "banners" });
  readonly text = panel("text");
  readonly viewport = panel("viewport");
  readonly side = panel("controls");
  readonly timeline = element("div");
  readonly nodes = panel("nodes");
  readonly sheet = panel("spreadsheet");
  readonly body: HTMLElement;

  constructor() {
    const top = element(
      "div",
      { className: "row-top" },
      this.viewport,
      edge(this.side, "x", false),
      this.side,
    );
    const bottom = element(
      "div",
      { className: "row-bottom" },
      this.nodes,
      edge(this.sheet, "x", false),
      this.sheet,
    );
    const right = element(
      "div",
      { className: "column" },
      top,
      this.timeline,
      edge(bottom, "y", false),
      bottom,
    );
    this.body = element("main", { hidden: true }, this.text, edge(this.text, "x", true), right);
    document.body.append(this.header, this.banners, this.body);
  }
}

/** A button that lets the panel fill the space beside the text. */
export function enlarger(target: HTMLElement): HTMLButtonElement {
  const made = button("Enlarge", "Fill the window, or go back", () => {
    made.ariaPressed = String(target.classList.toggle("is-enlarged"));
  });
  return made;
}
