// Poses lie in tables and each vertex names its row. So a new frame changes no mesh, and thousands of
// different meshes can be drawn as one.
import { Quaternion, Vector3 } from "three";
import type { Blocks, LayerData } from "./scene";
import type { Space } from "./space";
import { Table, tableShader } from "./table";

export const poseShader = `
${tableShader}
uniform sampler2D places, turns, scales, tints;
attribute float item;
vec3 turned(vec3 v) {
  vec4 turn = rowOf(turns, int(item));
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}
vec3 posed(vec3 point) {
  return rowOf(places, int(item)).xyz + turned(point * rowOf(scales, int(item)).xyz);
}
// Under a mirroring scale it turns inwards, as the triangles' winding does.
vec3 posedNormal(vec3 direction) {
  vec3 scale = rowOf(scales, int(item)).xyz;
  scale /= max(max(abs(scale.x), abs(scale.y)), max(abs(scale.z), 1e-30));
  return turned(direction * scale.yzx * scale.zxy);
}
`;

export const tintShader = `
float opacityOf(vec4 tint) { return mod(round(tint.a * 255.0), 128.0) / 127.0; }
`;

export class Poses {
  /** A place's fourth number is the radius of its ball, or negative if it shows none. */
  readonly uniforms = { places: new Table(), turns: new Table(), scales: new Table(), tints: new Table() };
  private readonly sources = new Map<Table, string>();

  /** A layer with a surface has one pose, at the origin. Null empties the tables. */
  update(layer: LayerData | null, blocks: Blocks, space: Space): void {
    const { places, turns, scales, tints } = this.uniforms;
    const points = layer?.surface ? null : layer;
    const [{ x, y, z }, inverse] = [space.origin, 1 / space.unit];
    const changed = (table: Table, ...source: unknown[]) => {
      const before = this.sources.get(table);
      return this.sources.set(table, JSON.stringify(source)).get(table) !== before;
    };
    if (changed(places, points?.position, points?.balls, points?.solids?.choice, space)) {
      const from = points ? blocks.floats(points.position) : new Float32Array(3);
      const radii = points?.balls?.radii ? blocks.floats(points.balls.radii) : null;
      const choices = points?.solids ? blocks.ints(points.solids.choice) : null;
      const [count, radius] = [from.length / 3, points?.balls?.radius ?? 0];
      const out = places.floats(count);
      for (let i = 0; i < count; i++) {
        const size = (radii ? radii[i] : radius) * inverse;
        const isFinite = Number.isFinite(from[i] + from[count + i] + from[2 * count + i]);
        out[4 * i] = (from[i] - x) * inverse;
        out[4 * i + 1] = (from[count + i] - y) * inverse;
        out[4 * i + 2] = (from[2 * count + i] - z) * inverse;
        out[4 * i + 3] = !isFinite || (choices && choices[i] >= 0) ? -1 : size > 0 ? size : 0;
      }
    }
    if (changed(turns, points?.rotation)) {
      const from = points?.rotation ? blocks.floats(points.rotation) : Float32Array.of(0, 0, 0, 1);
      const [count, turn] = [from.length / 4, new Quaternion()];
      const out = turns.floats(count);
      for (let i = 0; i < count; i++) {
        turn.set(from[i], from[count + i], from[2 * count + i], from[3 * count + i]);
        turn.normalize().toArray(out, 4 * i);
      }
    }
    if (changed(scales, points?.scale, space)) {
      const from = points?.scale ? blocks.floats(points.scale) : Float32Array.of(1, 1, 1);
      const count = from.length / 3;
      const out = scales.floats(count);
      for (let i = 0; i < count; i++) {
        for (let axis = 0; axis < 3; axis++) out[4 * i + axis] = from[axis * count + i] * inverse;
      }
    }
    const tint = layer?.surface?.tint ?? layer?.tint ?? 0;
    if (changed(tints, layer?.tints, tint)) {
      const from = layer?.tints ? blocks.ints(layer.tints) : [tint];
      tints.words(from.length).set(from);
    }
  }

  /** Moves a point from an item's own axes to where it is drawn. */
  apply(item: number, point: Vector3): Vector3 {
    const { places, turns, scales } = this.uniforms;
    return point
      .multiply(vector.fromArray(...rowOf(scales, item)))
      .applyQuaternion(quaternion.fromArray(...rowOf(turns, item)))
      .add(vector.fromArray(...rowOf(places, item)));
  }

  radius(item: number): number {
    const [numbers, offset] = rowOf(this.uniforms.places, item);
    return numbers[offset + 3];
  }
}

const [vector, quaternion] = [new Vector3(), new Quaternion()];

function rowOf(table: Table, row: number): [Float32Array, number] {
  const numbers = table.value.image.data as Float32Array;
  return [numbers, numbers.length > 4 ? 4 * row : 0];
}
