// Replaces tsc's dynamic runtime with one file that holds all its modules. Every Pulumi command waits while they load.
const fs = require("node:fs");
const path = require("node:path");
const { buildSync } = require("esbuild");
const { dependencies, exports: entries, name } = require("../package.json");

const root = path.join(__dirname, "..");
// Zod is the slowest to load. The other libraries stay outside, so that a user can update what handles the key and the network.
const external = [name, ...Object.keys(dependencies).filter((library) => library !== "zod")];
const licence = fs.readFileSync(path.join(root, "node_modules/zod/LICENSE"), "utf8");

buildSync({
  absWorkingDir: root,
  entryPoints: ["provider/dynamic/runtime.ts"],
  outfile: entries["./runtime"],
  bundle: true,
  platform: "node",
  target: "node20",
  external,
  footer: { js: `/*! This file holds parts of zod.\n\n${licence}*/` },
  logLevel: "warning",
});
