// Turns models into three.js geometry. A model that many points show is instanced, and all others that share
// a material are merged, so the number of draw calls stays small either way.
import { BufferAttribute, BufferGeometry, InstancedBufferAttribute, InstancedBufferGeometry } from "three";
import type { Blocks, Key, MaterialData, ModelData, OutlineData, Placements } from "./scene";
import { unbounded } from "./shading";

/** Some vertices of a model, and the triangles or lines among them. */
export interface Piece {
  /** Pieces of one kind can be drawn together. */
  kind: string;
  vertexCount: number;
  indices: ArrayLike<number>;
  /** Fills in the vertices' attributes. */
  write(attribute: GetAttribute): void;
}

type Numbers = Float32Array | Int16Array | Uint8Array;
/** The piece's own stretch of an attribute, which is made when it is first asked for. */
type GetAttribute = <T extends Numbers>(name: string, size: number, Type: new (length: number) => T) => T;

/** The corners that some triangles use, and the triangles in terms of those. */
function compact(bytes: ArrayBuffer) {
  const indices = new Int32Array(bytes.slice(0));
  const last = indices.reduce((a, b) => Math.max(a, b), 0);
  const first = indices.reduce((a, b) => Math.min(a, b), last);
  const [numbers, corners] = [new Int32Array(last - first + 1), new Int32Array(indices.length)];
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const corner = indices[i];
    if (numbers[corner - first] === 0) {
      corners[count++] = corner;
      numbers[corner - first] = count;
    }
    indices[i] = numbers[corner - first] - 1;
  }
  return { corners: corners.slice(0, count), indices };
}

function facesOfCorners(bytes: ArrayBuffer): Int32Array {
  const counts = new Int32Array(bytes);
  const faces = new Int32Array(counts.reduce((a, b) => a + b, 0));
  let corner = 0;
  counts.forEach((count, face) => faces.fill(face, corner, (corner += count)));
  return faces;
}

function interleave(out: Float32Array, size: number, planes: Float32Array, sourceOf: (i: number) => number) {
  const stride = planes.length / 3;
  for (let i = 0; i * size < out.length; i++) {
    const source = sourceOf(i);
    for (let axis = 0; axis < size; axis++) out[i * size + axis] = planes[axis * stride + source];
  }
}

export interface SolidPiece extends Piece {
  model: ModelData;
  material?: Key;
  inside: boolean;
}

/** One for each part. With `hasFaces`, each vertex also names its face. */
export function solidPieces(model: ModelData, blocks: Blocks, hasFaces: boolean): SolidPiece[] {
  return model.parts.map(({ triangles, material, inside = false }) => {
    const { corners, indices } = blocks.get(triangles).derived(compact);
    const write = (attribute: GetAttribute) => {
      const [points, packed] = [blocks.ints(model.corner_point), blocks.ints(model.normal)];
      const positions = attribute("position", 3, Float32Array);
      interleave(positions, 3, blocks.floats(model.position), (i) => points[corners[i]]);
      const normals = attribute("normal", 4, Int16Array);
      const paint = attribute("paint", 4, Uint8Array);
      const words = new Int32Array(paint.buffer, paint.byteOffset, corners.length);
      const colors = model.color ? blocks.ints(model.color) : null;
      for (let i = 0; i < corners.length; i++) {
        for (let axis = 0; axis < 3; axis++) normals[4 * i + axis] = (packed[corners[i]] >> (10 * axis)) << 6;
        words[i] = colors ? colors[corners[i]] : -1;
      }
      for (const [channel, set] of material ? blocks.json<MaterialData>(material).uv_sets.entries() : []) {
        const uvs = attribute(`uv${channel || ""}`, 2, Float32Array);
        interleave(uvs, 2, blocks.floats(model.uv![set]), (i) => corners[i]);
      }
      if (!hasFaces) return;
      const [faces, out] = [
        blocks.get(model.corner_count).derived(facesOfCorners),
        attribute("face", 1, Float32Array),
      ];
      for (let i = 0; i < corners.length; i++) out[i] = faces[corners[i]];
    };
    const kind = [material, inside, model.colored, model.translucent].join();
    return { kind, vertexCount: corners.length, indices, write, model, material, inside };
  });
}

