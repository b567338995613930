// Bundles the viewer and the player: node build.js FOLDER. Each script ends with the licenses of what it holds.
import { appendFileSync, readFileSync, readdirSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/main.ts", "src/player.ts"],
  outdir: argv[2],
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

for (const [file, { inputs }] of Object.entries(metafile.outputs)) {
  const packages = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const holders = new Map();
  for (const folder of [...new Set(packages)].sort()) {
    const license = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
    const text = readFileSync(`${folder}/${license}`, "utf8").replaceAll("*/", "* /");
    holders.set(text, [...(holders.get(text) ?? []), folder.replace(/^.*node_modules\//, "")]);
  }
  for (const [text, names] of holders) appendFileSync(file, `/*! ${names.join(", ")}\n${text}*/\n`);
}
