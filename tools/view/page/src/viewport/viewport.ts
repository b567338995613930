import { type Box3, Vector3 } from "three";
import { element, fill, messageOf } from "../dom";
import { keepFocusOff, onKey } from "../keys";
import { Compass } from "./compass";
import { Legend } from "./legend";
import { Orbit } from "./orbit";
import { Passes } from "./passes";
import { type Block, Blocks, type Key, type Look, type Pick, type SceneData, readMessage } from "./scene";
import { Stage } from "./stage";
import { Toolbar } from "./toolbar";
import "./viewport.css";

export type { Look, Pick };

export interface ViewportEvents {
  /** Answer with a new scene. Without it, the toolbar offers only what needs none. */
  onLook?(look: Look): void;
  onPick?(pick: Pick | null): void;
}

/** As --camera, --look-at and --fov. */
export interface CameraOptions {
  position?: number[] | null;
  look_at?: number[] | null;
  fov?: number | null;
}

/** The parts of a look that the page draws by itself. */
const drawnHere = ["edges", "constraints", "xray"];

export class Viewport {
  look: Look = {};
  private readonly canvas = element("canvas");
  private readonly notes = element("div", { className: "viewport-notes", role: "status" });
  private readonly trouble = element("div", { className: "viewport-trouble", role: "alert", hidden: true });
  private readonly orbit = new Orbit(this.canvas, (byUser) => {
    if (byUser) this.followed = null;
    this.redraw();
  });
  private readonly stage = new Stage({
    redraw: () => this.redraw(),
    report: (message) => this.report(message),
  });
  private readonly compass = new Compass((forward) => this.lookAlong(forward));
  private readonly toolbar;
  private readonly legend;
  /** Absent without WebGL. */
  private readonly passes?: Passes;
  /** What the server's encoder takes this tab to hold. */
  private held = new Map<Key, Block>();
  private scene?: { key: Key; data: SceneData; blocks: Blocks };
  private picked: Pick | null = null;
  private reports = new Set<string>();
  /** What to set once there is something to frame. Null after that. */
  private firstCamera: CameraOptions | null = {};
  /** What the camera frames. It grows with the action, until the user places the camera. */
  private followed: Box3 | null = null;
  private isDrawDue = false;

