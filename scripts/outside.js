// Runs the tests against others' software, in a network that has only loopback. Further arguments go to jest.
const { spawnSync } = require("node:child_process");
const { ensureDebian } = require("./lib/debian");

if (process.platform !== "linux" || process.getuid() !== 0) {
  console.error("These tests need Linux, root, and the Debian packages that .ci/run installs.");
  process.exit(1);
}
ensureDebian();
const jest = [
  process.execPath,
  require.resolve("jest/bin/jest"),
  ...process.argv.slice(2),
  "--selectProjects",
  "outside",
];
const command = ["--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh", ...jest];
process.exitCode = spawnSync("unshare", command, { stdio: "inherit" }).status ?? 1;
