import { Vector3 } from "three";
import type { Triple } from "./scene";

/** The coordinates that are drawn in. The action lies near their origin and is about one unit large, so that
 * the GPU's floats serve for a scene of any size, anywhere. */
export class Space {
  constructor(
    readonly origin = new Vector3(),
    readonly unit = 1,
  ) {}

  /** This space if it suits a view of that size about that place, or else one that does. */
  suiting(center: Vector3, size: number): Space {
    const ratio = size / this.unit;
    if (ratio > 1 / 16 && ratio < 256 && center.distanceTo(this.origin) < 16 * size) return this;
    // Both are exact as floats, so going to this space loses no bits.
    return new Space(new Vector3(...center.toArray().map(Math.fround)), 2 ** Math.round(Math.log2(size)));
  }

  local(place: Triple | Vector3): Vector3 {
    return new Vector3(...place).sub(this.origin).divideScalar(this.unit);
  }

  world(place: Vector3): Vector3 {
    return place.clone().multiplyScalar(this.unit).add(this.origin);
  }
}
