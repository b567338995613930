// Where each node lies. A zone or an open group is laid out by itself, and is then one box to its parent.
import { Graph as Digraph, layout } from "@dagrejs/dagre";
import type { Graph, GraphNode } from "../protocol";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

/** By the two ends, as in "3 7": the places by which a wire gets round the boxes between them. */
type Routes = Map<string, Point[]>;

export interface Drawing {
  /** By node. Absent inside a closed group. */
  boxes: (Box | undefined)[];
  bounds: Box;
  routes: Routes;
}

export const nodeHeight = 36;
export const frameHead = 24;
const framePadding = 12;
/** With more nodes than this in one frame, dagre takes seconds. */
const mostForDagre = 300;
const gap = { x: 34, y: 12 };

function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** The two lines of its box. */
export function captionOf(node: GraphNode): [string, string] {
  const isPort = node.kind === "input" || node.kind === "output" || node.kind === "state";
  const type = node.type.replace(/^.*\/|\.ya?ml$/g, "");
  const below =
    node.text?.replace(/\s+/g, " ") ?? (isPort ? `${node.kind}, ${node.outputs[0]?.[1] ?? ""}` : type);
  if (node.in_place) return [shortened(type, 26), ""];
  return [shortened(node.name, 26), node.kind === "next" ? "" : shortened(below, 24)];
}

export function isFrame(node: GraphNode, open: Set<string>): boolean {
  return node.kind === "zone" || (node.kind === "group" && open.has(node.key));
}

/** Each as far left as its sources allow, and beside them. `edges` may hold cycles. */
function inColumns(boxes: Box[], edges: [number, number][]): void {
  const sources = boxes.map((): number[] => []);
  for (const [from, to] of edges) if (from < to) sources[to].push(from);
  const [ranks, columns]: [number[], number[][]] = [[], []];
  boxes.forEach((_, i) => {
    ranks[i] = sources[i].reduce((rank, from) => Math.max(rank, ranks[from] + 1), 0);
    (columns[ranks[i]] ??= []).push(i);
  });
  let x = 0;
  for (const column of columns) {
    const height = (i: number) =>
      sources[i].reduce((sum, from) => sum + boxes[from].y / sources[i].length, 0);
    let [y, width] = [0, 0];
    for (const i of column.sort((a, b) => height(a) - height(b))) {
      Object.assign(boxes[i], { x, y });
      y += boxes[i].height + gap.y;
      width = Math.max(width, boxes[i].width);
    }
    x += width + gap.x;
  }
}

/** Sets the corners, from the origin. An edge with a weight is kept straight. */
function arrange(boxes: Box[], edges: Map<string, number>): Routes {
  const pairs = [...edges.keys()].map((key) => key.split(" ").map(Number) as [number, number]);
  if (boxes.length > mostForDagre || pairs.length > 3 * mostForDagre) {
    inColumns(boxes, pairs);
    return new Map();
  }
  const digraph = new Digraph();
  digraph.setGraph({ rankdir: "LR", ranksep: gap.x, nodesep: gap.y, edgesep: 4 });
  boxes.forEach((box, i) => digraph.setNode(String(i), box));
  for (const [from, to] of pairs)
    digraph.setEdge(String(from), String(to), { weight: edges.get(`${from} ${to}`) });
  layout(digraph);
  for (const box of boxes) {
    box.x -= box.width / 2;
    box.y -= box.height / 2;
  }
  const routes: Routes = new Map();
  for (const [from, to] of pairs) {
    const points: Point[] = digraph.edge(String(from), String(to)).points ?? [];
    // Between the ends, the points lie by turns in a gap and in a column.
    const route = points
      .slice(1, -1)
      .flatMap(({ x, y }, i, inner) =>
        i % 2 ? [inner[i - 1].x + gap.x / 2, inner[i + 1]?.x - gap.x / 2 || x].map((x) => ({ x, y })) : [],
      );
    if (boxes[from].x < boxes[to].x) routes.set(`${from} ${to}`, route);
  }
  return routes;
}

/** The two boxes that hold a wire's ends and lie in one frame. It is these that the wire pulls together. */
export function siblingsOf(nodes: GraphNode[], from: number, to: number): [number, number] {
  while (nodes[from].frame !== nodes[to].frame) {
    if (nodes[from].frame > nodes[to].frame) from = nodes[from].frame;
    else to = nodes[to].frame;
  }
  return [from, to];
}

export function layOut({ nodes, wires }: Graph, open: Set<string>): Drawing {
  const boxes: (Box | undefined)[] = [];
  const members = new Map<number, number[]>([[-1, []]]);
  const slots: number[] = [];
  nodes.forEach((node, i) => {
    const siblings = members.get(node.frame);
    if (!siblings) return;
    slots[i] = siblings.push(i) - 1;
    const [name, below] = captionOf(node);
    const width = Math.max(7.4 * name.length + (node.kind === "group" ? 22 : 0), 5.8 * below.length, 50) + 18;
    boxes[i] = { x: 0, y: 0, width, height: nodeHeight };
    if (isFrame(node, open)) members.set(i, []);
  });

  const edges = new Map([...members.keys()].map((frame) => [frame, new Map<string, number>()]));
  for (const wire of wires) {
    const [from, to] = siblingsOf(nodes, wire[0], wire[1]);
    const [within, key] = [edges.get(nodes[from].frame), `${slots[from]} ${slots[to]}`];
    const weight = wire[4] === "world" ? 8 : wire[4] === "geometry" ? 3 : 1;
    if (from !== to) within?.set(key, Math.max(weight, within.get(key) ?? 0));
  }

  const bounds = { x: 0, y: 0, width: 0, height: 0 };
  const routes: Routes = new Map();
  for (const [frame, inside] of [...members].reverse()) {
    const parts = inside.map((i) => boxes[i]!);
    for (const [key, route] of arrange(parts, edges.get(frame)!)) {
      routes.set(
        key.replace(/\d+/g, (slot) => String(inside[Number(slot)])),
        route,
      );
      parts.push(...route.map((point) => Object.assign(point, { width: 0, height: 0 })));
    }
    const whole = boxes[frame] ?? bounds;
    const [left, top] = [
      parts.reduce((x, box) => Math.min(x, box.x), Infinity),
      parts.reduce((y, box) => Math.min(y, box.y), Infinity),
    ];
    whole.width *= 1.8;
    for (const box of parts) {
      box.x += framePadding - left;
      box.y += (frame < 0 ? framePadding : frameHead + 6) - top;
      whole.width = Math.max(whole.width, box.x + box.width + framePadding);
      whole.height = Math.max(whole.height, box.y + box.height + framePadding);
    }
  }
  boxes.forEach((box, i) => {
    box!.x += boxes[nodes[i].frame]?.x ?? 0;
    box!.y += boxes[nodes[i].frame]?.y ?? 0;
  });
  for (const [key, route] of routes) {
    const { x, y } = boxes[nodes[parseInt(key)].frame] ?? { x: 0, y: 0 };
    for (const point of route) Object.assign(point, { x: point.x + x, y: point.y + y });
  }
  return { boxes, bounds, routes };
}
