// The histories prove something only if they can fail.
const { play } = require("./play");
const { prepareCsrs } = require("./resources");
const { SABOTEURS } = require("./saboteurs");
const { explain, historyAt, search } = require("./search");
const { transcript } = require("./transcript");

const MOST_SEEDS = 1000;

beforeAll(prepareCsrs);

/** The first seed whose history breaks the rule with the saboteur, and no rule without it. */
async function seedThatCatches(rule, startRun) {
  for (let seed = 1; seed <= MOST_SEEDS; seed++) {
    const history = historyAt(seed);
    if ((await play(history, startRun)).rule === rule && (await play(history)).rule === undefined) return seed;
  }
  return undefined;
}

test.each(SABOTEURS)("the rule of %s catches a provider that %s", async (rule, _, startRun) => {
  expect(await seedThatCatches(rule, startRun)).toBeDefined();
});

test("a finding is shrunk to the steps that matter, and printed with what was sent", async () => {
  const [rule, , startRun] = SABOTEURS.find(([name]) => name === "announcement");
  const [finding] = await search({ seed: await seedThatCatches(rule, startRun), runs: 1, startRun });
  const lines = (await explain(finding, startRun)).split("\n");
  expect(lines[0]).toMatch(/^Broken rule, announcement: /);
  expect(lines).toContainEqual(expect.stringMatching(/^ +(POST|PUT|PATCH|DELETE) \//));
  const { slots, steps } = JSON.parse(lines.at(-1));
  expect(slots).toHaveLength(1);
  expect(steps.length).toBeLessThanOrEqual(3);
});

test("a seed always plays out the same", async () => {
  const played = async (seed) => transcript(historyAt(seed), await play(historyAt(seed)));
  for (let seed = 1; seed <= 30; seed++) expect(await played(seed)).toBe(await played(seed));
});
