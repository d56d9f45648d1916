const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const { sourceCommand, tempFolder } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

const PREVIEW = JSON.stringify({ steps: [], changeSummary: { same: 1 } });

test.each([
  ["review", 0],
  ["status --json", 0],
  ["catalogue --json", 1],
])("%s fails when its file takes only %d kB", async (command, kilobytes) => {
  const { env } = await sandboxWith();
  const line = `ulimit -f ${kilobytes}; "$@" ${command} > "$OUT"`;
  const options = { env: { ...process.env, ...env, OUT: path.join(tempFolder(), "out") } };
  const running = promisify(execFile)("bash", ["-c", line, "bash", process.execPath, ...sourceCommand()], options);
  running.child.stdin.end(PREVIEW);
  await expect(running).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining("could not be written") });
});
