// The materials of meshes: three.js's own, taught to read poses and tints from tables.
import {
  ClampToEdgeWrapping,
  Color,
  DoubleSide,
  type Material,
  MeshBasicMaterial,
  MeshDepthMaterial,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
} from "three";
import { poseShader, tintShader } from "./poses";
import type { Blocks, MaterialData, ModelData, Style, TextureData } from "./scene";
import { type Uniforms, faintColor, faintOpacity, light, splice } from "./shading";

export interface Notices {
  redraw(): void;
  /** Of something that cannot be shown. */
  report(message: string): void;
}

const plain: MaterialData = {
  alpha: 1,
  alpha_mode: "opaque",
  alpha_cutoff: 0.5,
  metallic: 0,
  roughness: 0.5,
  emission: [0, 0, 0],
  unlit: false,
  textures: {},
  uv_sets: [],
};

const paintShader = `
${poseShader} ${tintShader}
attribute vec4 paint;
varying vec4 vPaint;
flat varying vec4 vTint;
void readPaint() {
  vec4 tint = rowOf(tints, int(item));
  vTint = vec4(fromSrgb(tint.rgb), step(0.5, tint.a));
  vPaint = vec4(fromSrgb(paint.rgb), paint.a * opacityOf(tint));
}
`;

/** Teaches a material to pose its vertices. `color` and `alpha` are code, before and in place of its alpha test. */
function extend(material: Material, uniforms: Uniforms, color: string, alpha: string): void {
  material.side = DoubleSide;
  material.customProgramCacheKey = () => color + alpha;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    let source = splice(shader.vertexShader, "common", `$&${paintShader}`);
    source = splice(source, "beginnormal_vertex", "vec3 objectNormal = posedNormal(normal);");
    shader.vertexShader = splice(source, "begin_vertex", "vec3 transformed = posed(position); readPaint();");
    const declarations = `$&
      uniform bool recolored, hasColor;
      uniform float cutoff, ownAlpha;
      varying vec4 vPaint;
      flat varying vec4 vTint;`;
    source = splice(splice(shader.fragmentShader, "common", declarations), "color_fragment", color);
    shader.fragmentShader = splice(source, "alphatest_fragment", alpha);
    if (material instanceof MeshStandardMaterial) light(shader);
  };
}

const colorCode = `
  diffuseColor.rgb *= vPaint.rgb * (hasColor && vTint.a == 0.0 ? vec3(1.0) : vTint.rgb);
  if (recolored && vTint.a == 1.0) diffuseColor.rgb = vTint.rgb;`;

/** A field's context is gray, so that all color is the field's. */
const faintCode = `diffuseColor.rgb = ${faintColor};`;

const alphaCodes = {
  opaque: "diffuseColor.a = vPaint.a;",
  mask: "diffuseColor.a = vPaint.a * saturate(0.5 + (diffuseColor.a - cutoff) / max(fwidth(diffuseColor.a), 1e-5));",
  blend: "diffuseColor.a *= vPaint.a;",
};

async function decodeImage(bytes: ArrayBuffer): Promise<Texture> {
  return new Texture(
    await createImageBitmap(new Blob([bytes]), {
      imageOrientation: "flipY",
      premultiplyAlpha: "none",
      colorSpaceConversion: "none",
    }),
  );
}

const wraps = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

/** The copy shares the image on the GPU. */
function placed(image: Texture, data: TextureData, isColor: boolean): Texture {
  const texture = image.clone();
  const [u, v, rotation, offsetU, offsetV] = data.placement;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  texture.matrix.set(cos * u, -sin * v, offsetU, sin * u, cos * v, offsetV, 0, 0, 1);
  texture.matrixAutoUpdate = texture.flipY = false;
  [texture.wrapS, texture.wrapT] = data.wrap.map((wrap) => wraps[wrap]);
  texture.channel = data.channel;
  texture.anisotropy = 8;
  if (data.nearest) texture.magFilter = NearestFilter;
  if (isColor) texture.colorSpace = SRGBColorSpace;
  return texture;
}

