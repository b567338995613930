// What is drawn beside the geometry: contacts, and a field's region and slice.
import {
  DataTexture,
  DoubleSide,
  Group,
  LinearFilter,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Setting } from "./layer";
import { Lines, colorWord } from "./lines";
import { type RegionData, type SceneData, tripleAt } from "./scene";
import type { Uniforms } from "./shading";

const [lastingColor, beginningColor] = [colorWord(0xffe066), colorWord(0xff4d4d)];
const [regionColor, sliceColor] = [colorWord(0x566075), colorWord(0xc9d2e3)];

export class Guides {
  readonly group = new Group();
  private readonly contacts;
  private readonly region;
  private readonly slice = new Mesh(
    new PlaneGeometry(),
    new MeshBasicMaterial({
      side: DoubleSide,
      transparent: true,
      opacity: 0.92,
      depthWrite: false,
      forceSinglePass: true,
    }),
  );

  constructor(view: Uniforms) {
    this.contacts = new Lines(view, { width: 2, hiddenOpacity: 0.6 });
    this.contacts.hidden.visible = true;
    this.region = new Lines(view, { width: 1 });
    // The faint context is drawn over it.
    this.slice.renderOrder = -1;
    this.slice.matrixAutoUpdate = false;
    this.group.add(this.contacts.object, this.region.object, this.slice);
  }

  /** A dot for each contact, with its normal at this length. */
  showContacts(contacts: SceneData["contacts"], length: number, { blocks, space }: Setting): void {
    if (!contacts) return this.contacts.update(0);
    const [positions, normals] = [blocks.floats(contacts.position), blocks.floats(contacts.normal)];
    const begins = blocks.ints(contacts.begins);
    this.contacts.update(2 * begins.length, (add) => {
      for (let i = 0; i < begins.length; i++) {
        const [place, color] = [
          space.local(tripleAt(positions, i)),
          begins[i] ? beginningColor : lastingColor,
        ];
        add(place, place, color);
        add(place, new Vector3(...tripleAt(normals, i)).multiplyScalar(length).add(place), color);
      }
    });
  }

  showField(field: RegionData | undefined, { blocks, space }: Setting): void {
    this.slice.material.map?.dispose();
    this.slice.visible = field?.color !== undefined;
    if (!field) return this.region.update(0);
    const [low, high] = [space.local(field.low), space.local(field.high)];
    const boxes = [{ low, high, color: regionColor }];
    if (field.axis !== undefined) {
      const at = (field.at! - space.origin.getComponent(field.axis)) / space.unit;
      const [from, to] = [low, high].map((corner) => corner.clone().setComponent(field.axis!, at));
      boxes.push({ low: from, high: to, color: sliceColor });
      if (field.color) this.placeSlice(field, from, to, new Uint8Array(blocks.get(field.color).bytes));
    }
    this.region.update(24, (add) => {
      for (const { low, high, color } of boxes) {
        const corner = (bits: number) =>
          new Vector3((bits & 1 ? high : low).x, (bits & 2 ? high : low).y, (bits & 4 ? high : low).z);
        for (let bits = 0; bits < 8; bits++) {
          for (const axis of [1, 2, 4]) {
            if (!corner(bits).equals(corner(bits | axis))) add(corner(bits), corner(bits | axis), color);
          }
        }
      }
    });
  }

  private placeSlice(field: RegionData, low: Vector3, high: Vector3, texels: Uint8Array): void {
    const [u, v] = [0, 1, 2].filter((axis) => axis !== field.axis);
    const texture = new DataTexture(texels, field.counts![u], field.counts![v]);
    texture.magFilter = texture.minFilter = LinearFilter;
    texture.colorSpace = SRGBColorSpace;
    texture.needsUpdate = true;
    this.slice.material.map = texture;
    this.slice.material.needsUpdate = true;
    const side = (axis: number) =>
      new Vector3().setComponent(axis, high.getComponent(axis) - low.getComponent(axis));
    this.slice.matrix
      .makeBasis(side(u), side(v), side(u).cross(side(v)))
      .setPosition(low.clone().lerp(high, 0.5));
  }
}
