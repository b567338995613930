import { button, element, fill, svgElement } from "./dom";
import { keepFocusOff, onKey } from "./keys";
import "./timeline.css";

const icons = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 4v8L5 8z",
  play: "M4 2v12l10-6z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forth: "M5 4v8l6-4z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};

function icon(path: string): SVGElement {
  return svgElement("svg", { viewBox: "0 0 16 16" }, svgElement("path", { d: path }));
}

/** Faster graphs skip frames, since no screen would show them. */
const mostFramesASecond = 60;

export class Timeline {
  /** The frame that was last asked for. */
  frame = 1;
  private start = 1;
  private end = 1;
  private fps = 24;
  private computed: [number, number][] = [];
  private isPlaying = false;
  private isWaiting = false;
  /** When the next frame is to be asked for. */
  private due = 0;
  private timer = 0;
  private readonly playButton = this.iconButton("play", "Play or pause (Space)", () => this.toggle());
  private readonly loopButton = button("Loop", "Start again after the last frame", () => {
    this.loopButton.ariaPressed = String(this.loopButton.ariaPressed !== "true");
  });
  private readonly number = element("input", {
    className: "timeline-frame",
    inputMode: "numeric",
    ariaLabel: "Frame",
  });
  private readonly time = element("span", { className: "timeline-time" });
  private readonly ticks = element("div", { className: "timeline-ticks" });
  private readonly marks = element("div", { className: "timeline-computed" });
  private readonly head = element("div", { className: "timeline-head" });
  private readonly track = element(
    "div",
    { className: "timeline-track", role: "slider", tabIndex: 0, ariaLabel: "Frame" },
    this.marks,
    this.ticks,
    this.head,
  );

  constructor(
    parent: HTMLElement,
    private readonly events: { onSeek(frame: number): void },
  ) {
    const buttons = [
      this.iconButton("start", "First frame (Home)", () => this.jump(this.start)),
      this.iconButton("back", "Previous frame (Left)", () => this.jump(this.frame - 1)),
      this.playButton,
      this.iconButton("forth", "Next frame (Right)", () => this.jump(this.frame + 1)),
      this.iconButton("end", "Last frame (End)", () => this.jump(this.end)),
    ];
    const root = element(
      "div",
      { className: "timeline" },
      element("span", { className: "timeline-buttons" }, ...buttons),
      this.number,
      this.track,
      this.time,
      this.loopButton,
    );
    parent.append(root);
    keepFocusOff(root);
    this.loopButton.ariaPressed = "true";
    this.number.onfocus = () => this.pause();
    this.number.onchange = () => {
      this.number.blur();
      this.jump(this.number.value.trim() ? Number(this.number.value) : NaN);
    };
    const scrub = ({ x }: PointerEvent) => {
      const { left, width } = this.track.getBoundingClientRect();
      this.jump(this.start + Math.floor(((x - left) / width) * this.count));
    };
    this.track.onpointerdown = (event) => {
      this.track.setPointerCapture(event.pointerId);
      scrub(event);
    };
    this.track.onpointermove = (event) => this.track.hasPointerCapture(event.pointerId) && scrub(event);
    onKey(({ key, shiftKey, repeat }) => {
      const step = shiftKey ? 10 : 1;
      const frame = {
        ArrowLeft: this.frame - step,
        ArrowRight: this.frame + step,
        Home: this.start,
        End: this.end,
      }[key];
      if (frame !== undefined) this.jump(frame);
      if (key === " " && !repeat) this.toggle();
      return frame !== undefined || key === " ";
    });
    new ResizeObserver(() => this.drawTicks()).observe(this.track);
    this.drawHead();
  }

  /** A frame outside the range moves into it, without a call of onSeek. */
  setRange(start: number, end: number, fps: number): void {
    [this.start, this.end, this.fps] = [start, Math.max(start, end), fps];
    this.frame = this.clamped(this.frame);
    if (this.count === 1) this.pause();
    this.drawTicks();
    this.setComputed(this.computed);
    this.drawHead();
  }

