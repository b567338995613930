// One component of the geometry, as all that is drawn of it.
import { Box3, Group, Vector3 } from "three";
import { Balls } from "./balls";
import { type AddLine, Lines, colorWord } from "./lines";
import type { Notices } from "./materials";
import { Solids, Wires } from "./placed";
import { Poses } from "./poses";
import {
  type Blocks,
  type Key,
  type LayerData,
  type LinesData,
  type Look,
  type ModelData,
  type Pick,
  type Style,
  tripleAt,
} from "./scene";
import { type Pickable, type Uniforms, faintOpacity } from "./shading";
import type { Space } from "./space";

const [edgeColor, constraintColor] = [colorWord(0xb9c2d2), colorWord(0xf4f1e6)];

/** A scene's data, and how it is to be drawn. */
export interface Setting {
  blocks: Blocks;
  space: Space;
  look: Look;
}

/** A run of the elements that a layer draws. */
export interface Elements {
  domain: string;
  first: number;
  last: number;
}

export class Layer {
  readonly group = new Group();
  private data: LayerData | null = null;
  private linesSource = "";
  private readonly poses = new Poses();
  private readonly surface;
  private readonly solids;
  private readonly wires;
  private readonly triggers;
  private readonly shapes;
  private readonly balls;
  private readonly lines;

  constructor(view: Uniforms, style: Style, notices: Notices) {
    const uniforms = { ...view, ...this.poses.uniforms };
    const opacity = style === "faint" ? faintOpacity : 1;
    this.surface = new Solids(uniforms, style, true, notices);
    this.solids = new Solids(uniforms, style, false, notices);
    this.wires = new Wires(uniforms, 0x0b0d12, 0.7 * opacity);
    this.triggers = new Wires(uniforms, 0x4fdc9a, opacity);
    this.shapes = new Wires(uniforms, 0x7ff0ff, 0.9 * opacity);
    this.balls = new Balls(uniforms, style);
    this.lines = new Lines(view, { opacity, hiddenOpacity: 0.75 * opacity });
    for (const each of [this.surface, this.solids, this.wires, this.triggers, this.shapes])
      this.group.add(each.group);
    this.group.add(this.balls.object, this.lines.object);
  }

  /** Null lets go of all but the compiled shaders. */
  update(data: LayerData | null, setting: Setting): void {
    const { blocks, space, look } = setting;
    this.data = data;
    this.poses.update(data, blocks, space);
    this.surface.update(data?.surface, blocks);
    this.solids.update(data?.solids, blocks);
    this.wires.update(look.edges && data?.style !== "guide" ? (data?.surface ?? data?.solids) : null, blocks);
    this.triggers.update(data?.triggers, blocks);
    this.shapes.update(look.shapes ? data?.shapes : null, blocks);
    this.shapes.material.depthTest = this.triggers.material.depthTest = !look.xray;
    this.balls.update(data?.balls ? data.count : 0);

    const lines = data?.edges ?? (look.constraints === false ? undefined : data?.constraints);
    const source = JSON.stringify(lines ? [lines, data?.position, data?.rotation, data?.scale, space] : null);
    this.lines.hidden.visible = look.xray === true || lines?.through === true;
    if (source === this.linesSource) return;
    this.linesSource = source;
    if (!lines) return this.lines.update(0);
    const edges = lines.only ? blocks.ints(lines.only) : blocks.ints(lines.point1).map((_, i) => i);
    this.lines.update(edges.length * (data?.constraints ? 3 : 1), (add) =>
      this.trace(lines, edges, setting, add),
    );
  }

