// A graph's drawing as SVG.
import { svgElement } from "../dom";
import type { Graph } from "../protocol";
import { type Box, type Drawing, captionOf, frameHead, isFrame, siblingsOf } from "./layout";

interface DrawnWire {
  from: number;
  to: number;
  root: SVGElement;
}

function timeText(ms: number): string {
  return ms < 0.01
    ? ""
    : ms >= 1000
      ? `${(ms / 1000).toFixed(1)} s`
      : `${ms.toFixed(ms >= 10 ? 0 : ms >= 1 ? 1 : 2)} ms`;
}

export class Picture {
  readonly root: SVGElement;
  private readonly boxes = new Map<number, { root: SVGElement; time: SVGElement }>();
  private readonly wires: DrawnWire[] = [];

  constructor(
    private readonly graph: Graph,
    readonly drawing: Drawing,
    open: Set<string>,
  ) {
    const [frames, wires, plain] = [svgElement("g"), svgElement("g"), svgElement("g")];
    drawing.boxes.forEach((box, i) => {
      const framing = isFrame(graph.nodes[i], open);
      (framing ? frames : plain).append(this.drawBox(i, box!, framing));
    });
    this.drawWires(wires);
    this.root = svgElement("g", {}, frames, wires, plain);
  }

  /** The node, or the closed group that holds it. */
  visible(node: number): number {
    while (node >= 0 && !this.drawing.boxes[node]) node = this.graph.nodes[node].frame;
    return node;
  }

  mark(name: "is-shown" | "is-pointed", node: number): void {
    node = this.visible(node);
    for (const [i, { root }] of this.boxes) root.classList.toggle(name, i === node);
    for (const { from, to, root } of this.wires) root.classList.toggle(name, from === node || to === node);
  }

  /** A zone or a group has the sum of what it holds. */
  showTimes(times: Record<string, number>): void {
    const { nodes } = this.graph;
    const sums = nodes.map(({ key }) => (Object.hasOwn(times, key) ? times[key] : 0));
    let total = 0;
    for (let i = nodes.length - 1; i >= 0; i--) {
      if (nodes[i].frame >= 0) sums[nodes[i].frame] += sums[i];
      else total += sums[i];
    }
    for (const [i, { time }] of this.boxes) {
      time.textContent = timeText(sums[i]);
      time.classList.toggle("is-slow", sums[i] > 1 && sums[i] > 0.2 * total);
    }
  }

  private drawBox(index: number, { x, y, width, height }: Box, framing: boolean): SVGElement {
    const node = this.graph.nodes[index];
    const [name, below] = captionOf(node);
    const indent = node.kind === "group" ? 27 : 9;
    const time = svgElement("text", {
      class: "time",
      x: width - (framing ? 9 : 2),
      y: framing ? 16 : height + 9,
    });
    const title = [
      node.key,
      node.text ?? node.type,
      ...node.outputs.map((output) => `→ ${output.join(" ").trim()}`),
    ];
    const flavor = node.kind === "zone" ? `zone-${node.type}` : node.text ? "expression" : "";
    const root = svgElement(
      "g",
      {
        class: `box ${node.kind} ${flavor} ${framing ? "frame" : ""}`,
        transform: `translate(${x} ${y})`,
        "data-key": node.key,
      },
      svgElement("title", {}, title.join("\n")),
      svgElement("rect", { width, height, rx: 6 }),
      svgElement(
        "text",
        { class: "name", x: indent, y: framing || below ? 16 : 22 },
        name,
        framing && svgElement("tspan", { class: "type", dx: 8 }, below),
      ),
      !framing && svgElement("text", { class: "type", x: 9, y: 29 }, below),
      time,
      node.kind === "group" &&
        svgElement(
          "g",
          { class: "opener" },
          svgElement("title", {}, framing ? "Close the group" : "Open the group"),
          svgElement("rect", { x: 6, y: 4, width: 16, height: 16, rx: 3 }),
          svgElement("path", { d: framing ? "M10 12h8" : "M10 12h8M14 8v8" }),
        ),
    );
    this.boxes.set(index, { root, time });
    return root;
  }

  private drawWires(parent: SVGElement): void {
    const { boxes } = this.drawing;
    const middle = ({ y, height }: Box) => y + Math.min(height, 1.5 * frameHead) / 2;
    const arriving = new Map<number, Map<number, { labels: string[]; type: string }>>();
    for (const wire of this.graph.wires) {
      const [from, to] = [this.visible(wire[0]), this.visible(wire[1])];
      if (from === to) continue;
      if (!arriving.has(to)) arriving.set(to, new Map());
      const known = arriving.get(to)!.get(from) ?? { labels: [], type: wire[4] };
      const socket = wire[3] || (to === wire[1] ? "" : this.graph.nodes[wire[1]].name);
      known.labels.push([wire[2], socket].filter(Boolean).join(" → "));
      if (wire[4] === "world") known.type = "world";
      arriving.get(to)!.set(from, known);
    }
    for (const [to, sources] of arriving) {
      const end = boxes[to]!;
      const ordered = [...sources].sort(([a], [b]) => middle(boxes[a]!) - middle(boxes[b]!));
      ordered.forEach(([from, { labels, type }], place) => {
        const start = boxes[from]!;
        const [x1, y1, x2] = [start.x + start.width, middle(start), end.x];
        const y2 = middle(end) + (place - (ordered.length - 1) / 2) * Math.min(8, 26 / ordered.length);
        const stops = [
          { x: x1, y: y1 },
          ...(this.drawing.routes.get(siblingsOf(this.graph.nodes, from, to).join(" ")) ?? []),
          { x: x2, y: y2 },
        ];
        const curves = stops.slice(1).map(({ x, y }, i) => {
          const last = stops[i];
          const bend = x < last.x ? 20 + (last.x - x) / 2 : (x - last.x) / 2;
          return `C${last.x + bend} ${last.y} ${x - bend} ${y} ${x} ${y}`;
        });
        const label = [...new Set(labels)].filter(Boolean).join(", ");
        const root = svgElement(
          "g",
          { class: `wire wire-${type.endsWith(" field") ? "field" : type}` },
          svgElement("title", {}, label ? `${label}: ${type}` : type),
          svgElement("path", { d: `M${x1} ${y1}${curves.join("")}` }),
          svgElement("circle", { cx: x2, cy: y2, r: 2.5 }),
        );
        parent.append(root);
        this.wires.push({ from, to, root });
      });
    }
  }
}
