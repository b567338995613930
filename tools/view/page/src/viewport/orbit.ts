// The camera, and the space that follows it.
import { type Box3, MOUSE, PerspectiveCamera, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Space } from "./space";

export class Orbit {
  readonly camera = new PerspectiveCamera(35);
  /** Of the view, in CSS pixels. */
  readonly size = new Vector2(960, 540);
  space = new Space();
  private readonly controls;
  private isPlacing = false;

  constructor(canvas: HTMLElement, onMove: (byUser: boolean) => void) {
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(4, -8, 4);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.mouseButtons.MIDDLE = MOUSE.PAN;
    this.controls.zoomToCursor = true;
    this.controls.zoomSpeed = 1.5;
    this.controls.minDistance = 1e-4;
    this.controls.maxDistance = 1e6;
    this.controls.addEventListener("change", () => onMove(!this.isPlacing));
  }

  /** These three are in the space's coordinates. */
  get target(): Vector3 {
    return this.controls.target;
  }
  get distance(): number {
    return this.controls.getDistance();
  }
  get forward(): Vector3 {
    return this.target.clone().sub(this.camera.position).normalize();
  }

  /** The tangent of half the vertical field of view. */
  get slope(): number {
    return Math.tan((this.camera.fov * Math.PI) / 360);
  }

  /** In the world's coordinates. It may change the space. */
  place(position: Vector3, target: Vector3): void {
    const distance = position.distanceTo(target);
    if (!(distance > 0 && distance < Infinity)) return;
    this.space = this.space.suiting(target, distance);
    this.camera.position.copy(this.space.local(position));
    this.target.copy(this.space.local(target));
    this.isPlacing = true;
    this.controls.update();
    this.isPlacing = false;
  }

  /** Looks along `forward` from just far enough to see a box in the world. */
  frame(box: Box3, forward: Vector3): void {
    const [center, half] = [box.getCenter(new Vector3()), box.getSize(new Vector3()).divideScalar(2)];
    const right = forward.clone().cross(this.camera.up).normalize();
    const up = right.clone().cross(forward);
    const slope = 0.92 * this.slope;
    let distance = 0;
    for (let bits = 0; bits < 8; bits++) {
      const corner = new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
      const across = Math.max(
        (Math.abs(corner.dot(right)) * this.size.y) / this.size.x,
        Math.abs(corner.dot(up)),
      );
      distance = Math.max(distance, across / slope - corner.dot(forward), 1.2 * half.length());
    }
    this.place(center.clone().addScaledVector(forward, -distance), center);
  }

  /** Before drawing. `depth` is how far beyond the target there may be something to see. */
  prepare(depth: number): void {
    const { camera, distance } = this;
    camera.aspect = this.size.x / this.size.y;
    camera.near = distance / 200;
    camera.far = 200 * distance + 4 * depth;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