  /** Each range includes both its ends. */
  setComputed(ranges: [number, number][]): void {
    this.computed = ranges;
    const within = ranges.filter(([first, last]) => last >= this.start && first <= this.end);
    fill(
      this.marks,
      ...within.map(([first, last]) => this.spanning(element("i"), this.clamped(first), this.clamped(last))),
    );
  }

  /** Calls onSeek, unless it is at that frame already. */
  seek(frame: number): void {
    const before = this.frame;
    if (Number.isFinite(frame)) this.frame = this.clamped(Math.round(frame));
    this.drawHead();
    if (this.frame === before) return;
    this.isWaiting = true;
    this.events.onSeek(this.frame);
  }

  /** Says that a frame is on the screen. Play goes on only after the one that was asked for. */
  shown(frame: number): void {
    if (frame === this.frame) this.isWaiting = false;
  }

  play(): void {
    if (this.isPlaying || this.count === 1) return;
    this.isPlaying = true;
    this.isWaiting = false;
    this.due = performance.now() + 1000 / this.fps;
    if (this.frame === this.end) this.seek(this.start);
    this.timer = requestAnimationFrame((now) => this.tick(now));
    fill(this.playButton, icon(icons.pause));
    this.playButton.ariaPressed = "true";
  }

  pause(): void {
    if (!this.isPlaying) return;
    this.isPlaying = false;
    cancelAnimationFrame(this.timer);
    fill(this.playButton, icon(icons.play));
    this.playButton.ariaPressed = "false";
  }

  private get count(): number {
    return this.end - this.start + 1;
  }

  private clamped(frame: number): number {
    return Math.min(Math.max(frame, this.start), this.end);
  }

  private toggle(): void {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  private jump(frame: number): void {
    this.pause();
    this.seek(frame);
  }

  private tick(now: number): void {
    this.timer = requestAnimationFrame((next) => this.tick(next));
    if (this.isWaiting || now < this.due) return;
    const step = Math.max(1, Math.round(this.fps / mostFramesASecond));
    // Time lost on a slow frame is not made up by hurrying through the next.
    this.due = Math.max(this.due + (1000 * step) / this.fps, now);
    if (this.frame < this.end) this.seek(this.frame + step);
    else if (this.loopButton.ariaPressed === "true") this.seek(this.start);
    else this.pause();
  }

  private iconButton(name: keyof typeof icons, title: string, onclick: () => void): HTMLButtonElement {
    return element(
      "button",
      { type: "button", className: `timeline-${name}`, title, onclick },
      icon(icons[name]),
    );
  }

  private spanning(mark: HTMLElement, first: number, last: number): HTMLElement {
    mark.style.left = `${(100 * (first - this.start)) / this.count}%`;
    mark.style.width = `${(100 * (last - first + 1)) / this.count}%`;
    return mark;
  }

  private drawTicks(): void {
    const least = Math.max(
      1,
      (this.count * (28 + 7 * String(this.end).length)) / Math.max(1, this.track.clientWidth),
    );
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].find((factor) => factor * decade >= least)! * decade;
    const ticks = [];
    for (let frame = Math.ceil(this.start / step) * step; frame <= this.end; frame += step)
      ticks.push(this.spanning(element("span", {}, String(frame)), frame, frame));
    fill(this.ticks, ...ticks);
  }

  private drawHead(): void {
    this.spanning(this.head, this.frame, this.frame);
    if (document.activeElement !== this.number) this.number.value = String(this.frame);
    this.time.textContent = `${((this.frame - this.start) / this.fps).toFixed(2)} s`;
    this.time.title = `Since the first frame, at ${this.fps} frames a second`;
    this.track.ariaValueMin = String(this.start);
    this.track.ariaValueMax = String(this.end);
    this.track.ariaValueNow = String(this.frame);
  }
}
