const { execFileSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const root = path.join(__dirname, "..");
const STAMP = path.join(root, "dist/.built-from");
const INPUTS = [
  ...require("../tsconfig.json").include,
  ...["tsconfig.json", "package.json", "package-lock.json", "schema.json"],
  ...["scripts/build.js", "scripts/bundle-runtime.js", "scripts/lib/licences.js"],
];

function filesIn(entry) {
  const found = fs.statSync(path.join(root, entry), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [entry] : [];
  return fs.readdirSync(path.join(root, entry)).flatMap((name) => filesIn(path.join(entry, name)));
}

function hashOfInputs() {
  const hash = createHash("sha256");
  for (const file of INPUTS.flatMap(filesIn)) hash.update(`${file}\0`).update(fs.readFileSync(path.join(root, file)));
  return hash.digest("hex");
}

/** tsc leaves the output of a file that has gone, and `zone.js` would then hide `zone/index.js`. */
function removeStaleOutput() {
  const dist = path.join(root, "dist");
  for (const file of fs.existsSync(dist) ? fs.readdirSync(dist, { recursive: true }) : []) {
    const source = file.replace(/\.(js|d\.ts)$/, ".ts");
    if (source !== file && !fs.existsSync(path.join(root, source))) fs.rmSync(path.join(dist, file));
  }
}

/** Leaves a current build alone. Every script starts with this, and one may do so while another runs from `dist`. */
function build() {
  const inputs = hashOfInputs();
  if (fs.existsSync(STAMP) && fs.readFileSync(STAMP, "utf8") === inputs) return;
  fs.rmSync(STAMP, { force: true });
  removeStaleOutput();
  for (const script of ["node_modules/typescript/bin/tsc", "scripts/bundle-runtime.js"])
    execFileSync(process.execPath, [script], { cwd: root, stdio: "inherit" });
  fs.writeFileSync(STAMP, inputs);
}

if (require.main === module) build();

module.exports = { build };
