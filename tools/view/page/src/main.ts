// The page of `scree view`.
import "./theme.css";
import "./shell/shell.css";
import { Connection } from "./connection";
import { button, element, messageOf } from "./dom";
import type { Hello, Setting } from "./protocol";
import { gallery } from "./shell/gallery";
import { Layout } from "./shell/layout";
import { Notices } from "./shell/notices";
import { Studio } from "./shell/studio";

const connection = new Connection();
const layout = new Layout();
const notices = new Notices(layout.banners, layout.viewport, connection, (place) => studio?.reveal(place));
let hello: Hello;
let home: HTMLElement | undefined;
let studio: Studio | undefined;
let path: string | undefined;

function tellOfFailure(request: Promise<unknown>): void {
  request.catch((problem) => notices.tell("request", messageOf(problem)));
}

/** The values of the controls lived in the server that was stopped. */
function offerToRestore(settings: Setting[]): void {
  const restore = button("Set them again", "", () => {
    notices.banner("restore");
    tellOfFailure(Promise.all(settings.map(([name, text]) => connection.request("set", { name, text }))));
  });
  const list = settings.map((setting) => setting.join("=")).join(", ");
  notices.tell("restore", `Before the server was started again, these were set: ${list}.`, restore);
}

layout.header.append(element("b", {}, "Scree"));
connection.on<Hello>("hello", (greeting) => {
  const isAnother = hello !== undefined && hello.server !== greeting.server;
  hello = greeting;
  if (isAnother && (!studio || hello.gallery)) return location.reload();
  if (isAnother && studio?.controls.settings.length) offerToRestore(studio.controls.settings);
  if (studio) studio.hello = hello;
  if (studio || home || !hello.gallery) return;
  home = gallery(hello, (name) => tellOfFailure(connection.request("start", { name })));
  document.body.append(home);
});
connection.on<{ name: string; path: string }>("opened", (file) => {
  if (path !== undefined && path !== file.path) return location.reload();
  path = file.path;
  home?.remove();
  layout.body.hidden = false;
  document.title = `${file.name.split("/").at(-1)} – Scree`;
  studio ??= new Studio(layout, connection, notices, file, hello);
});
connection.on("close", () => {
  document.body.classList.add("is-offline");
  notices.banner(
    "server",
    "The server has stopped. What you type is kept. Start scree view again and open its link, and this tab goes on.",
  );
});
connection.on("open", () => {
  document.body.classList.remove("is-offline");
  notices.banner("server");
});
