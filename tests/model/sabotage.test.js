// The histories prove something only if they can fail.
const fs = require("node:fs");
const { SABOTEURS, withSaboteur } = require("./saboteurs");

/** histories.test.js shows that the real provider breaks no rule in these. */
const MOST_SEEDS = 2000;

const ROWS = Object.entries(SABOTEURS).flatMap(([file, rows]) => rows.map((row) => [file, ...row]));

async function loadHistories() {
  await require("./resources").prepareCsrs();
  return { ...require("./play"), ...require("./search") };
}

async function seedThatCatches(rule, { play, historyAt }) {
  for (let seed = 1; seed <= MOST_SEEDS; seed++) if ((await play(historyAt(seed))).rule === rule) return seed;
  return undefined;
}

test("every row of the architecture's rule table has a saboteur", () => {
  const page = fs.readFileSync(require.resolve("../../docs/architecture.md"), "utf8");
  const [table] = /^\| Rule .*?\n\n/ms.exec(page);
  const files = [...table.matchAll(/`([\w/-]+\.ts)`/g)].map(([, file]) => `provider/${file}`);
  expect(files.sort()).toEqual(Object.keys(SABOTEURS).sort());
});

test.each(ROWS.map((row) => [...row.slice(0, 3), row]))("a %s that %s is caught by the rule of %s", async (...args) => {
  const [file, , rule, passage, replacement, history] = args.at(-1);
  if (history) expect((await (await loadHistories()).play(history)).rule).toBeUndefined();
  await withSaboteur(file, passage, replacement, async () => {
    const histories = await loadHistories();
    if (history) expect((await histories.play(history)).rule).toBe(rule);
    else expect(await seedThatCatches(rule, histories)).toBeDefined();
  });
});

test("a finding is shrunk to the steps that matter, and printed with what was sent", () => {
  const [file, , rule, passage, replacement] = ROWS.find((row) => row[2] === "announcement");
  return withSaboteur(file, passage, replacement, async () => {
    const histories = await loadHistories();
    const [finding] = await histories.search({ seed: await seedThatCatches(rule, histories), runs: 1 });
    const lines = (await histories.explain(finding)).split("\n");
    expect(lines[0]).toMatch(/^Broken rule, announcement: /);
    expect(lines).toContainEqual(expect.stringMatching(/^ +(POST|PUT|PATCH|DELETE) \//));
    const { slots, steps } = JSON.parse(lines.at(-1));
    expect(slots).toHaveLength(1);
    expect(steps.length).toBeLessThanOrEqual(3);
  });
});
