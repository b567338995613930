import { button, element, fill } from "../dom";
import { shortNumber } from "./legend";
import type { Look, SceneData } from "./scene";

type Switch = "edges" | "shapes" | "constraints" | "contacts" | "xray";

const switches: [Switch, label: string, title: string][] = [
  ["edges", "Edges", "Draw the edges of meshes"],
  ["shapes", "Shapes", "Outline the collision shapes"],
  ["constraints", "Constraints", "Draw the constraints"],
  ["contacts", "Contacts", "Draw the contacts with their normals; new ones are red"],
  ["xray", "X-ray", "Show shapes, constraints and loose edges through what hides them"],
];

const isOn = (look: Look, name: Switch) => look[name] ?? name === "constraints";
const nameIn = (spelling: string) => spelling.replace(/^.@/, "");

export class Toolbar {
  readonly root = element("div", { className: "viewport-toolbar" });
  private readonly colorBy = element("select", { title: "Color by an attribute", className: "color-by" });
  private readonly switches = new Map<Switch, HTMLButtonElement>();
  private readonly axes = new Map<Look["axis"], HTMLButtonElement>();
  private readonly offset = element("input", {
    type: "range",
    min: "0",
    max: "1",
    step: "0.005",
    className: "offset",
    title: "Move the slice",
  });
  private readonly reach = element("input", {
    type: "range",
    min: "-3",
    max: "3",
    step: "0.1",
    className: "reach",
    title: "The size of the region, or of the arrows",
  });
  private readonly place = element("output");
  private readonly onElements: HTMLButtonElement;
  private readonly axisButtons;
  private readonly size = element("label", {}, "Size", this.reach);
  private readonly field;
  private listed = "";

  /** With `isFixed` it offers only what needs no new scene. */
  constructor(change: (look: Look) => void, frame: () => void, isFixed: boolean) {
    this.colorBy.onchange = () => change({ color_by: this.colorBy.value || undefined, range: undefined });
    for (const [name, label, title] of switches) {
      const toggle: HTMLButtonElement = button(label, title, () =>
        change({ [name]: toggle.ariaPressed !== "true" }),
      );
      if (!isFixed || name !== "contacts") this.switches.set(name, toggle);
    }
    this.axes.set(
      undefined,
      button("All", "Fill the region with arrows", () => change({ axis: undefined })),
    );
    for (const axis of ["x", "y", "z"] as const) {
      this.axes.set(
        axis,
        button(axis.toUpperCase(), `Slice across ${axis.toUpperCase()}`, () => change({ axis })),
      );
    }
    this.offset.oninput = () => change({ offset: this.offset.valueAsNumber });
    this.reach.oninput = () => change({ reach: 2 ** this.reach.valueAsNumber });
    const joined = (buttons: Iterable<HTMLElement>) => element("span", { className: "joined" }, ...buttons);
    this.onElements = button(
      "On geometry",
      "Show the field at the geometry's own points, with their attributes, and not in empty space",
      () => change({ on_elements: this.onElements.ariaPressed !== "true" }),
    );
    this.axisButtons = joined(this.axes.values());
    this.field = element(
      "div",
      { className: "field", hidden: true },
      this.onElements,
      this.axisButtons,
      this.offset,
      this.place,
      this.size,
    );
    const framer = button("Frame", "Frame what is picked, or else everything (F)", frame);
    fill(
      this.root,
      element("div", {}, !isFixed && this.colorBy, joined(this.switches.values()), framer),
      this.field,
    );
  }

  show(look: Look, scene: SceneData | undefined): void {
    this.listAttributes(look.color_by ?? "", scene?.attributes ?? []);
    const { field, layers = [] } = scene ?? {};
    const hasBodies = layers.some(({ component }) => component === "physics");
    for (const [name, toggle] of this.switches) {
      toggle.ariaPressed = String(isOn(look, name));
      toggle.hidden = name !== "edges" && name !== "xray" && !hasBodies;
    }
    this.colorBy.hidden = field !== undefined;
    this.field.hidden = !field || !(field.has_choice || field.arrows || field.region);
    if (!field) return;
    const { region } = field;
    this.onElements.hidden = !field.has_choice;
    this.onElements.ariaPressed = String(!region);
    this.axisButtons.hidden = !region;
    this.size.hidden = !region && !field.arrows;
    const chosen = look.axis ?? (field.arrows ? undefined : "z");
    for (const [axis, toggle] of this.axes) toggle.ariaPressed = String(axis === chosen);
    this.axes.get(undefined)!.hidden = !field.arrows;
    this.offset.hidden = this.place.hidden = !chosen || !region;
    this.offset.valueAsNumber = look.offset ?? 0.5;
    this.reach.valueAsNumber = Math.log2(look.reach ?? 1);
    this.place.textContent =
      region?.axis === undefined ? "" : `${"xyz"[region.axis]} = ${shortNumber(region.at!)}`;
  }

  /** The list is rebuilt only when it changes, so that it can stay open during play. */
  private listAttributes(chosen: string, attributes: string[]): void {
    const spelling = attributes.find((each) => nameIn(each) === nameIn(chosen)) ?? chosen;
    const options = [...new Set(["", ...attributes, spelling])];
    const listed = JSON.stringify([spelling, options]);
    if (listed === this.listed) return;
    this.listed = listed;
    fill(this.colorBy, ...options.map((value) => element("option", { value }, value || "Own colors")));
    this.colorBy.value = spelling;
  }
}
