// Random histories, in a process of their own because jest's sandbox slows them down.
const { execFile } = require("node:child_process");

const SCRIPT = require.resolve("../../scripts/histories");
const RUNS = 500;
/** Histories make much short-lived garbage. */
const LARGER_NURSERY = "--max-semi-space-size=64";

function playFrom(seed) {
  return new Promise((resolve) => {
    const args = [LARGER_NURSERY, SCRIPT, "--runs", RUNS, "--seed", seed, "--explain", 2].map(String);
    execFile(process.execPath, args, (error, stdout, stderr) => resolve({ failed: error !== null, stdout, stderr }));
  });
}

test.each([1, 501, 1001, 1501])(`${RUNS} histories from seed %d break no rule`, async (seed) => {
  const { failed, stdout, stderr } = await playFrom(seed);
  if (failed) throw new Error(stdout + stderr);
  expect(stdout).toMatch(new RegExp(`^${RUNS} histories .* [1-9]\\d* faults\\. 0 broke a rule\\.$`, "m"));
});