const textureProperties = {
  color: ["map"],
  metallic_roughness: ["metalnessMap", "roughnessMap"],
  normal: ["normalMap"],
  occlusion: ["aoMap"],
  emission: ["emissiveMap"],
};

/** How one material of a model is drawn. */
export class Finish {
  readonly material: MeshStandardMaterial | MeshBasicMaterial;
  readonly shadow: MeshDepthMaterial;
  /** For a material that blends: the depth of its solid parts, which then hide what they should. */
  readonly core?: MeshDepthMaterial;
  private readonly textures: Texture[] = [];
  private isDisposed = false;

  constructor(
    private readonly data: MaterialData = plain,
    model: Pick<ModelData, "colored" | "translucent">,
    shared: Uniforms,
    style: Style,
  ) {
    const isFaint = style === "faint";
    const mode = isFaint || (model.translucent && data.alpha_mode === "opaque") ? "blend" : data.alpha_mode;
    const ownAlpha = data.alpha_mode === "opaque" ? 1 : data.alpha;
    const uniforms = (cutoff: number) => ({
      ...shared,
      hasColor: { value: model.colored || data.color !== undefined },
      ownAlpha: { value: ownAlpha },
      cutoff: { value: cutoff },
    });
    this.material = data.unlit
      ? new MeshBasicMaterial()
      : new MeshStandardMaterial({
          metalness: data.metallic,
          roughness: data.roughness,
          emissive: new Color(...data.emission),
          aoMapIntensity: data.textures.occlusion?.strength ?? 1,
        });
    if ("normalScale" in this.material)
      this.material.normalScale.setScalar(data.textures.normal?.strength ?? 1);
    if (data.color) this.material.color.fromArray(data.color);
    this.material.opacity = ownAlpha * (isFaint ? faintOpacity : 1);
    this.material.transparent = mode === "blend";
    // Coverage needs no sorting, so it serves for the opacity of single bodies among solid ones.
    this.material.depthWrite = this.material.alphaToCoverage = mode !== "blend";
    extend(this.material, uniforms(data.alpha_cutoff), isFaint ? faintCode : colorCode, alphaCodes[mode]);

    const depthWhereAbove = (cutoff: number) => {
      const material = new MeshDepthMaterial({ colorWrite: false });
      const alpha = mode === "opaque" ? "vPaint.a" : "diffuseColor.a * ownAlpha * vPaint.a";
      extend(material, uniforms(cutoff), "", `if (${alpha} < cutoff) discard;`);
      return material;
    };
    this.shadow = depthWhereAbove(mode === "mask" ? data.alpha_cutoff : 0.5);
    if (mode !== "blend" || isFaint) return;
    this.core = depthWhereAbove(0.97);
    this.core.setValues({ polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  }

  /** They appear as they are decoded. */
  loadTextures(blocks: Blocks, notices: Notices): void {
    for (const [slot, data] of Object.entries(this.data.textures)) {
      const show = (image: Texture) => {
        if (this.isDisposed) return;
        const texture = placed(image, data, slot === "color" || slot === "emission");
        this.textures.push(texture);
        for (const material of this.core ? [this.material, this.core] : [this.material]) {
          for (const property of textureProperties[slot as keyof typeof textureProperties]) {
            if (property in material) Object.assign(material, { [property]: texture });
          }
          material.needsUpdate = true;
        }
        this.shadow.needsUpdate = true;
        notices.redraw();
      };
      blocks
        .get(data.image)
        .derived(decodeImage)
        .then(show, () => notices.report(`The texture '${data.name}' is damaged, and is left out.`));
    }
  }

  dispose(): void {
    this.isDisposed = true;
    for (const each of [this.material, this.shadow, this.core, ...this.textures]) each?.dispose();
  }
}
