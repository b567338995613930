// The spreadsheet. It asks only for the rows that are on the screen.
import type { Connection } from "../connection";
import { button, element, fill, messageOf } from "../dom";
import { latestOnly } from "../latest";
import type { Shown } from "../protocol";
import type { Pick } from "../viewport/viewport";
import { enlarger } from "./layout";

interface Rows {
  sheets: [id: string, size: number][];
  sheet?: string;
  columns: { name: string; type: string; axes: string }[];
  size: number;
  first: number;
  rows: string[][];
}

interface Sort {
  column: string;
  cell: number;
  descends: boolean;
}

const rowHeight = 18;
/** Browsers cut off an element that is much taller, so past this a pixel stands for more. */
const tallest = 8_000_000;

/** A table's id is its component and its domain. */
function titleOf(id: string): string {
  const titles: Record<string, string> = {
    "": "rows",
    "points point": "points",
    "points edge": "edges",
    "physics point": "bodies",
    "physics edge": "constraints",
  };
  return titles[id.trim()] ?? `${id}s`;
}

export class Sheet {
  private readonly choice = element("select", { ariaLabel: "Table" });
  private readonly whole = button("All columns", "Also the attributes that are at their default", () => {
    this.whole.ariaPressed = String(this.whole.ariaPressed !== "true");
    this.load();
  });
  private readonly summary = element("div", { className: "sheet-summary" });
  private readonly head = element("thead");
  private readonly body = element("tbody");
  private readonly table = element("table", {}, this.head, this.body);
  private readonly extent = element("div", {}, element("div", { className: "sheet-window" }, this.table));
  private readonly scroller = element("div", { className: "sheet-scroller", tabIndex: 0 }, this.extent);
  private shown?: Shown;
  private last?: Rows;
  private sheet = "";
  private sort?: Sort;
  private pick: Pick | null = null;
  /** The index of a row to scroll to. */
  private wanted?: number;
  private headKey = "";

  constructor(
    parent: HTMLElement,
    private readonly connection: Connection,
    onPick: (pick: Pick) => void,
  ) {
    const goTo = element("input", { placeholder: "Go to", ariaLabel: "Go to index", className: "number" });
    goTo.onchange = () => {
      if (/^\d+$/.test(goTo.value.trim()))
        this.wanted = Math.min(Number(goTo.value), (this.last?.size ?? 1) - 1);
      this.load();
    };
    this.choice.onchange = () => {
      this.sheet = this.choice.value;
      this.scroller.scrollTop = 0;
      this.load();
    };
    this.body.onpointerdown = ({ target }) => {
      const [component, domain] = this.last!.sheet!.split(" ");
      const index = (target as Element).closest("tr")?.cells[0].textContent;
      if (component && index) onPick({ component, domain, index: Number(index) });
    };
    this.scroller.onscroll = () => this.load();
    new ResizeObserver(() => this.load()).observe(this.scroller);
    const bar = element("div", { className: "bar" }, this.choice, goTo, this.whole, enlarger(parent));
    parent.append(bar, this.summary, this.scroller);
  }

  show(shown: Shown): void {
    this.shown = shown;
    this.load();
  }

  highlight(pick: Pick | null): void {
    this.pick = pick;
    this.mark();
  }

  scrollTo(pick: Pick): void {
    this.sheet = `${pick.component} ${pick.domain}`;
    this.wanted = pick.index;
    this.load();
  }

  /** Whole rows that fit under the head. */
  private get count(): number {
    return Math.max(1, Math.floor(this.scroller.clientHeight / rowHeight) - 1);
  }

  private get travel(): number {
    return Math.max(1, this.scroller.scrollHeight - this.scroller.clientHeight);
  }

  private readonly load = latestOnly(async () => {
    if (this.shown?.summary === undefined) return;
    const { sheet, sort, count, wanted: find } = this;
    const first = Math.round(
      (this.scroller.scrollTop / this.travel) * Math.max(0, (this.last?.size ?? 0) - count),
    );
    const whole = this.whole.ariaPressed === "true";
    this.wanted = undefined;
    try {
      this.draw(await this.connection.request<Rows>("rows", { sheet, sort, first, count, find, whole }));
      if (find !== undefined)
        this.scroller.scrollTop = (this.last!.first / Math.max(1, this.last!.size - count)) * this.travel;
    } catch (problem) {
      if (!this.connection.online) return;
      this.draw({ sheets: [], columns: [], size: 0, first: 0, rows: [] });
      this.summary.textContent = messageOf(problem);
    }
  });

  private draw(rows: Rows): void {
    const { summary, is_field } = this.shown!;
    this.last = rows;
    const hasRows = rows.sheets.length > 0;
    this.summary.textContent = !hasRows ? summary! : is_field ? "The field at the points of the scene" : "";
    this.summary.classList.toggle("is-value", !hasRows);
    this.choice.title = summary!;
    this.choice.disabled = !hasRows;
    const label = ([id, size]: [string, number]) => `${titleOf(id)}: ${size.toLocaleString("en")}`;
    // A list that is open must not be made anew on each frame.
    if ([...this.choice.options].map(({ value }) => value).join() !== rows.sheets.map(([id]) => id).join())
      fill(this.choice, ...rows.sheets.map(([value]) => element("option", { value })));
    rows.sheets.forEach((sheet, i) => (this.choice.options[i].textContent = label(sheet)));
    this.choice.value = rows.sheet ?? "";

    const beyond = Math.min(tallest, Math.max(0, rows.size - this.count) * rowHeight);
    this.extent.style.height = `${this.scroller.clientHeight + beyond}px`;
    (this.extent.firstChild as HTMLElement).style.height = `${this.scroller.clientHeight}px`;
    this.drawHead(rows);
    fill(
      this.body,
      ...rows.rows.map((row) => element("tr", {}, ...row.map((text) => element("td", {}, text)))),
    );
    this.mark();
  }

  private drawHead({ columns }: Rows): void {
    const key = JSON.stringify([columns, this.sort]);
    if (key === this.headKey) return;
    this.headKey = key;
    const title = (text: string, column: string, cell: number, type: string) => {
      const isSorted = this.sort?.column === column && this.sort.cell === cell;
      const onclick = () => {
        this.sort = isSorted && this.sort!.descends ? undefined : { column, cell, descends: isSorted };
        this.scroller.scrollTop = 0;
        this.load();
      };
      const arrow = !isSorted ? "" : this.sort!.descends ? " ↓" : " ↑";
      return element(
        "th",
        { onclick, title: `${type}; click to sort`, className: `of-${type}` },
        text + arrow,
      );
    };
    const titles = columns.flatMap(({ name, type, axes }) =>
      axes
        ? [...axes].map((axis, cell) => title(`${name}.${axis}`, name, cell, type))
        : title(name, name, 0, type),
    );
    fill(this.head, columns.length > 0 && element("tr", {}, title("index", "", 0, "int"), ...titles));
  }

  private mark(): void {
    const { pick } = this;
    const index = pick && `${pick.component} ${pick.domain}` === this.last?.sheet ? String(pick.index) : "";
    for (const row of this.body.rows) row.classList.toggle("is-picked", row.cells[0].textContent === index);
  }
}
