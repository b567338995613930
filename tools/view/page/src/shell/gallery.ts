// What the page offers while no graph is open.
import { element } from "../dom";
import type { Hello } from "../protocol";

export function gallery({ gallery: all = [], folder }: Hello, start: (name: string) => void): HTMLElement {
  const card = (name: string, title: string, description: string) =>
    element(
      "button",
      { className: "card", onclick: () => start(name) },
      element("b", {}, title),
      element("span", {}, description),
    );
  const cardsOf = (kind: string) =>
    all
      .filter(({ name }) => name.startsWith(`${kind}/`))
      .map(({ name, description }) => card(name, name.split("/")[1].replaceAll("_", " "), description));
  return element(
    "div",
    { className: "gallery" },
    element("h1", {}, "Start from one of these"),
    element(
      "p",
      { className: "dim" },
      `It is copied to a new folder in ${folder}. To open a graph of your own, run scree view GRAPH.`,
    ),
    element("h2", {}, "Examples"),
    element("div", {}, card("", "new graph", "A few boxes fall on a floor."), ...cardsOf("examples")),
    element("h2", {}, "Tools"),
    element("div", {}, ...cardsOf("tools")),
  );
}
