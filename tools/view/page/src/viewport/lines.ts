// Lines of a width in pixels, which WebGL's own lines lack.
import { DoubleSide, GreaterDepth, Mesh, ShaderMaterial, type Vector3 } from "three";
import { type Pickable, type Uniforms, emptyGeometry, idMaterial } from "./shading";
import { Table, tableShader } from "./table";

const vertexShader = `
${tableShader}
uniform sampler2D ends, colors;
uniform float pixel, width;
varying vec2 vAcross;
flat varying vec3 vColor;
int place() {
  int line = gl_VertexID / 6, corner = gl_VertexID % 6;
  vec4 first = rowOf(ends, 2 * line);
  vec3 a = (viewMatrix * vec4(first.xyz, 1.0)).xyz;
  vec3 b = (viewMatrix * vec4(rowOf(ends, 2 * line + 1).xyz, 1.0)).xyz;
  bool isEnd = corner == 1 || corner == 4 || corner == 5, isDot = a == b;
  vec3 at = isEnd ? b : a;
  vAcross = vec2(corner == 2 || corner == 3 || corner == 5 ? 1.0 : -1.0, isDot ? (isEnd ? 1.0 : -1.0) : 0.0);
  vec3 aside = isDot ? vec3(2.0 * vAcross, 0.0) : normalize(cross(normalize(b - a), at)) * vAcross.x;
  // A little nearer than the surface that it lies on.
  at = (at - aside * (0.5 * width * pixel * at.z)) * (1.0 - 3.0 * pixel);
  vColor = fromSrgb(rowOf(colors, line).rgb);
  gl_Position = projectionMatrix * vec4(at, 1.0);
  return int(first.w);
}
`;

/** A CSS color's 0xRRGGBB as a table's word. */
export function colorWord(rgb: number): number {
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);
}

export type AddLine = (from: Vector3, to: Vector3, color: number, element?: number) => void;

/** A line without length is a dot, twice as wide. */
export class Lines implements Pickable {
  readonly domain = "edge";
  readonly object;
  readonly ids;
  /** Shows them where they lie behind something. */
  readonly hidden;
  private readonly tables = { ends: new Table(), colors: new Table() };

  constructor(view: Uniforms, { width = 1.5, opacity = 1, hiddenOpacity = 0.5 }) {
    const uniforms = { ...view, ...this.tables, width: { value: width } };
    const material = (alpha: number) =>
      new ShaderMaterial({
        uniforms: { ...uniforms, alpha: { value: alpha } },
        side: DoubleSide,
        transparent: alpha < 1,
        depthWrite: alpha === 1,
        vertexShader: `${vertexShader} void main() { place(); }`,
        fragmentShader: `uniform float alpha;
          varying vec2 vAcross;
          flat varying vec3 vColor;
          void main() {
            if (vAcross.y != 0.0 && dot(vAcross, vAcross) > 1.0) discard;
            gl_FragColor = vec4(vColor, alpha);
          }`,
      });
    this.object = new Mesh(emptyGeometry(), material(opacity));
    this.hidden = new Mesh(this.object.geometry, material(hiddenOpacity));
    this.hidden.material.depthFunc = GreaterDepth;
    this.object.visible = this.hidden.visible = false;
    this.object.add(this.hidden);
    this.ids = idMaterial({ ...uniforms, width: { value: 3 } }, vertexShader);
  }

  /** `write` adds at most `most` lines. */
  update(most: number, write: (add: AddLine) => void = () => {}): void {
    const [ends, colors] = [this.tables.ends.floats(2 * most), this.tables.colors.words(most)];
    let count = 0;
    write((from, to, color, element = 0) => {
      if (!Number.isFinite(from.x + from.y + from.z + to.x + to.y + to.z)) return;
      from.toArray(ends, 8 * count);
      to.toArray(ends, 8 * count + 4);
      ends[8 * count + 3] = element;
      colors[count++] = color;
    });
    this.object.geometry.setDrawRange(0, 6 * count);
    this.object.visible = count > 0;
  }
}
