const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { startSandbox } = require("pulumi-mijnhost/sandbox");
const { createStack, createWorkspace } = require("../lib/workspace");
const { sdkOf } = require("./rivals");

const LATENCY_MS = 100;

async function timed(sandbox, stack, command, usageFile) {
  sandbox.requests.length = 0;
  fs.writeFileSync(usageFile, "");
  const started = performance.now();
  let ended;
  // The Automation API makes more CLI calls after the summary, which a user's command does not.
  await stack[command]({ onOutput: (text) => /^Duration:/m.test(text) && (ended = performance.now()) });
  return {
    seconds: (ended - started) / 1000,
    requests: sandbox.requests.length,
    puts: sandbox.requests.filter(({ method }) => method === "PUT").length,
    kilobytes: sandbox.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1000,
    ...JSON.parse(fs.readFileSync(usageFile, "utf8").trim().split("\n").at(-1)),
  };
}

/**
 * Runs steps of `{ name, command, program, rows, repeats }` in one new stack, and returns each step's timings.
 * `rows` is what the zone must then hold of ours.
 */
async function measure(contender, steps) {
  const sandbox = await startSandbox({ latencyMs: LATENCY_MS });
  // A zone in use is not empty, and the baseline could not empty one.
  const zone = sandbox.account.zone("example.com").add("foreign", "A", "192.0.2.200");
  const workspace = createWorkspace({ env: sandbox.env });
  const usageFile = path.join(workspace.folder, "usage");
  workspace.env.BENCH_USAGE_FILE = usageFile;
  workspace.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve("./usage-probe"))}`;
  try {
    const sdk = contender === "ours" ? require("pulumi-mijnhost") : sdkOf(contender);
    let current;
    const stack = await createStack(workspace, { program: async () => void current.program(sdk) });
    const results = {};
    for (current of steps) {
      const timings = (results[current.name] = []);
      while (timings.length < (current.repeats ?? 1))
        timings.push(await timed(sandbox, stack, current.command, usageFile));
      if (contender !== "floor") assert.equal(zone.records.length, current.rows + 1);
    }
    return results;
  } finally {
    workspace.remove();
    await sandbox.close();
  }
}

module.exports = { LATENCY_MS, measure };
