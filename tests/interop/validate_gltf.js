// node validate_gltf.js VALIDATOR FILE prints the file's errors as JSON.
const [validator, file] = process.argv.slice(2);
const bytes = new Uint8Array(require("fs").readFileSync(file));
require(validator).validateBytes(bytes, {maxIssues: 0}).then((report) => {
  console.log(JSON.stringify(report.issues.messages.filter((issue) => issue.severity === 0).slice(0, 20)));
});
