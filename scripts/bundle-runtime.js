// Replaces tsc's dynamic runtime with one file that holds all its modules. Every Pulumi command waits while they load.
const fs = require("node:fs");
const path = require("node:path");
const { buildSync } = require("esbuild");
const { exports: entries, name } = require("../package.json");
const { licencesOf } = require("./lib/licences");

const root = path.join(__dirname, "..");
// What handles the network or private keys stays outside, so that users can update it.
const UPDATABLE = [
  "axios",
  "https-proxy-agent",
  "proxy-from-env",
  "@peculiar/x509",
  "reflect-metadata",
  "dns-packet",
  "ssh2",
];

const outfile = path.join(root, entries["./runtime"]);
const { metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ["provider/dynamic/runtime.ts"],
  outfile,
  bundle: true,
  platform: "node",
  target: "node20",
  external: [name, ...UPDATABLE],
  metafile: true,
  logLevel: "warning",
});
fs.writeFileSync(path.join(path.dirname(outfile), "runtime.licenses.txt"), licencesOf([metafile]));
