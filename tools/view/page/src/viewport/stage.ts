// All that is drawn of a scene, as three.js objects.
import { Box3, Scene, type Vector3 } from "three";
import { Ground } from "./ground";
import { Guides } from "./guides";
import { Layer, type Setting } from "./layer";
import { Lighting } from "./lighting";
import { Lines, colorWord } from "./lines";
import type { Notices } from "./materials";
import type { Orbit } from "./orbit";
import type { Passes, Selection } from "./passes";
import type { Pick, SceneData } from "./scene";
import { viewUniforms } from "./shading";

export class Stage {
  readonly view = viewUniforms();
  private readonly scene = new Scene();
  private readonly lighting = new Lighting(this.scene, this.view);
  private readonly ground = new Ground(this.view);
  private readonly guides = new Guides(this.view);
  /** Marks a picked point or edge that is not drawn itself. */
  private readonly marker = new Lines(this.view, { width: 4 });
  private readonly layers = new Map<string, Layer>();
  private shown?: { data: SceneData; setting: Setting };
  private selection: Selection | null = null;
  /** These two are set on framing, so they hold still during play. */
  private floorHeight = 0;
  private normalLength = 0.1;

  constructor(private readonly notices: Notices) {
    this.marker.hidden.visible = true;
    this.scene.add(this.ground.group, this.guides.group, this.marker.object);
  }

  /** The box about the action, in the world. Empty if there is nothing to see. */
  static subjectOf({ subject }: SceneData): Box3 {
    return subject ? new Box3().setFromArray([...subject.low, ...subject.high]) : new Box3();
  }

  /** Sets the floor and the lights for a view of the whole scene. */
  arrange(data: SceneData, forward: Vector3): void {
    this.lighting.face(forward);
    if (!data.subject) return;
    const [{ min, max }, { bottom }] = [Stage.subjectOf(data), data.subject];
    const size = min.distanceTo(max);
    const lowest = data.field ? Math.min(bottom, min.z) : bottom;
    this.floorHeight = lowest > -0.002 * size && lowest < 1.5 * size ? 0 : lowest - 0.002 * size;
    this.normalLength = size / 50;
  }

  show(data: SceneData, setting: Setting): void {
    this.shown = { data, setting };
    const named = new Map(data.layers.map((layer) => [`${layer.name} ${layer.style}`, layer]));
    for (const [name, { style }] of named) {
      if (this.layers.has(name)) continue;
      const layer = new Layer(this.view, style, this.notices);
      this.layers.set(name, layer);
      this.scene.add(layer.group);
    }
    for (const [name, layer] of this.layers) layer.update(named.get(name) ?? null, setting);
    this.view.recolored.value = data.recolored;
    const contacts = setting.look.contacts ? data.contacts : undefined;
    this.guides.showContacts(contacts, this.normalLength / setting.space.unit, setting);
    this.guides.showField(data.field?.region, setting);
  }

  private find(pick: Pick | null) {
    if (!pick || !this.shown) return null;
    const { setting } = this.shown;
    for (const layer of this.layers.values()) {
      const elements = layer.elementsOf(pick, setting.blocks);
      if (elements) return { layer, elements, places: () => layer.placesOf(elements, setting) };
    }
    return null;
  }

  /** In the world. Empty if the scene has no such thing. */
  boundsOf(pick: Pick | null): Box3 {
    return new Box3().setFromPoints(
      this.find(pick)
        ?.places()
        .map((place) => this.shown!.setting.space.world(place)) ?? [],
    );
  }

  highlight(pick: Pick | null): void {
    const found = this.find(pick);
    const things = found?.layer.pickables().filter(({ domain }) => domain === found.elements.domain) ?? [];
    this.selection = found && things.length > 0 ? { things, ...found.elements } : null;
    const places = found && !this.selection ? found.places() : [];
    this.marker.update(places.length, (add) => {
      for (let i = 0; i + 1 < places.length; i += 2) add(places[i], places[i + 1], colorWord(0xffffff));
    });
  }

  pick(passes: Passes, orbit: Orbit, x: number, y: number): Pick | null {
    const layers = [...this.layers.values()];
    const hit = passes.pick(
      layers.flatMap((layer) => layer.pickables()),
      orbit.camera,
      x,
      y,
    );
    if (!hit) return null;
    const layer = layers.find((each) => each.pickables().some(({ ids }) => ids === hit.thing.ids))!;
    return layer.pickOf(hit.thing.domain, hit.element, this.shown!.setting.blocks);
  }

  draw(passes: Passes, orbit: Orbit): void {
    const { space, target, distance, camera, size, slope } = orbit;
    const data = this.shown?.data;
    const subject = data?.subject;
    const depth = subject
      ? Math.max(...[subject.low, subject.high].map((end) => space.local(end).distanceTo(target)))
      : 0;
    orbit.prepare(depth);
    this.view.pixel.value = (2 * slope) / size.y;
    this.lighting.follow(camera, target, distance * slope * (1.8 + camera.aspect), 2 * depth + distance);
    this.ground.update(data?.planes ?? [], this.floorHeight, space, target, distance);
    // A field's colors are there to be read.
    passes.draw(this.scene, camera, size, this.selection, !data?.field);
  }
}
