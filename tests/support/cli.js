const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { buildSync } = require("esbuild");

const ROOT = path.join(__dirname, "../..");
const MIJNHOST = path.join(ROOT, "bin/mijnhost");
const GUARDED = ["--require", require.resolve("../../scripts/lib/loopback-only")];
/** Node's arguments for a process that runs our source, and reaches only loopback. */
const ON_SOURCE = [...GUARDED, "--require", require.resolve("tsx/cjs")];

const folders = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

function tempFolder() {
  folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mijnhost-"))));
  return folders.at(-1);
}

let bundle;

/** Node's arguments for the `mijnhost` command. Its source is bundled once, and then starts in a third of the time. */
function sourceCommand() {
  if (!bundle) {
    const folder = tempFolder();
    // The command looks up its own package.
    fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(folder, "node_modules"));
    const outfile = path.join(folder, "mijnhost.js");
    const stdin = { contents: 'require("./cli/main").main(process.argv.slice(2));', resolveDir: ROOT };
    const external = ["cpu-features", "*.node"];
    buildSync({ stdin, outfile, external, bundle: true, platform: "node", target: "node20", logLevel: "error" });
    bundle = outfile;
  }
  return [...GUARDED, bundle];
}

/** Runs the `mijnhost` command against a sandbox: from the source, or else an installed `executable`. */
function mijnhost(sandbox, args, { input = "", executable } = {}) {
  const command = executable ? [...GUARDED, executable] : sourceCommand();
  const options = { env: { ...process.env, ...sandbox.env, MIJNHOST_POLL_INTERVAL: "0.01" } };
  return new Promise((resolve) => {
    execFile(process.execPath, [...command, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
      .stdin.on("error", () => {})
      .end(input);
  });
}

module.exports = { MIJNHOST, ON_SOURCE, mijnhost, sourceCommand, tempFolder };
