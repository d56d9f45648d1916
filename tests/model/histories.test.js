// Random histories, in a process of their own because jest's sandbox slows them down.
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const SCRIPT = require.resolve("../../scripts/histories");
const RUNS = 500;
const REPLAYED = 40;
/** Histories make much short-lived garbage. */
const LARGER_NURSERY = "--max-semi-space-size=64";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "histories-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const plays = new Map();

/** Plays each range once, however many tests ask for it. */
function playFrom(seed, runs) {
  const folder = path.join(scratch, `${seed}+${runs}`);
  const transcriptOf = (played) => fs.readFileSync(path.join(folder, `${played}.txt`), "utf8");
  const args = [LARGER_NURSERY, SCRIPT, "--runs", runs, "--seed", seed, "--explain", 2, "--transcripts", folder];
  const start = (resolve) =>
    execFile(process.execPath, args.map(String), (error, stdout, stderr) =>
      resolve({ failed: error !== null, stdout, stderr, transcriptOf }),
    );
  if (!plays.has(folder)) plays.set(folder, new Promise(start));
  return plays.get(folder);
}

test.each([1, 501, 1001, 1501])(`${RUNS} histories from seed %d break no rule`, async (seed) => {
  const { failed, stdout, stderr } = await playFrom(seed, RUNS);
  if (failed) throw new Error(stdout + stderr);
  expect(stdout).toMatch(new RegExp(`^${RUNS} histories .* [1-9]\\d* faults\\. 0 broke a rule\\.$`, "m"));
});

test("a seed has the same transcript in another process, which has not played the seeds before it", async () => {
  const first = await playFrom(1, RUNS);
  // Certificates bring the most chance with them: ids, keys and work on other threads.
  let from = RUNS - REPLAYED;
  while (!first.transcriptOf(from).includes("POST /acme/finalize")) from--;
  const second = await playFrom(from, REPLAYED);
  const seeds = Array.from({ length: REPLAYED }, (_, n) => from + n);
  expect(seeds.map(first.transcriptOf).join()).toContain("POST /certificates/order");
  for (const seed of seeds) expect(second.transcriptOf(seed)).toBe(first.transcriptOf(seed));
});
