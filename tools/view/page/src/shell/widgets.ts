// The widget for each type of input. All deal in the text that --set takes.
import { element } from "../dom";
import type { Input } from "../protocol";

export interface Widget {
  root: HTMLElement;
  show(text: string): void;
}

type Change = (text: string) => void;

function holding(...parts: HTMLElement[]): HTMLElement {
  return element("div", { className: "widget" }, ...parts);
}

function field(label: string, change: Change): HTMLInputElement {
  const made = element("input", { ariaLabel: label, spellcheck: false });
  made.onchange = () => change(made.value);
  made.onkeydown = ({ key }) => key !== "Enter" || made.blur();
  return made;
}

/** What is being typed stays. */
function put(into: HTMLInputElement, text: string): void {
  if (document.activeElement !== into) into.value = text;
}

/** A power of ten that moves the number by up to a tenth. */
function stepFor(size: number): number {
  return 10 ** Math.floor(Math.log10(Math.abs(size) || 1) - 1);
}

function tidy(number: number): string {
  return String(Number(number.toPrecision(7)));
}

/** The arrow keys step it. */
function numberField(input: Input, label: string, change: Change): HTMLInputElement {
  const made = field(label, change);
  made.className = "number";
  made.addEventListener("keydown", (event) => {
    const value = Number(made.value);
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction || Number.isNaN(value)) return;
    event.preventDefault();
    const step = (input.type === "int" ? 1 : Math.max(stepFor(value), 0.01)) * (event.shiftKey ? 10 : 1);
    const next = Math.min(Math.max(value + direction * step, input.min ?? -Infinity), input.max ?? Infinity);
    change((made.value = input.type === "int" ? String(next) : tidy(next)));
  });
  return made;
}

function slider(input: Input, change: Change): Widget {
  const typed = numberField(input, input.name, change);
  const range = element("input", { type: "range", ariaLabel: input.name });
  // Where the graph gives no end, or a far one, it reaches a few times as far as the default.
  let reach = 4 * Math.abs(Number(input.default)) || (input.type === "int" ? 20 : 1);
  const bounded = (value: number) => Math.min(Math.max(value, input.min ?? -Infinity), input.max ?? Infinity);
  // A range of several decades, such as of a strength, gets the same room for each. A wider one only means
  // "positive".
  const decades = input.type === "float" ? Math.log10(input.max! / input.min!) : NaN;
  const isLogarithmic = input.min! > 0 && decades >= 3 && decades < 6;
  let isHeld = false;
  range.onpointerdown = () => (isHeld = true);
  range.onpointerup = range.onpointercancel = () => {
    isHeld = false;
    range.blur();
  };
  range.oninput = () => {
    const value = bounded(
      isLogarithmic ? Number((10 ** range.valueAsNumber).toPrecision(2)) : range.valueAsNumber,
    );
    change((typed.value = input.type === "int" ? String(value) : tidy(value)));
  };
  const show = (text: string) => {
    const value = Number(text);
    if (isHeld) return;
    put(typed, text);
    if (Number.isNaN(value)) return;
    if (isLogarithmic) {
      const [min, max, place] = [input.min!, input.max!, value].map(Math.log10);
      return void Object.assign(range, { step: decades / 200, min, max, value: place });
    }
    reach = Math.max(reach, Math.abs(value));
    const isRanged =
      input.min !== undefined && input.max !== undefined && input.max - input.min < 100 * reach;
    const isSigned = value < 0 || Number(input.default) < 0 || (input.min ?? 0) < 0;
    const low = isRanged ? input.min! : bounded(isSigned ? -reach : 0);
    const high = isRanged ? input.max! : bounded(Math.max(low, 0) + reach);
    const step = input.type === "int" ? 1 : stepFor((high - low) / 10);
    // Its stops count from the low end, and are to be round numbers.
    Object.assign(range, { step, min: tidy(Math.floor(low / step) * step), max: high, value });
  };
  return { root: holding(range, typed), show };
}

const toScreen = (x: number) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const toLinear = (x: number) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);

function triple(input: Input, change: Change): Widget {
  const send = () => change(`[${fields.map(({ value }) => value.trim() || "0").join(", ")}]`);
  const fields = [...(input.type === "color" ? "rgb" : "xyz")].map((axis) =>
    numberField(input, `${input.name} ${axis}`, send),
  );
  const picker = element("input", { type: "color", ariaLabel: input.name, hidden: input.type !== "color" });
  picker.oninput = () => {
    const bytes = picker.value.match(/\w\w/g)!;
    fields.forEach(
      (each, i) => (each.value = tidy(Number(toLinear(parseInt(bytes[i], 16) / 255).toFixed(4)))),
    );
    send();
  };
  const show = (text: string) => {
    const parts = text.replace(/^\s*\[|\]\s*$/g, "").split(",");
    fields.forEach((each, i) => put(each, (parts[i] ?? parts[0]).trim()));
    const byte = ({ value }: HTMLInputElement) =>
      Math.round(255 * toScreen(Math.min(Math.max(Number(value) || 0, 0), 1)));
    picker.value = `#${fields.map((each) => byte(each).toString(16).padStart(2, "0")).join("")}`;
  };
  return { root: holding(picker, ...fields), show };
}

export function widgetFor(input: Input, change: Change): Widget {
  if (input.choices.length > 0) {
    const options = input.choices.map((value) => element("option", { value }, value));
    const list = element("select", { ariaLabel: input.name, onchange: () => change(list.value) }, ...options);
    return { root: holding(list), show: (text) => (list.value = text) };
  }
  if (input.type === "bool") {
    const box = element("input", { type: "checkbox", ariaLabel: input.name });
    box.onchange = () => change(String(box.checked));
    return { root: holding(box), show: (text) => (box.checked = text.toLowerCase() === "true") };
  }
  if (input.type === "int" || input.type === "float") return slider(input, change);
  // A default that is computed has no parts to show.
  const hasParts = /^(\[[^[\](),]*(,[^[\](),]*){2}\])?$/.test(input.default);
  if (["vector", "color", "rotation"].includes(input.type) && hasParts) return triple(input, change);
  const typed = field(input.name, change);
  typed.placeholder = ["geometry", "path", "graph"].includes(input.type) ? "a file's path" : input.type;
  return { root: holding(typed), show: (text) => put(typed, text) };
}
