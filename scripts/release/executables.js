// The plugin and the command, each as a single executable: a copy of this Node with a bundle inside.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const { inject } = require("postject");
const tar = require("tar");
const { MANIFEST, readOwnFile } = require("../../dist/cli/scaffold/own-package");
const { licencesOf } = require("../lib/licences");

const ROOT = path.join(__dirname, "../..");
const PROGRAMS = { "pulumi-resource-mijnhost": "./provider/plugin/main", mijnhost: "./cli/main" };
const SYSTEM = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
const NODE_FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

function nodeLicence() {
  const prefix = path.resolve(fs.realpathSync(process.execPath), "../..");
  const file = ["LICENSE", "share/doc/nodejs/LICENSE"].map((each) => path.join(prefix, each)).find(fs.existsSync);
  if (!file) throw new Error(`${prefix} lacks Node's licence, so it cannot be bundled. Use a Node from nodejs.org.`);
  return `Node.js ${process.version}\n\n${fs.readFileSync(file, "utf8")}`;
}

/** An executable has no package around it, so it holds the files that `init` and `import` take from there. */
function ownFiles({ schemaText, tarball }) {
  const examples = MANIFEST.files.filter((file) => file.startsWith("examples/"));
  const contents = `
    const files = ${JSON.stringify(Object.fromEntries(examples.map((file) => [file, readOwnFile(file)])))};
    export const MANIFEST = ${JSON.stringify(MANIFEST)};
    export const readOwnFile = (file) => files[file];
    export const packOwnPackage = () => Buffer.from("${tarball.toString("base64")}", "base64");`;
  return {
    name: "own-files",
    setup(build) {
      build.onLoad({ filter: /\/cli\/scaffold\/own-package\.ts$/ }, () => ({ contents }));
      build.onLoad({ filter: /\/schema\.json$/ }, (file) =>
        file.path === path.join(ROOT, "schema.json") ? { contents: schemaText, loader: "json" } : undefined,
      );
    },
  };
}

async function makeExecutable(file, bundle) {
  const [config, blob] = [`${bundle}.json`, `${bundle}.blob`];
  fs.writeFileSync(
    config,
    JSON.stringify({ main: path.basename(bundle), output: blob, disableExperimentalSEAWarning: true }),
  );
  execFileSync(process.execPath, ["--experimental-sea-config", config], { cwd: path.dirname(bundle), stdio: "pipe" });
  fs.copyFileSync(process.execPath, file);
  fs.chmodSync(file, 0o755);
  // macOS runs no program whose signature does not fit.
  const codesign = (...args) => process.platform === "darwin" && execFileSync("codesign", [...args, file]);
  codesign("--remove-signature");
  await inject(file, "NODE_SEA_BLOB", fs.readFileSync(blob), { sentinelFuse: NODE_FUSE, machoSegmentName: "NODE_SEA" });
  codesign("--sign", "-");
}

async function packExecutables({ work, out, ...files }) {
  const bundleOf = (program) => path.join(work, `${program}.js`);
  const builds = Object.entries(PROGRAMS).map(([program, entry]) =>
    esbuild.build({
      absWorkingDir: ROOT,
      stdin: { contents: `require("${entry}").main(process.argv.slice(2));`, resolveDir: ROOT },
      outfile: bundleOf(program),
      bundle: true,
      platform: "node",
      target: "node20",
      // ssh2 works without these native parts, which an executable cannot hold.
      external: ["cpu-features", "*.node"],
      plugins: [ownFiles(files)],
      metafile: true,
      logLevel: "warning",
    }),
  );
  const libraries = licencesOf((await Promise.all(builds)).map(({ metafile }) => metafile));
  const notices = "THIRD-PARTY-LICENSES.txt";
  for (const folder of [work, out])
    fs.writeFileSync(path.join(folder, notices), `${libraries}\n---\n\n${nodeLicence()}`);
  fs.copyFileSync(path.join(ROOT, "LICENSE"), path.join(work, "LICENSE"));
  for (const program of Object.keys(PROGRAMS)) {
    await makeExecutable(path.join(work, program), bundleOf(program));
    const file = path.join(out, `${program}-v${MANIFEST.version}-${SYSTEM}.tar.gz`);
    await tar.create({ cwd: work, file, gzip: true, portable: true }, [program, "LICENSE", notices]);
  }
}

module.exports = { SYSTEM, packExecutables };
