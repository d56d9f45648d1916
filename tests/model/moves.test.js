const { withSaboteur } = require("./saboteurs");

const SEEDS = Array.from({ length: Number(process.env.TEST_MOVES ?? 15) }, (_, n) => n + 1);

test.each(SEEDS)("a signed domain moves in, out and back without an outage, with seed %d", async (seed) => {
  const { refusals, ...outcome } = await require("./move").playMove(seed);
  expect(outcome).toEqual({ outages: [], hosts: undefined, signed: true, left: [], charges: 1 });
  expect(refusals).toBeGreaterThan(3);
});

test.each([
  ["the old DS", "registry.ts", 'waitMs("ds", dsTtl,', "0 * $&"],
  ["the old nameservers", "registry.ts", 'waitMs("delegation", delegationTtl,', "0 * $&"],
  ["the DS before a transfer", "transfer.ts", 'if (shown === "yes")', "if (false)"],
])("without the wait for %s, the domain goes down", (_, file, passage, replacement) =>
  withSaboteur(`provider/resources/domain/${file}`, passage, replacement, async () => {
    const outages = [];
    for (const seed of SEEDS)
      if (!outages.includes("bogus"))
        outages.push(...(await require("./move").playMove(seed, { untilBogus: true })).outages);
    expect(outages).toContain("bogus");
  }),
);
