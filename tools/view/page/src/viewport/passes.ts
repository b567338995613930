// Draws the scene, darkens its crevices and outlines what is picked. It also finds what lies under the pointer.
import {
  DepthTexture,
  NoBlending,
  type PerspectiveCamera,
  SRGBColorSpace,
  type Scene,
  ShaderMaterial,
  Vector2,
  Vector4,
  WebGLRenderTarget,
  WebGLRenderer,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import { background } from "./ground";
import type { Pickable, ViewUniforms } from "./shading";

const common = `
uniform sampler2D color, depth, shade, mask;
uniform vec4 lens;
uniform vec2 texel;
uniform float reach, darkness, outlines;
varying vec2 vUv;
// The lens holds the tangents of half the view, and the near and the far distance.
vec3 placeAt(vec2 uv) {
  vec2 size = vec2(textureSize(depth, 0));
  uv = (floor(uv * size) + 0.5) / size;
  float ahead = lens.z * lens.w / mix(lens.w, lens.z, textureLod(depth, uv, 0.0).r);
  return vec3((2.0 * uv - 1.0) * lens.xy, -1.0) * ahead;
}`;

// Each of 4 by 4 neighboring pixels looks in other directions, and the blur averages exactly those.
const occlusion = `
void main() {
  vec3 here = placeAt(vUv);
  vec3 sides[2];
  for (int axis = 0; axis < 2; axis++) {
    vec2 offset = axis == 0 ? vec2(texel.x, 0.0) : vec2(0.0, texel.y);
    vec3 ahead = placeAt(vUv + offset) - here, behind = here - placeAt(vUv - offset);
    sides[axis] = normalize(abs(ahead.z) < abs(behind.z) ? ahead : behind);
  }
  vec3 facing = normalize(cross(sides[0], sides[1]));
  ivec2 cell = ivec2(gl_FragCoord.xy) % 4;
  float slot = float((4 * cell.y + cell.x) * 7 % 16), hidden = 0.0;
  float radius = -reach * here.z;
  for (int i = 0; i < 10; i++) {
    float angle = 2.4 * float(i) + 0.3927 * slot, part = (float(i) + 0.6 + slot / 16.0) / 10.6;
    vec2 uv = vUv + vec2(cos(angle), sin(angle)) * part * sqrt(part) * reach / (2.0 * lens.xy);
    vec3 way = placeAt(uv) - here;
    float far = max(length(way), 1e-3 * radius);
    if (uv == clamp(uv, 0.0, 1.0))
      hidden += max(0.0, dot(way, facing) / far - 0.12) * (1.0 - smoothstep(radius, 2.5 * radius, far));
  }
  gl_FragColor = vec4(vec3(1.0 - 0.2 * hidden), 1.0);
}`;

const blur = `
void main() {
  float here = placeAt(vUv).z;
  vec2 sum = vec2(0.0);
  for (int i = 0; i < 16; i++) {
    vec2 uv = vUv + vec2(i % 4 - 2, i / 4 - 2) * texel;
    float weight = max(1e-4, 1.0 - abs(placeAt(uv).z / here - 1.0) / reach);
    sum += vec2(textureLod(shade, uv, 0.0).r, 1.0) * weight;
  }
  gl_FragColor = vec4(vec3(sum.x / sum.y), 1.0);
}`;

const composite = `
float isPicked(vec2 uv) { return min(1.0, 255.0 * textureLod(mask, uv, 0.0).a); }
void main() {
  vec3 result = texture(color, vUv).rgb * mix(1.0, texture(shade, vUv).r, darkness);
  if (outlines > 0.0) {
    float inside = isPicked(vUv), around = 0.0;
    for (int i = 0; i < 8; i++)
      around += isPicked(vUv + 1.1 * texel * vec2(cos(0.7854 * float(i)), sin(0.7854 * float(i))));
    result = mix(result, vec3(1.0, 0.9, 0.7), 0.14 * inside);
    result = mix(result, vec3(1.0), min(1.0, around) * (1.0 - inside));
  }
  gl_FragColor = vec4(result, 1.0);
  #include <colorspace_fragment>
}`;

/** Some elements of some things. */
export interface Selection {
  things: Pickable[];
  first: number;
  last: number;
}

/** In pixels: how far from the pointer a thin or small thing may be. */
const pickReach = 4;

export class Passes {
  private readonly renderer: WebGLRenderer;
  private readonly color = new WebGLRenderTarget(1, 1, {
    samples: 4,
    colorSpace: SRGBColorSpace,
    depthTexture: new DepthTexture(1, 1),
  });
  private readonly shades = [0, 1].map(() => new WebGLRenderTarget(1, 1, { depthBuffer: false }));
  private readonly mask = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly ids = new WebGLRenderTarget(2 * pickReach + 1, 2 * pickReach + 1);
  private readonly size = new Vector2();
  private readonly uniforms = {
    color: { value: this.color.texture },
    depth: { value: this.color.depthTexture },
    shade: { value: this.shades[0].texture },
    mask: { value: this.mask.texture },
    lens: { value: new Vector4() },
    texel: { value: new Vector2() },
    reach: { value: 0 },
    darkness: { value: 0 },
    outlines: { value: 0 },
  };
  private readonly quads = [occlusion, blur, composite].map(
    (main) =>
      new FullScreenQuad(
        new ShaderMaterial({
          uniforms: this.uniforms,
          blending: NoBlending,
          depthTest: false,
          vertexShader:
            "varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position.xy, 0.0, 1.0); }",
          fragmentShader: common + main,
        }),
      ),
  );

  constructor(
    context: WebGL2RenderingContext,
    private readonly view: ViewUniforms,
  ) {
    this.renderer = new WebGLRenderer({ canvas: context.canvas, context });
    this.renderer.shadowMap.enabled = true;
    this.renderer.autoClear = false;
  }

  /** The size is in CSS pixels. */
  private resize(width: number, height: number): void {
    const ratio = Math.min(devicePixelRatio, 2);
    if (this.size.x === width && this.size.y === height && this.renderer.getPixelRatio() === ratio) return;
    this.size.set(width, height);
    this.renderer.setDrawingBufferSize(width, height, ratio);
    for (const target of [this.color, this.mask])
      target.setSize(Math.floor(width * ratio), Math.floor(height * ratio));
    for (const target of this.shades) target.setSize(Math.ceil(width / 2), Math.ceil(height / 2));
    this.uniforms.texel.value.set(1 / this.shades[0].width, 1 / this.shades[0].height);
  }

  draw(
    scene: Scene,
    camera: PerspectiveCamera,
    size: Vector2,
    picked: Selection | null,
    occludes: boolean,
  ): void {
    const { renderer, uniforms } = this;
    this.resize(size.x, size.y);
    renderer.setRenderTarget(this.color);
    renderer.setClearColor(background);
    renderer.clear();
    renderer.render(scene, camera);
    if (picked) this.drawIds(this.mask, camera, picked);

    const slope = Math.tan((camera.fov * Math.PI) / 360);
    uniforms.lens.value.set(slope * camera.aspect, slope, camera.near, camera.far);
    uniforms.reach.value = 0.11 * slope;
    uniforms.darkness.value = occludes ? 0.85 : 0;
    uniforms.outlines.value = picked ? 1 : 0;
    const [raw, smooth] = this.shades;
    for (const [pass, target] of [raw, smooth, null].entries()) {
      if (target && !occludes) continue;
      uniforms.shade.value = (target === smooth ? raw : smooth).texture;
      renderer.setRenderTarget(target);
      this.quads[pass].render(renderer);
    }
  }

  private drawIds(
    target: WebGLRenderTarget,
    camera: PerspectiveCamera,
    { things, first, last }: Selection,
  ): ShaderMaterial[] {
    this.renderer.setRenderTarget(target);
    this.renderer.setClearColor(0, 0);
    this.renderer.clear();
    this.view.only.value.set(first, last);
    const materials = [...new Set(things.map(({ ids }) => ids))];
    for (const { object, ids } of things) {
      this.view.thing.value = 1 + materials.indexOf(ids);
      ids.uniformsNeedUpdate = true;
      const copy = object.clone(false);
      copy.material = ids;
      this.renderer.render(copy, camera);
    }
    return materials;
  }

  /** What is drawn at a pixel, or else nearest to it. */
  pick(
    things: Pickable[],
    camera: PerspectiveCamera,
    x: number,
    y: number,
  ): { thing: Pickable; element: number } | null {
    const side = this.ids.width;
    camera.setViewOffset(
      this.size.x,
      this.size.y,
      Math.floor(x) - pickReach,
      Math.floor(y) - pickReach,
      side,
      side,
    );
    const materials = this.drawIds(this.ids, camera, { things, first: 0, last: 2 ** 24 });
    camera.clearViewOffset();
    const words = new Uint32Array(side * side);
    this.renderer.readRenderTargetPixels(this.ids, 0, 0, side, side, new Uint8Array(words.buffer));
    const away = (i: number) => Math.hypot((i % side) - pickReach, Math.floor(i / side) - pickReach);
    const [nearest] = [...words.keys()].filter((i) => words[i] !== 0).sort((a, b) => away(a) - away(b));
    if (nearest === undefined) return null;
    const material = materials[(words[nearest] >>> 24) - 1];
    return { thing: things.find(({ ids }) => ids === material)!, element: words[nearest] & 0xffffff };
  }
}