  /** A constraint runs from each body to its pivot, and between the pivots. */
  private trace(lines: LinesData, edges: Iterable<number>, { blocks, space }: Setting, add: AddLine): void {
    const ends = [blocks.ints(lines.point1), blocks.ints(lines.point2)];
    const [colors, enabled] = [lines.color, lines.enabled].map((key) => (key ? blocks.ints(key) : null));
    const anchors = [lines.anchor1, lines.anchor2].map((key) => (key ? blocks.floats(key) : null));
    const positions = blocks.floats(this.data!.position);
    const isConstraint = this.data!.constraints !== undefined;
    const [center, pivots] = [new Vector3(), [new Vector3(), new Vector3()]];
    for (const edge of edges) {
      if (enabled?.[edge] === 0) continue;
      const color = colors?.[edge] ?? (isConstraint ? constraintColor : edgeColor);
      for (let side = 0; side < 2; side++) {
        const [point, anchor, pivot] = [ends[side][edge], anchors[side], pivots[side]];
        pivot.fromArray(
          !isConstraint ? tripleAt(positions, point) : anchor ? tripleAt(anchor, edge) : [0, 0, 0],
        );
        if (!isConstraint || point < 0) {
          pivot.sub(space.origin).divideScalar(space.unit);
        } else if (!this.poses.apply(point, pivot).equals(this.poses.apply(point, center.setScalar(0)))) {
          add(center, pivot, color, edge);
        }
      }
      if (isConstraint || Math.min(ends[0][edge], ends[1][edge]) >= 0) add(pivots[0], pivots[1], color, edge);
    }
  }

  pickables(): Pickable[] {
    const drawn = [this.balls, this.lines].filter(({ object }) => object.visible);
    return [
      ...this.surface.pickables(),
      ...this.solids.pickables(),
      ...this.triggers.pickables(),
      ...drawn,
    ].filter(({ domain }) => this.data?.origins[domain]);
  }

  /** What an element that is drawn stands for. */
  pickOf(domain: string, element: number, blocks: Blocks): Pick {
    const origin = this.data!.origins[domain]!;
    const index = origin.index ? blocks.ints(origin.index)[element] : element;
    return { component: this.data!.component, domain: origin.domain, index };
  }

  /** The reverse. */
  elementsOf(pick: Pick, blocks: Blocks): Elements | null {
    if (pick.component !== this.data?.component) return null;
    for (const domain of ["face", "edge", "point"]) {
      const origin = this.data.origins[domain];
      if (origin?.domain !== pick.domain) continue;
      if (!origin.index) return { domain, first: pick.index, last: pick.index };
      const indices = blocks.ints(origin.index);
      const first = indices.indexOf(pick.index);
      let last = first;
      while (indices[last + 1] === pick.index) last++;
      if (first >= 0) return { domain, first, last };
    }
    return null;
  }

  /** The places that mark out the elements. None if there are no such elements. */
  placesOf({ domain, first, last }: Elements, setting: Setting): Vector3[] {
    const { blocks, space } = setting;
    const { position, count, surface, edges, constraints, balls } = this.data!;
    const at = (point: number) => space.local(tripleAt(blocks.floats(position), point));
    const model = surface && blocks.json<ModelData>(blocks.json<Key[]>(surface.models)[0]);
    const places: Vector3[] = [];
    if (domain === "face" && model) {
      const start = (face: number) =>
        blocks
          .ints(model.corner_count)
          .subarray(0, face)
          .reduce((a, b) => a + b, 0);
      for (const point of blocks.ints(model.corner_point).subarray(start(first), start(last + 1)))
        places.push(at(point));
    } else if (domain === "edge") {
      const lines = edges ?? constraints ?? (model && { point1: model.point1, point2: model.point2 });
      const indices = Array.from({ length: last - first + 1 }, (_, i) => first + i);
      if (lines) this.trace(lines, indices, setting, (from, to) => places.push(from.clone(), to.clone()));
    } else if (first < count) {
      const box = surface ? new Box3() : this.solids.boundsOf(first, this.poses, blocks);
      box.union(this.triggers.boundsOf(first, this.poses, blocks));
      if (box.isEmpty()) box.expandByPoint(at(first)).expandByScalar(balls ? this.poses.radius(first) : 0);
      places.push(box.min, box.max);
    }
    return places.filter((place) => Number.isFinite(place.lengthSq()));
  }
}
