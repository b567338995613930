// The graph's inputs, to tune.
import type { Connection } from "../connection";
import { button, element, fill, messageOf } from "../dom";
import { latestOnly } from "../latest";
import type { Graph, Input, Setting } from "../protocol";
import { type Widget, widgetFor } from "./widgets";

export interface ControlsEvents {
  /** Resolves once the text is on the disk. */
  flush(): Promise<void>;
  command(settings: Setting[]): string[];
}

/** For a POSIX shell. */
function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

class Control {
  readonly root: HTMLElement;
  private readonly widget: Widget;
  private readonly reset = button("↺", "Back to the default", () => this.send(null));
  private readonly fault = element("div", { className: "fault", role: "alert" });
  private readonly send;

  constructor(
    private readonly input: Input,
    connection: Connection,
  ) {
    this.send = latestOnly(async (text: string | null) => {
      this.fault.textContent = await connection
        .request("set", { name: input.name, text })
        .then(() => "", messageOf);
      if (this.fault.textContent) this.reset.hidden = false;
      else if (text === null) this.show(undefined);
    });
    this.widget = widgetFor(input, this.send);
    const name = element("span", {}, input.name.replaceAll("_", " "));
    const head = element("div", { className: "control-head" }, name, this.reset);
    const title = [`${input.name} (${input.type})`, input.description].join("\n").trim();
    this.root = element(
      "div",
      { className: `control control-${input.type}`, title },
      head,
      this.widget.root,
      this.fault,
    );
    this.root.dataset.name = input.name;
  }

  show(text: string | undefined): void {
    this.reset.hidden = text === undefined && !this.fault.textContent;
    this.root.classList.toggle("is-set", text !== undefined);
    this.root.classList.toggle("is-missing", text === undefined && this.input.required);
    if (!this.fault.textContent) this.widget.show(text ?? this.input.default);
  }
}

export class Controls {
  settings: Setting[] = [];
  private inputs: Input[] = [];
  private controls: Control[] = [];
  private readonly description = element("p", { className: "description" });
  private readonly list = element("div");
  /** Sockets that --set named, and inputs that are gone. */
  private readonly others = element("div");
  private readonly note = element("div", { className: "controls-note", role: "status" });
  private readonly resetAll = button("Reset", "All back to their defaults", () =>
    this.report(Promise.all(this.settings.map(([name]) => this.unset(name))).then(() => "")),
  );
  private readonly save = button("Save as defaults", "Write these values into the graph's file", () =>
    this.report(this.saveDefaults()),
  );

  constructor(
    parent: HTMLElement,
    private readonly connection: Connection,
    private readonly events: ControlsEvents,
  ) {
    const copy = button("Copy as command", "The scree run that gives what is shown", () =>
      this.report(this.copy()),
    );
    parent.append(
      element("div", { className: "controls" }, this.description, this.list, this.others),
      element("div", { className: "controls-foot" }, this.save, this.resetAll, copy, this.note),
    );
    this.description.onclick = () => this.description.classList.toggle("is-open");
    connection.on<Graph>("graph", (graph) => this.build(graph));
    connection.on<{ settings: Setting[] }>("settings", ({ settings }) => {
      this.settings = settings;
      if (settings.length > 0) fill(this.note);
      this.refresh();
    });
  }

  private build({ inputs, description }: Graph): void {
    this.description.textContent = description;
    if (this.list.hasChildNodes() && JSON.stringify(inputs) === JSON.stringify(this.inputs)) return;
    this.inputs = inputs;
    this.controls = inputs.map((input) => new Control(input, this.connection));
    const hint = "Declare inputs, and they appear here:\ninputs:\n  size: {type: float, default: 1}";
    fill(
      this.list,
      ...this.controls.map(({ root }) => root),
      inputs.length === 0 && element("pre", { className: "dim" }, hint),
    );
    this.refresh();
  }

  private refresh(): void {
    const rest = new Map(this.settings);
    this.inputs.forEach(({ name }, i) => {
      this.controls[i].show(rest.get(name));
      rest.delete(name);
    });
    this.resetAll.disabled = this.settings.length === 0;
    this.save.disabled = this.settings.length === rest.size;
    const row = ([name, text]: Setting) =>
      element(
        "div",
        { className: "control is-set control-head" },
        element("span", {}, `${name} = ${text}`),
        button("↺", "Take it back", () => this.report(this.unset(name).then(() => ""))),
      );
    fill(this.others, ...[...rest].map(row));
  }

  private unset(name: string): Promise<object> {
    return this.connection.request("set", { name, text: null });
  }

  private async saveDefaults(): Promise<string> {
    await this.events.flush();
    await this.connection.request("save_defaults");
    return "Saved.";
  }

  private async copy(): Promise<Node> {
    const command = this.events.command(this.settings).map(quoted).join(" ");
    const verdict = await navigator.clipboard.writeText(command).then(
      () => "Copied: ",
      () => "Copy this: ",
    );
    return element("span", {}, verdict, element("code", {}, command));
  }

  private report(outcome: Promise<string | Node>): void {
    outcome.then(
      (said) => fill(this.note, said),
      (problem) => fill(this.note, element("span", { className: "fault" }, messageOf(problem))),
    );
  }
}