export function wirePieces(model: OutlineData, blocks: Blocks): Piece[] {
  const [positions, first, second] = [
    blocks.floats(model.position),
    blocks.ints(model.point1),
    blocks.ints(model.point2),
  ];
  const indices = new Int32Array(2 * first.length).map((_, i) => (i % 2 ? second : first)[i >> 1]);
  const write = (attribute: GetAttribute) =>
    interleave(attribute("position", 3, Float32Array), 3, positions, (i) => i);
  return [{ kind: "", vertexCount: positions.length / 3, indices, write }];
}

/** A piece, with the points that show it. */
export type Use<P> = { piece: P; items: number[] };

export interface Batch<P> {
  /** It stays the same from frame to frame. */
  name: string;
  isInstanced: boolean;
  uses: Use<P>[];
}

/** A model with more vertices than this, over all its copies, is instanced. */
const mostMerged = 8192;

export function batchesOf<P extends Piece>(
  placements: Placements,
  blocks: Blocks,
  piecesOf: (model: Key) => P[],
): Batch<P>[] {
  const models = blocks.json<Key[]>(placements.models);
  const itemsOf = models.map((): number[] => []);
  blocks.ints(placements.choice).forEach((choice, item) => itemsOf[choice]?.push(item));
  const batches = new Map<string, Batch<P>>();
  for (const [choice, items] of itemsOf.entries()) {
    for (const [part, piece] of piecesOf(models[choice]).entries()) {
      const isInstanced = items.length * piece.vertexCount > mostMerged;
      const name = isInstanced ? `${models[choice]} ${part}` : piece.kind;
      if (!batches.has(name)) batches.set(name, { name, isInstanced, uses: [] });
      batches.get(name)!.uses.push({ piece, items });
    }
  }
  return [...batches.values()];
}

function fill<T extends BufferGeometry>(geometry: T, uses: Use<Piece>[], writesItems: boolean): T {
  const total = (sizeOf: (piece: Piece) => number) =>
    uses.reduce((sum, { piece, items }) => sum + sizeOf(piece) * items.length, 0);
  const vertexCount = total((piece) => piece.vertexCount);
  const indices = new Uint32Array(total((piece) => piece.indices.length));
  let [vertex, index] = [0, 0];
  for (const { piece, items } of uses) {
    const attribute: GetAttribute = (name, size, Type) => {
      if (!geometry.hasAttribute(name)) {
        const numbers = new Type(size * vertexCount);
        geometry.setAttribute(name, new BufferAttribute(numbers, size, !(numbers instanceof Float32Array)));
      }
      const { array } = geometry.getAttribute(name);
      return array.subarray(size * vertex, size * (vertex + piece.vertexCount)) as InstanceType<typeof Type>;
    };
    for (const item of items) {
      piece.write(attribute);
      if (writesItems) attribute("item", 1, Float32Array).fill(item);
      for (let i = 0; i < piece.indices.length; i++) indices[index++] = vertex + piece.indices[i];
      vertex += piece.vertexCount;
    }
  }
  return unbounded(geometry.setIndex(new BufferAttribute(indices, 1)));
}

/** `earlier` is what the batch of this name had. It is used again where it can be. */
export function geometryOf(batch: Batch<Piece>, earlier?: BufferGeometry): BufferGeometry {
  if (!batch.isInstanced) return fill(new BufferGeometry(), batch.uses, true);
  const [{ piece, items }] = batch.uses;
  let geometry = earlier as InstancedBufferGeometry | undefined;
  if (!geometry || geometry.getAttribute("item").count < items.length) {
    geometry = fill(new InstancedBufferGeometry(), [{ piece, items: [0] }], false);
    geometry.setAttribute("item", new InstancedBufferAttribute(new Float32Array(2 * items.length), 1));
  }
  const attribute = geometry.getAttribute("item") as BufferAttribute;
  attribute.set(items).needsUpdate = true;
  geometry.instanceCount = items.length;
  return geometry;
}
