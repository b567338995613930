// The dialog that writes what is shown to a file.
import type { Connection } from "../connection";
import { type Child, button, element, fill, messageOf } from "../dom";
import type { Activity, Hello, Problem, Subject } from "../protocol";
import type { Viewport } from "../viewport/viewport";
import { capitalized } from "./notices";

/** What the dialog starts from. */
export interface Offer {
  hello: Hello;
  stem: string;
  /** The first is chosen. */
  subjects: (Subject & { label: string })[];
  frame: number;
  range: [number, number];
}

const formats: Record<string, { label: string; moves?: boolean; camera?: boolean; pixels?: boolean }> = {
  glb: { label: "glTF, animated", moves: true },
  usda: { label: "USD, animated", moves: true },
  html: { label: "Page that plays anywhere", moves: true, camera: true },
  webm: { label: "Movie", moves: true, camera: true, pixels: true },
  gif: { label: "Looping picture", moves: true, camera: true, pixels: true },
  png: { label: "Picture", camera: true, pixels: true },
  obj: { label: "Wavefront mesh" },
  ply: { label: "Points or mesh, with attributes" },
  csv: { label: "Table" },
  tsv: { label: "Table, with tabs" },
  xyz: { label: "Points as text" },
};

function numberField(label: string): HTMLInputElement {
  return element("input", { type: "number", ariaLabel: label, className: "number", required: true });
}

function row(label: string, ...parts: Child[]): HTMLElement {
  return element("div", { className: "export-row" }, element("span", {}, label), ...parts);
}

export class ExportDialog {
  private readonly subject = element("select", { ariaLabel: "What" });
  private readonly format = element("select", { ariaLabel: "Format" });
  private readonly path = element("input", { ariaLabel: "File", required: true, spellcheck: false });
  private readonly first = numberField("First frame");
  private readonly last = numberField("Last frame");
  private readonly frame = numberField("Frame");
  private readonly width = numberField("Width");
  private readonly height = numberField("Height");
  private readonly usesCamera = element("input", { type: "checkbox", checked: true });
  private readonly folder = element("div", { className: "dim" });
  private readonly rows = {
    range: row("Frames", this.first, "to", this.last),
    frame: row(
      "Frame",
      this.frame,
      element("i", { className: "dim" }, "With #### in the name, a file for each"),
    ),
    size: row("Size", this.width, "×", this.height),
    camera: row("Camera", element("label", {}, this.usesCamera, "The viewport's")),
  };
  private readonly progress = element("progress", { hidden: true });
  private readonly outcome = element("div", { className: "export-outcome", role: "status" });
  private readonly start = element("button", { className: "primary" }, "Export");
  private readonly stop = button("Stop", "", () => void this.connection.request("stop").catch(() => {}));
  private readonly dialog;
  private offer?: Offer;
  /** The path that this tab waits for. */
  private running: string | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly viewport: Viewport,
    private readonly flush: () => Promise<void>,
  ) {
    const options = Object.entries(formats).map(([value, { label }]) =>
      element("option", { value }, `.${value}: ${label}`),
    );
    fill(this.format, ...options);
    const buttons = element(
      "div",
      { className: "export-buttons" },
      button("Close", "", () => this.dialog.close()),
      this.stop,
      this.start,
    );
    const form = element(
      "form",
      {},
      element("h2", {}, "Export"),
      row("What", this.subject),
      row("Format", this.format),
      row("File", this.path),
      row("", this.folder),
      ...Object.values(this.rows),
      this.progress,
      this.outcome,
      buttons,
    );
    this.dialog = element("dialog", { className: "export" }, form);
    document.body.append(this.dialog);
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.run(false);
    };
    this.path.oninput = () => this.fit();
    this.format.onchange = () => {
      this.path.value = `${this.path.value.replace(/\.\w*$/, "")}.${this.format.value}`;
      this.fit();
    };
    connection.on<Activity>("activity", ({ progress }) => {
      if (progress !== undefined) this.progress.value = progress;
    });
    connection.on<{ path: string; is_written: boolean; problems: Problem[] }>("exported", (result) => {
      if (result.path !== this.running) return;
      const said = ({ message, hint, is_error }: Problem) =>
        element(
          "div",
          { className: is_error ? "fault" : "caution" },
          capitalized(hint ? `${message}; ${hint}` : message),
        );
      this.finish(result.is_written && `Wrote ${result.path}.`, ...result.problems.map(said));
      if (!this.dialog.open) this.dialog.showModal();
    });
    connection.on(
      "close",
      () => this.running && this.finish("The server stopped before the export was done."),
    );
    this.finish();
  }

  open(offer: Offer): void {
    const { hello, subjects, range } = offer;
    const given = hello.destinations[0];
    if (!this.running) {
      fill(this.subject, ...subjects.map(({ label }) => element("option", {}, label)));
      if (!this.offer) {
        this.path.value = given?.path ?? `${offer.stem}.glb`;
        this.subject.selectedIndex = Math.max(
          0,
          subjects.findIndex(({ label }) => label === given?.output),
        );
      }
      if (String(range) !== String(this.offer?.range))
        [this.first.valueAsNumber, this.last.valueAsNumber] = range;
      this.frame.valueAsNumber = offer.frame;
      const { width, height } = this.viewport.camera();
      this.width.valueAsNumber ||= hello.width || 960;
      this.height.valueAsNumber ||=
        hello.height || 2 * Math.round((this.width.valueAsNumber * height) / width / 2) || 540;
      this.folder.textContent = `in ${hello.folder}`;
      this.offer = offer;
      this.finish();
    }
    this.fit();
    this.dialog.showModal();
  }

  private fit(): void {
    const extension = this.path.value.split(".").at(-1)!.toLowerCase();
    const format = Object.hasOwn(formats, extension) ? formats[extension] : undefined;
    if (format) this.format.value = extension;
    this.rows.range.hidden = !format?.moves && !this.path.value.includes("#");
    this.rows.frame.hidden = !this.rows.range.hidden;
    this.rows.size.hidden = !format?.pixels;
    this.rows.camera.hidden = !format?.camera;
  }

  private async run(replace: boolean): Promise<void> {
    const { range, size, camera } = this.rows;
    const { position, look_at, fov } = this.viewport.camera();
    const [first, last] = range.hidden ? [this.frame, this.frame] : [this.first, this.last];
    const { node, output } = this.offer!.subjects[this.subject.selectedIndex] ?? {};
    const request = {
      ...{
        path: this.path.value,
        node,
        output,
        replace,
        first: first.valueAsNumber,
        last: last.valueAsNumber,
      },
      ...(!size.hidden && { width: this.width.valueAsNumber, height: this.height.valueAsNumber }),
      ...(!camera.hidden && { color_by: this.viewport.look.color_by }),
      ...(!camera.hidden && this.usesCamera.checked && { position, look_at, fov }),
    };
    this.finish();
    this.running = request.path;
    this.progress.value = 0;
    this.progress.hidden = this.stop.hidden = false;
    this.start.hidden = true;
    try {
      await this.flush();
      const { exists } = await this.connection.request<{ exists?: string }>("export", request);
      if (exists)
        this.finish(
          `${exists} is there already. `,
          button("Replace", "", () => void this.run(true)),
        );
    } catch (problem) {
      this.finish(element("div", { className: "fault" }, capitalized(messageOf(problem))));
    }
  }

  private finish(...outcome: Child[]): void {
    this.running = null;
    this.progress.hidden = this.stop.hidden = true;
    this.start.hidden = false;
    fill(this.outcome, ...outcome);
  }
}
