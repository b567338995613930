// Plays the frames that tools/view/scene/html.cpp wrote into this page.
import "./theme.css";
import "./player.css";
import { element, messageOf } from "./dom";
import { Timeline } from "./timeline";
import { type Block, Blocks, type Key, readMessage } from "./viewport/scene";
import { Viewport } from "./viewport/viewport";

interface Frame {
  number: number;
  scene: Key;
  packs: number[];
}

interface Settings {
  title: string;
  fps: number;
  camera: { position: number[]; look_at: number[]; fov: number };
  /** The shape of the picture that the camera was fitted to, unless the user placed it. */
  aspect?: number;
}

type Pack = Map<Key, Block>;

function parseAll<T>(role: string): T[] {
  return Array.from(document.querySelectorAll(`script.${role}`), ({ textContent }) =>
    JSON.parse(textContent!),
  );
}

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

async function readPack(number: number): Promise<Pack> {
  const parts = Array.from(document.querySelectorAll(`script[data-pack="${number}"]`), ({ textContent }) =>
    decodeBase64(textContent!),
  );
  const stream = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"));
  // It holds the first bytes of all words, then the second bytes, and so on.
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const [count, words] = [bytes.length / 4, new Uint32Array(bytes.length / 4)];
  for (let i = 0; i < count; i++)
    words[i] =
      bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
  return readMessage(words.buffer).blocks;
}

class Player {
  private readonly viewport = new Viewport(document.body, {});
  private readonly timeline?: Timeline;
  /** Those of the frame that shows, and of the next. */
  private packs = new Map<number, Promise<Pack>>();
  private wanted = 0;
  private isLoading = false;

  constructor(
    private readonly frames: Frame[],
    { title, fps, camera, aspect }: Settings,
  ) {
    document.title = title;
    if (frames.length > 1) {
      const [first, last] = [frames[0].number, frames.at(-1)!.number];
      this.timeline = new Timeline(document.body, { onSeek: (frame) => this.load(frame) });
      this.timeline.frame = first;
      this.timeline.setRange(first, last, fps);
    }
    const { width, height } = this.viewport.camera();
    const back = Math.max(1, ((aspect ?? 0) * height) / width);
    const position = camera.position.map((at, axis) => at + (at - camera.look_at[axis]) * (back - 1));
    this.viewport.setCamera({ ...camera, position });
  }

  async start(): Promise<void> {
    await this.load(this.frames[0].number);
    if (!matchMedia("(prefers-reduced-motion)").matches) this.timeline?.play();
  }

  /** While one frame loads, only the last that is asked for waits. */
  private async load(number: number): Promise<void> {
    this.wanted = number;
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      await this.show(this.frames.findLastIndex((frame) => frame.number <= number));
      this.timeline?.shown(number);
    } catch (problem) {
      this.timeline?.pause();
      complain(`Frame ${number} of this file is damaged: ${messageOf(problem)}`);
    }
    this.isLoading = false;
    if (this.wanted !== number) await this.load(this.wanted);
  }

  private async show(index: number): Promise<void> {
    const [frame, next] = [this.frames[index], this.frames[(index + 1) % this.frames.length]];
    const numbers = new Set([...frame.packs, ...next.packs]);
    this.packs = new Map([...numbers].map((number) => [number, this.packs.get(number) ?? readPack(number)]));
    // A fault in the next frame is reported when that is shown.
    void Promise.allSettled(this.packs.values());
    const packs = await Promise.all(frame.packs.map((number) => this.packs.get(number)!));
    this.viewport.showBlocks(frame.scene, new Blocks((key) => packs.find((pack) => pack.has(key))?.get(key)));
  }
}

const banner = element("div", { className: "banner", role: "alert" });

function complain(message: string): void {
  banner.textContent = message;
  document.body.prepend(banner);
}

const [settings] = document.querySelector("script.end") ? parseAll<Settings>("settings") : [];
if (settings) void new Player(parseAll<Frame>("frame"), settings).start();
else complain("This file was cut short. Copy it again, or write it anew with scree run.");
