// Models at the poses of a layer's points: as surfaces, or as wires.
import { Box3, type BufferGeometry, Color, Group, LineSegments, Mesh, ShaderMaterial, Vector3 } from "three";
import { type Piece, type SolidPiece, batchesOf, geometryOf, solidPieces, wirePieces } from "./batches";
import { Finish, type Notices } from "./materials";
import { type Poses, poseShader } from "./poses";
import {
  type Blocks,
  type Key,
  type MaterialData,
  type OutlineData,
  type Placements,
  type Style,
  tripleAt,
} from "./scene";
import { type Pickable, type Uniforms, idMaterial } from "./shading";

function poseIds(uniforms: Uniforms, element: "item" | "face"): ShaderMaterial {
  return idMaterial(
    uniforms,
    `${poseShader}
    attribute float face;
    int place() {
      gl_Position = projectionMatrix * viewMatrix * vec4(posed(position), 1.0);
      return int(${element});
    }`,
  );
}

abstract class Placed<P extends Piece> {
  readonly group = new Group();
  private objects = new Map<string, Mesh | LineSegments>();
  private placements?: Placements | null;

  constructor(
    private readonly ids: ShaderMaterial,
    private readonly domain: string,
  ) {}

  protected abstract piecesOf(model: Key, blocks: Blocks): P[];
  protected abstract objectOf(geometry: BufferGeometry, piece: P, blocks: Blocks): Mesh | LineSegments;
  /** After the objects have been replaced. */
  protected tidy(): void {}

  update(placements: Placements | null | undefined, blocks: Blocks): void {
    if (placements?.models === this.placements?.models && placements?.choice === this.placements?.choice)
      return;
    const [earlier, objects] = [this.objects, new Map<string, Mesh | LineSegments>()];
    for (const batch of placements
      ? batchesOf(placements, blocks, (key) => this.piecesOf(key, blocks))
      : []) {
      const geometry = geometryOf(batch, earlier.get(batch.name)?.geometry);
      objects.set(batch.name, this.objectOf(geometry, batch.uses[0].piece, blocks));
    }
    for (const [name, { geometry }] of earlier) {
      if (objects.get(name)?.geometry !== geometry) geometry.dispose();
    }
    this.group.clear();
    for (const object of objects.values()) this.group.add(object);
    [this.objects, this.placements] = [objects, placements];
    this.tidy();
  }

  pickables(): Pickable[] {
    return [...this.objects.values()].map((object) => ({ object, ids: this.ids, domain: this.domain }));
  }

  /** Empty if the point shows no model. */
  boundsOf(item: number, poses: Poses, blocks: Blocks): Box3 {
    const box = new Box3();
    const key =
      this.placements &&
      blocks.json<Key[]>(this.placements.models)[blocks.ints(this.placements.choice)[item]];
    const positions = key ? blocks.floats(blocks.json<OutlineData>(key).position) : new Float32Array();
    for (let i = 0; 3 * i < positions.length; i++)
      box.expandByPoint(poses.apply(item, new Vector3(...tripleAt(positions, i))));
    return box;
  }
}

export class Solids extends Placed<SolidPiece> {
  private readonly finishes = new Map<string, Finish>();
  private readonly inUse = new Set<string>();

  /** With `byFace`, a click picks a face, and otherwise the point. */
  constructor(
    private readonly uniforms: Uniforms,
    private readonly style: Style,
    private readonly byFace: boolean,
    private readonly notices: Notices,
  ) {
    super(poseIds(uniforms, byFace ? "face" : "item"), byFace ? "face" : "point");
  }

  protected piecesOf(model: Key, blocks: Blocks): SolidPiece[] {
    return solidPieces(blocks.json(model), blocks, this.byFace);
  }

  protected objectOf(geometry: BufferGeometry, piece: SolidPiece, blocks: Blocks): Mesh {
    const { kind, model, material, inside } = piece;
    let finish = this.finishes.get(kind);
    if (!finish) {
      finish = new Finish(
        material ? blocks.json<MaterialData>(material) : undefined,
        model,
        this.uniforms,
        this.style,
      );
      // Otherwise their rims would show through the outside, as cracks in what is still whole.
      if (inside)
        finish.material.setValues({ polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 });
      finish.loadTextures(blocks, this.notices);
      this.finishes.set(kind, finish);
    }
    this.inUse.add(kind);
    const mesh = new Mesh(geometry, finish.material);
    mesh.customDepthMaterial = finish.shadow;
    mesh.castShadow = mesh.receiveShadow = !this.style;
    if (finish.core) mesh.add(Object.assign(new Mesh(geometry, finish.core), { renderOrder: 1 }));
    return mesh;
  }

  protected override tidy(): void {
    // A few stay, so that a loop does not compile their shaders on every round.
    for (const [kind, finish] of this.finishes) {
      if (this.inUse.has(kind) || this.finishes.size <= this.inUse.size + 4) continue;
      finish.dispose();
      this.finishes.delete(kind);
    }
    this.inUse.clear();
  }
}

export class Wires extends Placed<Piece> {
  readonly material: ShaderMaterial;

  constructor(uniforms: Uniforms, color: number, opacity: number) {
    super(poseIds(uniforms, "item"), "point");
    this.material = new ShaderMaterial({
      uniforms: { ...uniforms, color: { value: [...new Color(color), opacity] } },
      transparent: true,
      depthWrite: false,
      vertexShader: `${poseShader}
        uniform float pixel;
        void main() {
          // A little nearer than the surface that it lies on.
          vec3 at = (viewMatrix * vec4(posed(position), 1.0)).xyz * (1.0 - 2.0 * pixel);
          gl_Position = projectionMatrix * vec4(at, 1.0);
        }`,
      fragmentShader: "uniform vec4 color; void main() { gl_FragColor = color; }",
    });
  }

  protected piecesOf(model: Key, blocks: Blocks): Piece[] {
    return wirePieces(blocks.json(model), blocks);
  }

  protected objectOf(geometry: BufferGeometry): LineSegments {
    return new LineSegments(geometry, this.material);
  }
}
