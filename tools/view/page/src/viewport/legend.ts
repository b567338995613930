import { button, element, fill } from "../dom";
import type { LegendData, Look } from "./scene";

export function shortNumber(value: number): string {
  const rounded = Number(value.toPrecision(4));
  return rounded !== 0 && Math.abs(Math.log10(Math.abs(rounded))) >= 5
    ? rounded.toExponential()
    : String(rounded);
}

/** What the colors mean. The ends of a ramp can be typed. */
export class Legend {
  readonly root = element("div", { className: "viewport-legend", hidden: true });
  private readonly name = element("span", { className: "name" });
  private readonly ramp = element("div", { className: "ramp" });
  private readonly ends = ["lowest", "highest"].map((end) =>
    element("input", { ariaLabel: `The ${end} value on the ramp`, spellcheck: false }),
  );
  private readonly scale = element("div", {}, this.ramp, element("div", { className: "ends" }, ...this.ends));
  private readonly categories = element("div", { className: "categories" });
  private readonly fit;
  private shown = "";

  /** Without `change`, the range is fixed. */
  constructor(change?: (look: Look) => void) {
    this.fit = button("Fit", "Fit the ramp to this frame, and let it grow from there", () =>
      change?.({ range: undefined, refit: Date.now() % 1e7 }),
    );
    this.fit.disabled = !change;
    for (const end of this.ends) {
      end.readOnly = !change;
      end.onchange = () => {
        const [low, high] = this.ends.map(({ value }) => (value.trim() ? Number(value) : NaN));
        const isRange = Math.abs(low) < 1e38 && Math.abs(high) < 1e38 && low !== high;
        this.shown = "";
        end.blur();
        change?.(isRange ? { range: [low, high] } : {});
      };
    }
    fill(
      this.root,
      element("div", { className: "heading" }, this.name, this.fit),
      this.scale,
      this.categories,
    );
  }

  show(legend: LegendData | null | undefined): void {
    const text = JSON.stringify(legend ?? null);
    if (text === this.shown) return;
    this.shown = text;
    this.root.hidden = !legend;
    if (!legend) return;
    this.name.textContent = legend.found ? legend.name : `${legend.name} (not on this frame)`;
    this.scale.hidden = !legend.range;
    this.fit.hidden = !legend.range || this.fit.disabled;
    this.ramp.style.background = `linear-gradient(to right, ${legend.ramp?.join()})`;
    legend.range?.forEach((value, i) => {
      if (document.activeElement !== this.ends[i]) this.ends[i].value = shortNumber(value);
    });
    const rows = legend.categories?.map(({ label, color }) => {
      const swatch = element("i");
      swatch.style.background = color;
      return element("div", {}, swatch, label || "(empty)");
    });
    fill(this.categories, ...(rows ?? []));
  }
}
