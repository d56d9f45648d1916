const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { startSandbox } = require("pulumi-mijnhost/sandbox");
const { sdkOf } = require("./rivals");

const LATENCY_MS = 100;
const ENTRIES = { ours: ".", other: ".", plugin: "dist/sdk/plugin" };
const WRITERS = [...Object.keys(ENTRIES), "baseline", "ownRead", "sharedRead"];

async function timed(sandbox, stack, { command, options }, usageFile) {
  sandbox.requests.length = 0;
  fs.writeFileSync(usageFile, "");
  const started = performance.now();
  let ended;
  // The Automation API makes more CLI calls after the summary, which a user's command does not.
  await stack[command]({ ...options, onOutput: (text) => /^Resources:/m.test(text) && (ended = performance.now()) });
  return {
    seconds: (ended - started) / 1000,
    requests: sandbox.requests.length,
    toAuthority: sandbox.requests.filter(({ path }) => path.startsWith("/acme/")).length,
    puts: sandbox.requests.filter(({ method }) => method === "PUT").length,
    kilobytes: sandbox.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1000,
    ...JSON.parse(fs.readFileSync(usageFile, "utf8").trim().split("\n").at(-1)),
  };
}

/** A contender's own sandbox and stack. The contender "other" is the provider of the checkout at `against`. */
async function enter(contender, { domains = ["example.com"], against, behaviour }, cleanUps) {
  const checkout = contender === "other" ? against : path.join(__dirname, "../..");
  const { createStack, createWorkspace } = require(path.join(checkout, "scripts/lib/workspace"));
  const sandbox = await startSandbox({ latencyMs: LATENCY_MS, domains, ...behaviour });
  cleanUps.push(() => sandbox.close());
  // A zone in use is not empty, and the baseline could not empty one.
  const zones = domains.map((domain) => sandbox.account.zone(domain).add("foreign", "A", "192.0.2.200"));
  const workspace = createWorkspace({ env: sandbox.env });
  cleanUps.push(workspace.remove);
  const usageFile = path.join(workspace.folder, "usage");
  workspace.env.BENCH_USAGE_FILE = usageFile;
  workspace.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve("./usage-probe"))}`;
  const sdk = ENTRIES[contender] ? require(path.join(checkout, ENTRIES[contender])) : sdkOf(contender);
  let current;
  // The provider of an inline program is found from where its stack was made.
  process.chdir(checkout);
  const stack = await createStack(workspace, { program: async () => void current.program(sdk) });
  return async (step) => {
    if (step.skips?.includes(contender)) return [];
    current = step;
    const timing = await timed(sandbox, stack, step, usageFile);
    timing.stateKilobytes = fs.statSync(path.join(workspace.folder, ".pulumi/stacks/project/dev.json")).size / 1000;
    if (WRITERS.includes(contender)) for (const zone of zones) assert.equal(zone.records.length, step.rows + 1);
    return [{ step: step.name, contender, timing }];
  };
}

/**
 * Runs steps of `{ name, command, program, rows, repeats, skips }` in new stacks. `rows` is what each zone must then hold of ours.
 * The contenders take turns at each step, since a machine's speed drifts within a minute.
 */
async function measure({ contenders, steps, ...setting }) {
  const cleanUps = [];
  try {
    const players = [];
    for (const contender of contenders) players.push(await enter(contender, setting, cleanUps));
    const samples = [];
    for (const step of steps)
      for (let turn = 0; turn < (step.repeats ?? 1); turn++)
        for (const play of players) samples.push(...(await play(step)));
    return samples;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

module.exports = { LATENCY_MS, measure };
