// Ties the panels together around one open graph.
import type { Connection } from "../connection";
import { button, element, fill, messageOf } from "../dom";
import { keepFocusOff } from "../keys";
import { NodePane } from "../nodes/pane";
import type { Graph, GraphNode, Hello, Problem, Remark, Setting, Shown, Status, Subject } from "../protocol";
import { TextPane } from "../text/pane";
import { Timeline } from "../timeline";
import { type CameraOptions, type Look, Viewport } from "../viewport/viewport";
import { Controls } from "./controls";
import { ExportDialog } from "./export";
import type { Layout } from "./layout";
import type { Notices } from "./notices";
import { Picked } from "./picked";
import { Sheet } from "./sheet";

/** What a reload keeps. */
interface Memory {
  frame: number;
  subject: Subject;
  look: Look;
  camera?: CameraOptions;
}

type Choice = Subject & { label: string; type: string };

const mainOutput: Subject = { node: "", output: "" };

export class Studio {
  readonly text: TextPane;
  readonly controls: Controls;
  private readonly viewport: Viewport;
  private readonly timeline: Timeline;
  private readonly nodes: NodePane;
  private readonly sheet: Sheet;
  private readonly picked: Picked;
  private readonly choice = element("select", { ariaLabel: "What is shown" });
  private readonly back = button("Back to the output", "Show the graph's main output", () =>
    this.select(mainOutput),
  );
  private graph?: Graph;
  private shown?: Shown;
  private subject = mainOutput;
  private choices: Choice[] = [];
  private hasCamera = false;

  constructor(
    layout: Layout,
    private readonly connection: Connection,
    private readonly notices: Notices,
    private readonly file: { name: string; path: string },
    public hello: Hello,
  ) {
    const flush = () => this.text.flush();
    this.text = new TextPane(layout.text, connection, {
      onCursor: (path, ...at) => this.nodes.pointAt(path, at),
    });
    this.viewport = new Viewport(layout.viewport, {
      onLook: () => this.ask(),
      onPick: (pick) => {
        this.picked.set(pick);
        if (pick) this.sheet.scrollTo(pick);
      },
    });
    this.timeline = new Timeline(layout.timeline, { onSeek: () => this.ask() });
    this.controls = new Controls(layout.side, connection, { flush, command: (all) => this.command(all) });
    this.nodes = new NodePane(layout.nodes, (node) => this.click(node));
    this.sheet = new Sheet(layout.sheet, connection, (pick) => this.picked.set(pick));
    this.picked = new Picked(layout.side, connection, (pick) => {
      this.viewport.highlight(pick);
      this.sheet.highlight(pick);
    });
    const dialog = new ExportDialog(connection, this.viewport, flush);
    const exporter = button("Export…", "Write a file", () => this.graph && dialog.open(this.offer()));
    const name = element("span", { className: "graph-name", title: file.path }, file.name);
    layout.header.append(
      name,
      element("label", {}, "Showing ", this.choice),
      this.back,
      notices.activity,
      exporter,
    );
    keepFocusOff(layout.header);
    this.back.hidden = true;
    this.choice.onchange = () => {
      this.select(this.choices[this.choice.selectedIndex]);
      this.choice.blur();
    };
    this.recall();
    this.listen();
  }

  reveal({ path, line, column }: Remark): void {
    this.text.reveal(path, line, column, true);
  }

  private recall(): void {
    const { hello, timeline, viewport } = this;
    const key = `scree-view ${this.file.path}`;
    const memory = JSON.parse(sessionStorage.getItem(key) ?? "null") as Memory | null;
    timeline.frame = memory?.frame ?? hello.frame ?? -Infinity;
    this.subject = memory?.subject ?? mainOutput;
    viewport.look = memory?.look ?? (hello.color_by ? { color_by: hello.color_by } : {});
    viewport.setCamera(memory?.camera ?? hello.camera);
    addEventListener("pagehide", () => {
      const camera = this.hasCamera ? viewport.camera() : memory?.camera;
      const kept: Memory = { frame: timeline.frame, subject: this.subject, look: viewport.look, camera };
      if (this.graph) sessionStorage.setItem(key, JSON.stringify(kept));
    });
  }

