// What tools/view/scene writes. Arrays come as planes: all X, then all Y, then all Z.

/** Names a block by its contents. */
export type Key = string;
export type Triple = [number, number, number];

export interface Pick {
  component: string;
  domain: string;
  index: number;
}

export interface Look {
  color_by?: string;
  range?: [number, number];
  refit?: number;
  contacts?: boolean;
  shapes?: boolean;
  on_elements?: boolean;
  axis?: "x" | "y" | "z";
  offset?: number;
  reach?: number;
  // The server ignores these.
  edges?: boolean;
  constraints?: boolean;
  xray?: boolean;
}

export interface TextureData {
  image: Key;
  name: string;
  /** An index into the material's `uv_sets`. */
  channel: number;
  wrap: ("repeat" | "clamp" | "mirror")[];
  nearest: boolean;
  placement: [scaleU: number, scaleV: number, rotation: number, offsetU: number, offsetV: number];
  strength: number;
}

export interface MaterialData {
  /** Absent where the material leaves the color to the palette. */
  color?: Triple;
  alpha: number;
  alpha_mode: "opaque" | "mask" | "blend";
  alpha_cutoff: number;
  metallic: number;
  roughness: number;
  emission: Triple;
  unlit: boolean;
  textures: Partial<
    Record<"color" | "metallic_roughness" | "normal" | "occlusion" | "emission", TextureData>
  >;
  uv_sets: number[];
}

export interface OutlineData {
  position: Key;
  point1: Key;
  point2: Key;
}

export interface ModelData extends OutlineData {
  /** Each has three corners for each triangle. A fracture opened those `inside`. Without parts, nothing below is there. */
  parts: { triangles: Key; material?: Key; inside?: boolean }[];
  corner_count: Key;
  corner_point: Key;
  normal: Key;
  color?: Key;
  colored: boolean;
  translucent: boolean;
  uv?: Record<number, Key>;
}

/** A list of models, and for each point its index in the list or -1. */
export interface Placements {
  models: Key;
  choice: Key;
}

export interface LinesData {
  point1: Key;
  point2: Key;
  color?: Key;
  /** The indices of those that show. */
  only?: Key;
  /** Whether they show through what hides them. */
  through?: boolean;
  enabled?: Key;
  anchor1?: Key;
  anchor2?: Key;
}

export type Style = "faint" | "guide" | undefined;

export interface LayerData {
  name: string;
  style: Style;
  component: string;
  count: number;
  position: Key;
  rotation?: Key;
  scale?: Key;
  /** A word for each point, or for all: sRGB, seven bits of opacity, and whether the color is its own. */
  tints?: Key;
  tint?: number;
  surface?: Placements & { tint: number };
  solids?: Placements | null;
  triggers?: Placements | null;
  shapes?: Placements | null;
  balls?: { radius: number; radii?: Key };
  edges?: LinesData;
  constraints?: LinesData;
  /** For each domain that is drawn, the elements of `component` that it stands for. */
  origins: Record<string, { domain: string; index?: Key } | null | undefined>;
}

export interface LegendData {
  name: string;
  found: boolean;
  range?: [number, number];
  ramp?: string[];
  categories?: { label: string; color: string }[];
}

export interface FieldData {
  arrows: boolean;
  /** Whether it can be shown both in space and on the geometry. */
  has_choice: boolean;
  /** Absent where it is shown on the geometry. */
  region?: RegionData;
}

export interface RegionData {
  low: Triple;
  high: Triple;
  axis?: number;
  at?: number;
  counts?: Triple;
  color?: Key;
}

export interface SceneData {
  layers: LayerData[];
  planes: { origin: Triple; normal: Triple }[];
  subject?: { low: Triple; high: Triple; bottom: number; forward: Triple };
  attributes: string[];
  /** Whether tints take the place of the meshes' own colors. */
  recolored: boolean;
  legend: LegendData | null;
  field?: FieldData;
  contacts?: { position: Key; normal: Key; begins: Key };
  notes: string[];
}

export interface Message {
  scene: Key;
  drop: Key[];
  blocks: Map<Key, Block>;
}

export class Block {
  private results?: Map<unknown, unknown>;

  constructor(readonly bytes: ArrayBuffer) {}

  /** What `make` gives for this block, computed once. */
  derived<T>(make: (bytes: ArrayBuffer) => T): T {
    this.results ??= new Map();
    if (!this.results.has(make)) this.results.set(make, make(this.bytes));
    return this.results.get(make) as T;
  }
}

const decoder = new TextDecoder();
const parseJson = (bytes: ArrayBuffer) => JSON.parse(decoder.decode(bytes));

export function readMessage(bytes: ArrayBuffer): Message {
  let offset = 4 + new DataView(bytes).getUint32(0, true);
  const header = parseJson(bytes.slice(4, offset));
  const blocks = new Map<Key, Block>();
  for (const [key, size] of header.blocks as [Key, number][]) {
    // A copy, so that one block which lasts does not keep its whole message.
    blocks.set(key, new Block(bytes.slice(offset, offset + size)));
    offset += Math.ceil(size / 4) * 4;
  }
  return { ...header, blocks };
}

export class Blocks {
  constructor(private readonly find: (key: Key) => Block | undefined) {}

  get(key: Key): Block {
    const block = this.find(key);
    if (!block) throw new Error("a part of the scene is missing");
    return block;
  }
  json<T>(key: Key): T {
    return this.get(key).derived(parseJson);
  }
  ints(key: Key): Int32Array {
    return new Int32Array(this.get(key).bytes);
  }
  floats(key: Key): Float32Array {
    return new Float32Array(this.get(key).bytes);
  }
}

/** One vector of an array of planes. */
export function tripleAt(planes: Float32Array, index: number): Triple {
  const count = planes.length / 3;
  return [planes[index], planes[count + index], planes[2 * count + index]];
}
