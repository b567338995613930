// node validate_gltf.mjs VALIDATOR FILE prints the file's errors as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { argv, stdout } from "node:process";

const [validator, file] = argv.slice(2);
const { validateBytes } = createRequire(import.meta.url)(validator);
const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
stdout.write(JSON.stringify(issues.messages.filter((issue) => issue.severity === 0).slice(0, 20)));
