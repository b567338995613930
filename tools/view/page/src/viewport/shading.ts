// What the shaders of all things share.
import {
  BufferGeometry,
  DoubleSide,
  type IUniform,
  type LineSegments,
  Matrix4,
  type Mesh,
  NoBlending,
  ShaderMaterial,
  Sphere,
  Vector2,
  type WebGLProgramParametersWithUniforms,
} from "three";

export type Uniforms = Record<string, IUniform>;

/** The uniforms that belong to the whole view. */
export function viewUniforms() {
  return {
    /** The size of a pixel, one unit ahead of the camera. */
    pixel: { value: 0 },
    viewToShadow: { value: new Matrix4() },
    shadowTexel: { value: 0 },
    recolored: { value: false },
    /** While ids are drawn: the number of the thing, and the first and the last of its elements to draw. */
    thing: { value: 0 },
    only: { value: new Vector2() },
  };
}
export type ViewUniforms = ReturnType<typeof viewUniforms>;

/** How a field's context shows. */
export const faintColor = "vec3(0.5, 0.53, 0.6)";
export const faintOpacity = 0.22;

/** After three.js's own shadow declarations. Its filter is grainy when it is as wide as this one. */
export const sunShader = `
uniform mat4 viewToShadow;
uniform float shadowTexel;
float sunlight(vec3 place, vec3 facing) {
#if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
  vec3 at = (viewToShadow * vec4(place + facing * (3.0 * shadowTexel), 1.0)).xyz;
  float inside = 1.0 - smoothstep(0.42, 0.5, max(abs(at.x - 0.5), abs(at.y - 0.5)));
  if (inside <= 0.0 || at.z > 1.0) return 1.0;
  vec2 reach = 3.0 / directionalLightShadows[0].shadowMapSize;
  float lit = 0.0;
  for (int i = 0; i < 12; i++) {
    vec2 offset = sqrt((float(i) + 0.5) / 12.0) * vec2(cos(float(i) * 2.4), sin(float(i) * 2.4));
    lit += textureLod(directionalShadowMap[0], vec3(at.xy + offset * reach, at.z), 0.0);
  }
  return mix(1.0, lit / 12.0, inside);
#else
  return 1.0;
#endif
}
`;

/** Puts code in place of a chunk of three.js's shader. `$&` stands for the chunk. */
export function splice(source: string, chunk: string, code: string): string {
  return source.replace(`#include <${chunk}>`, code);
}

/** Gives a standard material our shadows and tone mapping, which three.js leaves out for a render target. */
export function light(shader: WebGLProgramParametersWithUniforms): void {
  const declarations = `$&
    #include <tonemapping_pars_fragment>
    ${sunShader}
    #define getShadow(map, size, intensity, bias, radius, place) sunlight(geometryPosition, nonPerturbedNormal)`;
  shader.fragmentShader = splice(
    splice(shader.fragmentShader, "shadowmap_pars_fragment", declarations),
    "tonemapping_fragment",
    "gl_FragColor.rgb = NeutralToneMapping(gl_FragColor.rgb);",
  );
}

/** Something that can be clicked. */
export interface Pickable {
  object: Mesh | LineSegments;
  ids: ShaderMaterial;
  domain: string;
}

/** Draws elements' numbers in place of colors. `vertex` defines `int place()`, which sets gl_Position and gives
 * the element. `fragment` defines `void cut()`, which may discard. */
export function idMaterial(uniforms: Uniforms, vertex: string, fragment = "void cut() {}"): ShaderMaterial {
  return new ShaderMaterial({
    uniforms,
    side: DoubleSide,
    blending: NoBlending,
    vertexShader: `${vertex}
      uniform vec2 only;
      flat varying int vElement;
      void main() {
        vElement = place();
        if (float(vElement) < only.x || float(vElement) > only.y) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
      }`,
    fragmentShader: `${fragment}
      uniform float thing;
      flat varying int vElement;
      void main() {
        cut();
        gl_FragColor = vec4(vElement & 255, vElement >> 8 & 255, vElement >> 16, thing) / 255.0;
      }`,
  });
}

/** Shaders place the vertices, so three.js must not go by their bounds. */
export function unbounded<T extends BufferGeometry>(geometry: T): T {
  geometry.boundingSphere = new Sphere(undefined, Infinity);
  return geometry;
}

/** For a shader that makes its vertices from gl_VertexID. Its draw range says how many. */
export function emptyGeometry(): BufferGeometry {
  const geometry = unbounded(new BufferGeometry());
  geometry.setDrawRange(0, 0);
  return geometry;
}
