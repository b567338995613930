import { type Camera, Vector3 } from "three";
import { svgElement } from "../dom";

/** Shows where the axes point. A click on one looks along it. */
export class Compass {
  readonly root = svgElement("svg", { class: "viewport-compass", viewBox: "-32 -32 64 64" });
  private readonly arms;

  constructor(lookAlong: (forward: Vector3) => void) {
    this.arms = ["X", "Y", "Z"].map((name, axis) => {
      const direction = new Vector3().setComponent(axis, 1);
      const line = svgElement("line");
      const tip = svgElement("g", {}, svgElement("circle", { r: 7 }), svgElement("text", { y: 3.2 }, name));
      tip.append(svgElement("title", {}, `Look from ${name}`));
      // Straight down, nothing would say which way is up.
      tip.onclick = () => lookAlong(new Vector3(0, axis === 2 ? 1e-4 : 0, 0).sub(direction));
      this.root.append(svgElement("g", { class: name }, line, tip));
      return { direction, line, tip };
    });
  }

  show(camera: Camera): void {
    for (const { direction, line, tip } of this.arms) {
      const { x, y } = direction.clone().transformDirection(camera.matrixWorldInverse).multiplyScalar(23);
      line.setAttribute("x2", String(x));
      line.setAttribute("y2", String(-y));
      tip.setAttribute("transform", `translate(${x} ${-y})`);
    }
  }
}
