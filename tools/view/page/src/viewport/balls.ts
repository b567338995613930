// A ball is one triangle that faces the camera, in which each pixel's ray meets the sphere.
import { DoubleSide, Mesh, MeshStandardMaterial, ShaderMaterial } from "three";
import { tintShader } from "./poses";
import type { Style } from "./scene";
import {
  type Pickable,
  type Uniforms,
  emptyGeometry,
  faintColor,
  faintOpacity,
  idMaterial,
  light,
  splice,
} from "./shading";
import { tableShader } from "./table";

/** Beyond this many, balls lie at the depth of their centers. A depth for each pixel would have the GPU shade
 * the hidden ones too. */
const mostWithDepth = 40000;

const vertexShader = `
${tableShader}
uniform sampler2D places;
uniform float pixel;
varying vec3 vCorner;
varying vec2 vDisc;
flat varying vec4 vBall;
int place() {
  int ball = gl_VertexID / 3, corner = gl_VertexID % 3;
  vec4 row = rowOf(places, ball);
  vec3 center = (viewMatrix * vec4(row.xyz, 1.0)).xyz;
  bool isSun = projectionMatrix[3][3] == 1.0;
  float radius = isSun ? row.w : max(row.w, -0.9 * pixel * center.z);
  // The outline of a near ball is wider than its equator.
  float narrowing = isSun ? 1.0 : 1.0 - radius * radius / dot(center, center);
  vec3 ahead = isSun ? vec3(0.0, 0.0, -1.0) : normalize(center);
  vec3 right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0)));
  vDisc = corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? -1.7321 : 1.7321, -1.0);
  vCorner = center + (right * vDisc.x + cross(right, ahead) * vDisc.y) * radius * inversesqrt(narrowing);
  vBall = vec4(center, radius);
  gl_Position = row.w >= 0.0 && narrowing > 0.0 ? projectionMatrix * vec4(vCorner, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
  return ball;
}
`;

const fragmentShader = `
uniform mat4 projectionMatrix;
varying vec3 vCorner;
varying vec2 vDisc;
flat varying vec4 vBall;
vec3 ballNormal, ballPoint;
void cut() {
  if (dot(vDisc, vDisc) > 1.0) discard;
  vec3 ray = normalize(vCorner), aside = (vCorner - vBall.xyz) / vBall.w;
  aside -= ray * dot(aside, ray);
  ballNormal = normalize(aside - ray * sqrt(max(0.0, 1.0 - dot(aside, aside))));
  ballPoint = vBall.xyz + ballNormal * vBall.w;
#ifdef HAS_DEPTH
  vec4 clip = projectionMatrix * vec4(ballPoint, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
#endif
}
`;

function ballMaterial(uniforms: Uniforms, isFaint: boolean): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ roughness: 0.42, side: DoubleSide, forceSinglePass: true });
  material.setValues(
    isFaint ? { transparent: true, opacity: faintOpacity, depthWrite: false } : { alphaToCoverage: true },
  );
  material.customProgramCacheKey = () => `ball ${isFaint}`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = `${vertexShader} ${tintShader}
      uniform sampler2D tints;
      flat varying vec4 vPaint;
      void main() {
        vec4 tint = rowOf(tints, place());
        vPaint = vec4(fromSrgb(tint.rgb), opacityOf(tint));
      }`;
    light(shader);
    let source = shader.fragmentShader.replace("varying vec3 vViewPosition;", "");
    source = splice(source, "normal_pars_fragment", `${fragmentShader}\nflat varying vec4 vPaint;`);
    source = splice(
      source,
      "color_fragment",
      `cut(); diffuseColor *= ${isFaint ? `vec4(${faintColor}, 1.0)` : "vPaint"}; vec3 vViewPosition = -ballPoint;`,
    );
    shader.fragmentShader = splice(
      source,
      "normal_fragment_begin",
      "vec3 normal = ballNormal, nonPerturbedNormal = ballNormal;",
    );
  };
  return material;
}

export class Balls implements Pickable {
  readonly domain = "point";
  readonly object;
  readonly ids;

  /** The uniforms are those of the view and of the poses. */
  constructor(uniforms: Uniforms, style: Style) {
    this.object = new Mesh(emptyGeometry(), ballMaterial(uniforms, style === "faint"));
    this.object.castShadow = this.object.receiveShadow = !style;
    this.object.customDepthMaterial = new ShaderMaterial({
      uniforms,
      vertexShader: `${vertexShader} void main() { place(); }`,
      fragmentShader: `varying vec2 vDisc;
        void main() {
          if (dot(vDisc, vDisc) > 1.0) discard;
          gl_FragColor = vec4(1.0);
        }`,
    });
    this.ids = idMaterial(uniforms, vertexShader, `#define HAS_DEPTH\n${fragmentShader}`);
  }

  update(count: number): void {
    const { geometry, material } = this.object;
    geometry.setDrawRange(0, 3 * count);
    this.object.visible = count > 0;
    const hasDepth = count <= mostWithDepth;
    if (hasDepth === "HAS_DEPTH" in material.defines!) return;
    material.defines = hasDepth ? { STANDARD: "", HAS_DEPTH: "" } : { STANDARD: "" };
    material.needsUpdate = true;
  }
}
