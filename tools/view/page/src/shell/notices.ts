// What went wrong or takes long, with the ways on.
import type { Connection } from "../connection";
import { type Child, button, element, fill } from "../dom";
import type { Activity, Problem, Remark } from "../protocol";

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** From this many seconds on one frame, it may be a loop without end. */
const suspicious = 3;

export class Notices {
  /** For the header. */
  readonly activity = element("span", { className: "activity", role: "status" });
  private readonly doing = element("span");
  private readonly stop = this.stopButton();
  private readonly banners = new Map<string, HTMLElement>();
  /** They lie over the viewport, so that typing moves nothing. */
  private readonly list = element("div", { className: "problems", role: "alert" });
  private readonly problems = new Map<string, Problem[]>();
  private readonly overdue = element("span");
  private readonly overdueBanner = element(
    "div",
    { className: "banner", hidden: true },
    this.overdue,
    this.stopButton(),
  );
  private hasResult = false;
  private drawn = "";

  constructor(
    private readonly parent: HTMLElement,
    over: HTMLElement,
    private readonly connection: Connection,
    private readonly reveal: (place: Remark) => void,
  ) {
    this.activity.append(this.doing, this.stop);
    parent.append(this.overdueBanner);
    over.append(this.list);
    this.showActivity({} as Activity);
    connection.on<Activity>("activity", (activity) => this.showActivity(activity));
    connection.on("close", () => this.showActivity({} as Activity));
  }

  /** Without a message it goes away. */
  banner(name: string, message?: string, ...ways: Child[]): void {
    this.banners.get(name)?.remove();
    if (!message) return;
    const made = element(
      "div",
      { className: "banner", role: "alert" },
      element("span", {}, message),
      ...ways,
    );
    this.banners.set(name, made);
    this.parent.append(made);
  }

  /** One that the user closes. */
  tell(name: string, message: string, ...ways: Child[]): void {
    this.banner(
      name,
      capitalized(message),
      ...ways,
      button("Close", "", () => this.banner(name)),
    );
  }

  show(source: "text" | "frame" | "ahead", problems: Problem[]): void {
    this.problems.set(source, problems);
    this.draw();
  }

  gotResult(): void {
    this.hasResult = true;
  }

  private stopButton(): HTMLButtonElement {
    return button("Stop", "Stop what is running", () => void this.connection.request("stop").catch(() => {}));
  }

  private showActivity({ kind, frame, target, seconds, path, progress }: Activity): void {
    const what = kind === "compile" ? "Compiling" : `Frame ${frame}`;
    this.doing.textContent = !kind
      ? ""
      : kind === "export"
        ? `Writing ${path}: ${Math.floor(100 * progress!)}%`
        : frame < target
          ? `${what} of ${target}…`
          : `${what}…`;
    this.stop.hidden = !kind;
    this.overdueBanner.hidden = !kind || kind === "export" || seconds < suspicious;
    this.overdue.textContent = `${what} has been running for ${seconds} s. If it is a loop without end, edit the graph or stop it.`;
  }

  private draw(): void {
    const of = (source: string) => this.problems.get(source) ?? [];
    const isError = (problem: Problem) => problem.is_error;
    const [isBroken, hasFailed] = [of("text").some(isError), of("frame").some(isError)];
    const all = isBroken ? of("text") : [...of("frame"), ...(hasFailed ? [] : of("ahead")), ...of("text")];
    const key = JSON.stringify(all);
    if (key === this.drawn) return;
    this.drawn = key;
    const again = button("Run again", "", () => void this.connection.request("reload").catch(() => {}));
    const isStale = this.hasResult && (isBroken || hasFailed);
    fill(
      this.list,
      ...all.map((problem) => this.row(problem)),
      all.some(isError) &&
        (isStale || !isBroken) &&
        element(
          "div",
          { className: "problems-foot" },
          isStale && "This is the last good result. ",
          !isBroken && again,
        ),
    );
  }

  private row(problem: Problem): HTMLElement {
    const line = (remark: Remark) => {
      const name = remark.file.split("/").at(-1);
      const place =
        remark.line > 0 && button(`${name}:${remark.line}`, remark.file, () => this.reveal(remark));
      return element("div", {}, place, remark.message);
    };
    return element(
      "div",
      { className: problem.is_error ? "problem is-error" : "problem" },
      line(problem),
      ...problem.notes.map(line),
      problem.hint !== "" && element("div", { className: "dim" }, problem.hint),
    );
  }
}
