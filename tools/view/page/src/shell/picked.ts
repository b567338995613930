// The attributes of the thing that was clicked, which it follows from frame to frame by its id.
import type { Connection } from "../connection";
import { button, element, fill } from "../dom";
import { latestOnly } from "../latest";
import type { Pick } from "../viewport/viewport";

interface Answer {
  index?: number;
  follow?: number;
  values?: [string, string][];
}

export class Picked {
  private pick: (Pick & { follow?: number }) | null = null;
  private readonly title = element("span");
  private readonly values = element("table");
  private readonly root;

  constructor(
    parent: HTMLElement,
    private readonly connection: Connection,
    private readonly onMove: (pick: Pick | null) => void,
  ) {
    const head = element(
      "div",
      { className: "bar" },
      this.title,
      button("Close", "", () => this.set(null)),
    );
    this.root = element("div", { className: "picked", hidden: true }, head, element("div", {}, this.values));
    parent.append(this.root);
  }

  set(pick: Pick | null): void {
    this.pick = pick && { ...pick };
    this.root.hidden = !pick;
    this.onMove(pick);
    this.refresh();
  }

  readonly refresh = latestOnly(async () => {
    const { pick } = this;
    const answer = pick && (await this.connection.request<Answer>("attributes", pick).catch(() => null));
    if (!answer || pick !== this.pick) return;
    const { index, follow, values = [] } = answer;
    if (index !== undefined) Object.assign(pick, { index, follow });
    this.title.textContent = `${pick.component}, ${pick.domain} ${index ?? "not on this frame"}`;
    const row = ([name, text]: string[]) =>
      element("tr", {}, element("th", {}, name), element("td", {}, text));
    fill(this.values, ...values.map(row));
    this.onMove(index === undefined ? null : { component: pick.component, domain: pick.domain, index });
  });
}
