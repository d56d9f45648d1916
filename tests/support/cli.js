const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const MIJNHOST = path.join(__dirname, "../../bin/mijnhost");
const GUARD = require.resolve("../../scripts/lib/loopback-only");

const folders = [];
afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

function tempFolder() {
  folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mijnhost-"))));
  return folders.at(-1);
}

/** Runs the `mijnhost` command against a sandbox. */
function mijnhost(sandbox, args, executable = MIJNHOST, input = "") {
  const options = { env: { ...process.env, ...sandbox.env, MIJNHOST_POLL_INTERVAL: "0.01" } };
  return new Promise((resolve) => {
    execFile(process.execPath, ["--require", GUARD, executable, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
      .stdin.on("error", () => {})
      .end(input);
  });
}

module.exports = { GUARD, MIJNHOST, mijnhost, tempFolder };