  private listen(): void {
    const { connection, notices, timeline } = this;
    connection.on<{ files: Parameters<TextPane["setFiles"]>[0] }>("files", ({ files }) =>
      this.text.setFiles(files),
    );
    connection.on<{ problems: Problem[] }>("problems", ({ problems }) => notices.show("text", problems));
    connection.on<Graph>("graph", (graph) => {
      this.graph = graph;
      timeline.setRange(...this.range(), graph.fps);
      this.nodes.show(graph);
      this.listChoices();
      this.ask();
    });
    connection.on<Status>("status", ({ computed, times, ahead, is_full }) => {
      timeline.setComputed(computed);
      this.nodes.showTimes(times);
      const message = "the cache is full, so later frames are computed when you get to them";
      const full = {
        message,
        hint: "raise --cache-budget",
        is_error: false,
        notes: [],
        file: "",
        path: "",
        line: 0,
        column: 0,
      };
      notices.show("ahead", is_full ? [full] : ahead);
    });
    connection.on<ArrayBuffer>("scene", (bytes) => this.viewport.show(bytes));
    connection.on<Shown>("shown", (shown) => this.take(shown));
    connection.on("close", () => {
      timeline.pause();
      this.viewport.reset();
    });
    // A tab in the background must not keep the others waiting.
    document.addEventListener("visibilitychange", () => this.ask());
  }

  private range(): [number, number] {
    const [{ start, end }, { first, last, frame }] = [this.graph!, this.hello];
    return [Math.max(first ?? start, start), last ?? Math.max(end, frame ?? end)];
  }

  private ask(): void {
    if (!this.graph) return;
    const { look } = this.viewport;
    const view = {
      ...this.subject,
      frame: this.timeline.frame,
      contacts: look.contacts,
      look: JSON.stringify(look),
    };
    this.connection.request(document.hidden && this.shown ? "rest" : "show", view).catch((problem) => {
      if (this.connection.online) this.notices.tell("request", messageOf(problem));
    });
  }

  private take(shown: Shown): void {
    this.shown = shown;
    if (shown.has_value) this.notices.gotResult();
    else this.timeline.pause();
    this.hasCamera ||= shown.has_value && shown.summary !== "empty";
    this.notices.show("frame", shown.problems);
    this.timeline.shown(shown.frame);
    this.sheet.show(shown);
    this.picked.refresh();
    this.listChoices();
    document.body.dataset.frame = shown.has_value ? String(shown.frame) : "";
    // After the picture is drawn.
    const acknowledge = () => void this.connection.request("ack").catch(() => {});
    requestAnimationFrame(acknowledge);
  }

  private click(node: GraphNode | null): void {
    const { nodes, files } = this.graph!;
    // What is in a built-in group has no file to show, so it is the group's use.
    let written = node ?? undefined;
    while (written && (files[written.file!] ?? "<").includes("<")) written = nodes[written.frame];
    if (written) this.text.reveal(files[written.file!], ...written.from!);
    this.nodes.mark("is-pointed", "");
    const valued = node?.kind === "next" ? nodes[node.frame] : node;
    if (valued?.outputs.length !== 0) this.select({ node: valued?.key ?? "", output: "?" });
  }

  private select({ node, output }: Subject): void {
    if (node !== this.subject.node) this.picked.set(null);
    this.subject = { node, output };
    this.listChoices();
    this.ask();
  }

  private listChoices(): void {
    const { subject, shown } = this;
    const isOutput = (node: GraphNode) => node.kind === "output" && node.frame < 0;
    const nodes = this.graph!.nodes.filter((node) => isOutput(node) || node.key === subject.node);
    const choices = nodes.flatMap((node) =>
      node.outputs.map(([output, type]) => {
        const label = isOutput(node)
          ? node.name
          : node.outputs.length > 1
            ? `${node.key}.${output}`
            : node.key;
        return { node: node.key, output, label, type };
      }),
    );
    if (JSON.stringify(choices) !== JSON.stringify(this.choices))
      fill(this.choice, ...choices.map(({ label, type }) => element("option", {}, `${label} (${type})`)));
    this.choices = choices;
    const current = choices.findIndex(({ node, output }) => node === shown?.node && output === shown.output);
    if (this.choice.selectedIndex !== current && document.activeElement !== this.choice)
      this.choice.selectedIndex = current;
    this.back.hidden = nodes.every(isOutput);
    this.nodes.mark(
      "is-shown",
      nodes.some(({ key }) => key === subject.node) ? subject.node : (shown?.node ?? ""),
    );
  }

  private offer() {
    const isShown = ({ node, output }: Subject) =>
      Number(node === this.shown?.node && output === this.shown.output);
    return {
      hello: this.hello,
      stem: this.file.name.replace(/\.\w+$/, "").replace(/^(\/|\.\.).*\//, ""),
      subjects: this.choices
        .filter(({ type }) => type === "geometry")
        .sort((a, b) => isShown(b) - isShown(a)),
      frame: this.timeline.frame,
      range: this.range(),
    };
  }

  private command(settings: Setting[]): string[] {
    const { hello, file, graph } = this;
    const frame = graph && graph.end > graph.start ? ["--frame", String(this.timeline.frame)] : [];
    const sets = settings.flatMap((setting) => ["--set", setting.join("=")]);
    return [hello.program, "run", file.name.replace(/^-/, "./-"), ...hello.flags, ...sets, ...frame];
  }
}
