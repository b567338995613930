// Endless planes, as grids that take shadows and fade into the background.
import {
  Color,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  ShaderMaterial,
  UniformsLib,
  UniformsUtils,
  Vector2,
  Vector3,
} from "three";
import type { SceneData } from "./scene";
import { type Uniforms, sunShader } from "./shading";
import type { Space } from "./space";

export const background = new Color(0x1b1e25);

const mostPlanes = 16;
const square = new PlaneGeometry(2, 2);

const vertexShader = `
uniform float reach;
varying vec2 vAcross;
varying vec3 vPlace, vFacing;
void main() {
  vAcross = position.xy * reach;
  vPlace = (modelViewMatrix * vec4(position, 1.0)).xyz;
  vFacing = normalize(normalMatrix * normal);
  gl_Position = projectionMatrix * vec4(vPlace, 1.0);
}`;

// vAcross is in cells from the middle of the square, and `distant` is the camera's distance in cells.
const fragmentShader = `
#include <common>
#include <shadowmap_pars_fragment>
${sunShader}
uniform vec3 background, color;
uniform vec2 phase, middle;
uniform float distant, fineness, axes;
varying vec2 vAcross;
varying vec3 vPlace, vFacing;
float grid(vec2 place) {
  vec2 width = fwidth(place);
  vec2 line = saturate(1.0 - abs(fract(place + 0.5) - 0.5) / width) * saturate(1.0 - 4.0 * width);
  return max(line.x, line.y);
}
void main() {
  vec2 place = vAcross + phase;
  float lines = max(grid(place) * 0.5 * fineness, max(grid(place / 10.0) * (0.5 + 0.5 * fineness), grid(place / 100.0)));
  vec2 onAxis = axes * saturate(1.2 - abs(vAcross + middle) / fwidth(vAcross));
  vec3 lit = color * (1.0 + 0.75 * lines);
  lit = mix(mix(lit, vec3(0.07, 0.2, 0.08), 0.7 * onAxis.x), vec3(0.28, 0.07, 0.07), 0.7 * onAxis.y);
  float away = length(vAcross) / distant;
  lit = mix(background, lit, exp(-0.8 * away * away)) * mix(1.0, 0.4 + 0.6 * sunlight(vPlace, vFacing), exp(-0.2 * away * away));
  // Eight bits would show bands in so dark a gradient.
  gl_FragColor = vec4(lit * (1.0 + 0.05 * (rand(gl_FragCoord.xy / 1024.0) - 0.5) * saturate(3.0 - away)), 1.0);
}`;

export class Ground {
  readonly group = new Group();
  private readonly meshes: Mesh<PlaneGeometry, ShaderMaterial>[] = [];
  /** Drawn last, it gives a floor that hides nothing the depth that ambient occlusion needs. */
  private readonly depth = new Mesh(square, new MeshBasicMaterial({ colorWrite: false, transparent: true }));

  constructor(private readonly view: Uniforms) {
    this.depth.renderOrder = 10;
  }

  private addMesh(): void {
    const numbers = Object.fromEntries(
      ["reach", "distant", "fineness", "axes"].map((name) => [name, { value: 0 }]),
    );
    const material = new ShaderMaterial({
      uniforms: {
        ...UniformsUtils.clone(UniformsLib.lights),
        ...this.view,
        ...numbers,
        background: { value: background },
        color: { value: new Color() },
        phase: { value: new Vector2() },
        middle: { value: new Vector2() },
      },
      lights: true,
      // What lies in the plane shows.
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 2,
      vertexShader,
      fragmentShader,
    });
    this.meshes.push(
      Object.assign(new Mesh(square, material), {
        receiveShadow: true,
        renderOrder: -2,
        matrixAutoUpdate: false,
      }),
    );
  }

  /** Lays the planes out about what the camera looks at. A scene without a floor gets one at `height`, through
   * which things show. */
  update(own: SceneData["planes"], height: number, space: Space, target: Vector3, distance: number): void {
    const planes = own.slice(0, mostPlanes);
    const lacksFloor = !planes.some(({ normal }) => normal[2] > 0.5);
    if (lacksFloor) planes.unshift({ origin: [0, 0, height], normal: [0, 0, 1] });
    this.group.clear();
    this.depth.removeFromParent();
    const decades = Math.log10(distance * space.unit) - 1.4;
    const cell = 10 ** Math.floor(decades) / space.unit;
    for (const [index, plane] of planes.entries()) {
      if (index === this.meshes.length) this.addMesh();
      const mesh = this.meshes[index];
      const normal = new Vector3(...plane.normal);
      const u = (Math.abs(normal.y) < 0.9 ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1))
        .cross(normal)
        .normalize();
      const v = normal.clone().cross(u);
      const above = target.clone().sub(space.local(plane.origin)).dot(normal);
      const center = target.clone().addScaledVector(normal, -above);
      const distant = distance + Math.abs(above);
      const middle = new Vector2(space.world(center).dot(u), space.world(center).dot(v)).divideScalar(
        cell * space.unit,
      );
      mesh.matrix
        .makeBasis(u, v, normal)
        .scale(new Vector3().setScalar(8 * distant))
        .setPosition(center);

      const { uniforms } = mesh.material;
      uniforms.reach.value = (8 * distant) / cell;
      uniforms.distant.value = distant / cell;
      uniforms.fineness.value = 1 - (decades - Math.floor(decades));
      uniforms.axes.value = normal.z > 0.999 ? 1 : 0;
      uniforms.middle.value.copy(middle);
      uniforms.phase.value.set(middle.x % 100, middle.y % 100);
      uniforms.color.value.set(0x444a56).multiplyScalar(0.7 + 0.3 * Math.abs(normal.z));
      mesh.material.depthWrite = !(lacksFloor && index === 0);
      if (!mesh.material.depthWrite) mesh.add(this.depth);
      this.group.add(mesh);
    }
  }
}