  constructor(
    parent: HTMLElement,
    private readonly events: ViewportEvents,
  ) {
    const change = (look: Look) => this.change(look);
    this.toolbar = new Toolbar(change, () => this.framePicked(), !events.onLook);
    this.legend = new Legend(events.onLook && change);
    const overlays = [this.toolbar.root, this.legend.root, this.compass.root, this.notes, this.trouble];
    const root = element("div", { className: "viewport" }, this.canvas, ...overlays);
    parent.append(root);
    keepFocusOff(root);
    this.toolbar.show(this.look, undefined);

    const context = this.canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (context) this.passes = new Passes(context, this.stage.view);
    else
      this.say("This browser gives no WebGL 2, which the viewport needs. Turn on its hardware acceleration.");
    this.canvas.addEventListener("webglcontextlost", () =>
      this.say(
        "The browser took the graphics card away from this page. If the picture does not come back, reload.",
      ),
    );
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.say("");
      this.redraw();
    });
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.listenForClicks();
    onKey(({ key, shiftKey }) => {
      if (key.toLowerCase() !== "f") return false;
      if (shiftKey) this.frameAll();
      else this.framePicked();
      return true;
    });
  }

  /** Takes each of the encoder's messages, in order. */
  show(bytes: ArrayBuffer): void {
    const message = readMessage(bytes);
    const { held } = this;
    for (const key of message.drop) held.delete(key);
    for (const [key, block] of message.blocks) held.set(key, block);
    this.showBlocks(message.scene, new Blocks((key) => held.get(key)));
  }

  /** For a caller that keeps the blocks itself. */
  showBlocks(key: Key, blocks: Blocks): void {
    const isNew = key !== this.scene?.key;
    this.scene = { key, data: blocks.json(key), blocks };
    const { data } = this.scene;
    if (data.subject && this.firstCamera) {
      const camera = this.firstCamera;
      this.firstCamera = null;
      this.followed = Stage.subjectOf(data);
      this.orbit.camera.fov = camera.fov ?? this.orbit.camera.fov;
      this.measure();
      this.orbit.frame(this.followed, new Vector3(...data.subject.forward));
      this.aim(camera);
      this.stage.arrange(data, this.orbit.forward);
    } else if (data.subject && this.followed) {
      this.follow(data, this.followed);
    }
    this.refresh(isNew);
  }

  /** An emitter's first frame shows little of what is to come. */
  private follow(data: SceneData, followed: Box3): void {
    // The action may reach a little beyond the frame before the camera moves.
    const { min, max } = Stage.subjectOf(data);
    const slack = 0.1 * followed.min.distanceTo(followed.max);
    const corners = [min, max];
    if (corners.every((corner) => followed.distanceToPoint(corner) <= slack)) return;
    for (const corner of corners) {
      const beyond = followed.distanceToPoint(corner) - slack;
      const nearest = followed.clampPoint(corner, new Vector3());
      if (beyond > 0) followed.expandByPoint(nearest.lerp(corner, beyond / (beyond + slack)));
    }
    this.orbit.frame(followed, this.orbit.forward);
    this.stage.arrange(data, this.orbit.forward);
  }

  /** For a new encoder. The picture stays until the next scene. */
  reset(): void {
    this.held = new Map();
  }

  highlight(pick: Pick | null): void {
    this.picked = pick;
    this.stage.highlight(pick);
    this.redraw();
  }

  frameAll(): void {
    if (!this.scene?.data.subject) return;
    this.followed = null;
    this.orbit.frame(Stage.subjectOf(this.scene.data), this.orbit.forward);
    this.stage.arrange(this.scene.data, this.orbit.forward);
    this.refresh();
  }

  camera(): { position: number[]; look_at: number[]; fov: number; width: number; height: number } {
    this.measure();
    const { space, camera, target, size } = this.orbit;
    const [position, look_at] = [camera.position, target].map((place) => space.world(place).toArray());
    return { position, look_at, fov: camera.fov, width: size.x, height: size.y };
  }

  /** Before the first scene, it takes the place of framing that. */
  setCamera(options: CameraOptions): void {
    if (this.firstCamera) this.firstCamera = { ...this.firstCamera, ...options };
    this.aim(options);
    this.refresh();
  }

  private aim({ position, look_at, fov }: CameraOptions): void {
    const { space, camera, target } = this.orbit;
    if (position || look_at) this.followed = null;
    camera.fov = fov ?? camera.fov;
    const to = look_at ? new Vector3(...look_at) : space.world(target);
    const from = position
      ? new Vector3(...position)
      : space.world(camera.position).sub(space.world(target)).add(to);
    this.orbit.place(from, to);
  }

  private framePicked(): void {
    const box = this.stage.boundsOf(this.picked);
    if (box.isEmpty()) return this.frameAll();
    this.followed = null;
    // With some of what is around it. A bare point has no size, so the camera comes halfway.
    const size = box.min.distanceTo(box.max) || 0.15 * this.orbit.distance * this.orbit.space.unit;
    this.orbit.frame(box.expandByScalar(0.35 * size), this.orbit.forward);
    this.refresh();
  }

  private lookAlong(forward: Vector3): void {
    const { space, target, distance } = this.orbit;
    this.orbit.place(space.world(target.clone().addScaledVector(forward, -distance)), space.world(target));
    this.refresh();
  }

  private listenForClicks(): void {
    let down: PointerEvent | null = null;
    this.canvas.addEventListener("pointerdown", (event) => {
      down = event.button === 0 && event.isPrimary ? event : null;
      // The keys belong to the scene again.
      (document.activeElement as HTMLElement | null)?.blur();
    });
    this.canvas.addEventListener("pointermove", ({ x, y }) => {
      if (down && Math.hypot(x - down.x, y - down.y) > 4) down = null;
    });
    this.canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
      if (!down || !this.passes) return;
      down = null;
      this.highlight(this.stage.pick(this.passes, this.orbit, offsetX, offsetY));
      this.events.onPick?.(this.picked);
    });
    this.canvas.addEventListener("dblclick", () => this.framePicked());
  }

  private change(look: Look): void {
    this.look = { ...this.look, ...look };
    this.refresh();
    if (!drawnHere.some((name) => name in look)) this.events.onLook?.(this.look);
  }

  /** Brings all up to date with the scene, the look and the space. */
  private refresh(redraws = true): void {
    const { scene, look } = this;
    this.toolbar.show(look, scene?.data);
    this.legend.show(scene?.data.legend);
    if (redraws) this.redraw();
    if (!scene) return;
    if (scene.data.layers.length === 0) this.reports.clear();
    this.showNotes();
    try {
      this.stage.show(scene.data, { blocks: scene.blocks, space: this.orbit.space, look });
      this.stage.highlight(this.picked);
    } catch (problem) {
      this.report(`The scene cannot be shown whole: ${messageOf(problem)}`);
    }
  }

  private report(message: string): void {
    this.reports.add(message);
    this.showNotes();
  }

  private showNotes(): void {
    const { notes = [], subject } = this.scene?.data ?? {};
    const lines = [...notes, ...this.reports, ...(subject ? [] : ["There is nothing to see."])];
    fill(this.notes, ...lines.map((line) => element("div", {}, line)));
  }

  private say(trouble: string): void {
    this.trouble.textContent = trouble;
    this.trouble.hidden = !trouble;
  }

  /** False while the viewport is hidden. */
  private measure(): boolean {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return false;
    this.orbit.size.set(clientWidth, clientHeight);
    return true;
  }

  private redraw(): void {
    if (this.isDrawDue) return;
    this.isDrawDue = true;
    requestAnimationFrame(() => {
      this.isDrawDue = false;
      if (!this.passes || !this.measure()) return;
      this.stage.draw(this.passes, this.orbit);
      this.compass.show(this.orbit.camera);
    });
  }
}
