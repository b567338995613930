// The node graph: panning, zooming, and what a click or the text's cursor points at.
import { button, element, fill, svgElement } from "../dom";
import { keepFocusOff } from "../keys";
import type { Graph, GraphNode, Position } from "../protocol";
import { enlarger } from "../shell/layout";
import { type Box, type Drawing, layOut } from "./layout";
import { Picture } from "./picture";
import "./nodes.css";

const compare = (a: Position, b: Position) => a[0] - b[0] || a[1] - b[1];

export class NodePane {
  private readonly world = svgElement("g");
  private readonly svg = svgElement("svg", { class: "nodes" }, this.world);
  private readonly open = new Set<string>();
  private graph?: Graph;
  private picture?: Picture;
  private laidOut?: { shape: string; drawing: Drawing };
  private times: Record<string, number> = {};
  private marked = { "is-shown": "", "is-pointed": "" };
  private view = { x: 0, y: 0, scale: 1 };
  /** Until the user moves it, it follows the size of the graph and of the panel. */
  private isFitted = true;
  /** A graph too large to read is at first shown from its outputs. */
  private leastScale = 0.6;

  constructor(
    parent: HTMLElement,
    private readonly onClick: (node: GraphNode | null) => void,
  ) {
    const tools = element(
      "div",
      { className: "nodes-tools" },
      button("Fit", "Show the whole graph", () => {
        this.leastScale = 0;
        this.fit();
      }),
      enlarger(parent),
    );
    parent.append(this.svg, tools);
    keepFocusOff(tools);
    new ResizeObserver(() => this.isFitted && this.fit()).observe(parent);
    this.listenForDrags();
    this.svg.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  show(graph: Graph): void {
    this.graph = graph;
    this.draw();
  }

  showTimes(times: Record<string, number>): void {
    this.picture?.showTimes((this.times = times));
  }

  mark(name: "is-shown" | "is-pointed", key: string): void {
    this.marked[name] = key;
    this.picture?.mark(name, this.indexOf(key));
  }

  /** Marks the innermost node that is written there, and brings it into view. */
  pointAt(path: string, position: Position): void {
    if (!this.graph) return;
    const { nodes, files } = this.graph;
    const here = nodes.filter(({ file }) => files[file!] === path);
    const onLine = here.filter(({ from, to }) => from![0] <= position[0] && position[0] <= to![0]);
    const around = onLine.filter(
      ({ from, to }) => compare(from!, position) <= 0 && compare(position, to!) <= 0,
    );
    // Past the end of a line, or before its first word, it is the first that starts there.
    const starting = onLine
      .filter(({ from }) => from![0] === position[0])
      .sort((a, b) => compare(a.from!, b.from!));
    const inner = around.sort((a, b) => compare(b.from!, a.from!))[0];
    const node = inner?.from![0] === position[0] ? inner : (starting[0] ?? inner ?? onLine.at(-1));
    if (node?.key === this.marked["is-pointed"]) return;
    this.mark("is-pointed", node?.key ?? "");
    if (!node) return;
    for (let frame = nodes[node.frame]; frame; frame = nodes[frame.frame]) this.open.add(frame.key);
    if (!this.boxOf(node.key)) this.draw();
    this.bringIntoView(this.boxOf(node.key)!);
  }

  private indexOf(key: string): number {
    return this.graph?.nodes.findIndex((node) => node.key === key) ?? -1;
  }

  private boxOf(key: string): Box | undefined {
    return this.picture?.drawing.boxes[this.indexOf(key)];
  }

  private draw(): void {
    const graph = this.graph!;
    // Most edits change a number, which moves nothing.
    const shape = JSON.stringify([
      graph.nodes.map(({ key, type, text, outputs }) => [
        key,
        type,
        Math.min(text?.length ?? 0, 24),
        outputs[0],
      ]),
      graph.wires,
      [...this.open],
    ]);
    if (shape !== this.laidOut?.shape) this.laidOut = { shape, drawing: layOut(graph, this.open) };
    this.picture = new Picture(graph, this.laidOut.drawing, this.open);
    fill(this.world, this.picture.root);
    this.showTimes(this.times);
    for (const name of ["is-shown", "is-pointed"] as const) this.mark(name, this.marked[name]);
    if (this.isFitted) this.fit();
  }

  private toggle(key: string): void {
    const before = { ...this.boxOf(key)! };
    if (!this.open.delete(key)) this.open.add(key);
    this.draw();
    const [after, { x, y, scale }] = [this.boxOf(key)!, this.view];
    // Its corner stays under the pointer.
    if (!this.isFitted) this.move(x + (before.x - after.x) * scale, y + (before.y - after.y) * scale, scale);
  }

  private fit(): void {
    const { width, height } = this.svg.getBoundingClientRect();
    if (!this.picture || width === 0 || height === 0) return;
    const { bounds } = this.picture.drawing;
    const scale = Math.max(this.leastScale, Math.min(1.2, width / bounds.width, height / bounds.height));
    const output = this.boxOf(
      this.graph!.nodes.find((node) => node.kind === "output" && node.frame < 0)?.key ?? "",
    );
    const part = { ...bounds };
    part.width = Math.min(bounds.width, width / scale);
    part.x += bounds.width - part.width;
    this.center(
      output && bounds.height * scale > height + 1 ? { ...part, y: output.y, height: output.height } : part,
      scale,
    );
    this.isFitted = true;
  }

  private bringIntoView(box: Box): void {
    const { width, height } = this.svg.getBoundingClientRect();
    const { x, y, scale } = this.view;
    const readable = Math.min(0.75, width / box.width, height / box.height);
    const [left, top] = [x + box.x * scale, y + box.y * scale];
    const isInside =
      left >= 0 && top >= 0 && left + box.width * scale <= width && top + box.height * scale <= height;
    if (width > 0 && height > 0 && (!isInside || scale < 0.7 * readable))
      this.center(box, Math.max(scale, readable));
  }

  private center(box: Box, scale: number): void {
    const { width, height } = this.svg.getBoundingClientRect();
    this.move(
      width / 2 - (box.x + box.width / 2) * scale,
      height / 2 - (box.y + box.height / 2) * scale,
      scale,
    );
  }

  private move(x: number, y: number, scale: number): void {
    this.view = { x, y, scale };
    this.isFitted = false;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = this.svg.getBoundingClientRect();
    const { x, y, scale } = this.view;
    // A pinch comes as a wheel with Ctrl, in small steps.
    const turn = Math.min(Math.max(event.deltaY * (event.ctrlKey ? 5 : 1), -150), 150);
    const factor = Math.min(Math.max(scale * Math.exp(-turn / 500), Math.min(scale, 0.02)), 3) / scale;
    const [atX, atY] = [event.x - left, event.y - top];
    this.move(atX + (x - atX) * factor, atY + (y - atY) * factor, scale * factor);
  }

  private listenForDrags(): void {
    let press: { event: PointerEvent; view: NodePane["view"]; isDrag: boolean } | null = null;
    this.svg.onpointerdown = (event) => {
      press = { event, view: this.view, isDrag: event.button !== 0 };
      this.svg.setPointerCapture(event.pointerId);
    };
    this.svg.onpointermove = ({ x, y }) => {
      if (!press) return;
      const [dx, dy] = [x - press.event.x, y - press.event.y];
      press.isDrag ||= Math.hypot(dx, dy) > 4;
      if (press.isDrag) this.move(press.view.x + dx, press.view.y + dy, press.view.scale);
    };
    this.svg.onpointercancel = () => (press = null);
    this.svg.onpointerup = () => {
      const target = press && !press.isDrag ? (press.event.target as Element) : null;
      press = null;
      if (!target) return;
      const key = target.closest<SVGElement>(".box")?.dataset.key;
      if (key && target.closest(".opener")) this.toggle(key);
      else this.onClick(this.graph?.nodes[this.indexOf(key ?? "")] ?? null);
    };
  }
}
