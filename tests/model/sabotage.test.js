// The histories prove something only if they can fail.
const fs = require("node:fs");
const { SABOTEURS, withSaboteur } = require("./saboteurs");

/** histories.test.js shows that the real provider breaks no rule in these. */
const MOST_SEEDS = 2000;

/** Where the search starts for a saboteur that the first seeds miss. It goes round, so a stale entry only costs time. */
const FIRST_CAUGHT_AT = {
  "notes nothing before a write": 45,
  "saves nothing from a failed run": 41,
  "forgets who holds an object": 16,
  "asks no other process": 206,
  "takes any key for the saved one": 29,
  "orders again while an order is open": 21,
  "reinstalls twice": 210,
  "forgets the writes of earlier runs": 51,
  "adds a value to a set by PATCH": 148,
};

const ROWS = Object.entries(SABOTEURS).flatMap(([file, rows]) => rows.map((row) => [file, ...row]));

async function loadHistories() {
  await require("./resources").prepareCsrs();
  return { ...require("./play"), ...require("./search") };
}

async function seedThatCatches(rule, { play, historyAt }, from = 1) {
  for (let n = 0; n < MOST_SEEDS; n++) {
    const seed = ((from - 1 + n) % MOST_SEEDS) + 1;
    if ((await play(historyAt(seed))).rule === rule) return seed;
  }
  return undefined;
}

test("every row of the architecture's rule table has a saboteur", () => {
  const page = fs.readFileSync(require.resolve("../../docs/architecture.md"), "utf8");
  const [table] = /^\| Rule .*?\n\n/ms.exec(page);
  const files = [...table.matchAll(/`([\w/-]+\.ts)`/g)].map(([, file]) => `provider/${file}`);
  expect(files.sort()).toEqual(Object.keys(SABOTEURS).sort());
});

test.each(ROWS.map((row) => [...row.slice(0, 3), row]))("a %s that %s is caught by the rule of %s", async (...args) => {
  const [file, does, rule, passage, replacement, history] = args.at(-1);
  if (history) expect((await (await loadHistories()).play(history)).rule).toBeUndefined();
  await withSaboteur(file, passage, replacement, async () => {
    const histories = await loadHistories();
    if (history) expect((await histories.play(history)).rule).toBe(rule);
    else expect(await seedThatCatches(rule, histories, FIRST_CAUGHT_AT[does])).toBeDefined();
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
