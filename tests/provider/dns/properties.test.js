const fc = require("fast-check");
const { MijnHostError } = require("../../../provider/shared/errors");
const { fullName, parseRecordName, relativeName } = require("../../../provider/dns/records/names");
const { parseValue } = require("../../../provider/dns/records/values");
const { parseZonefile } = require("../../../provider/dns/zonefile/parse");
const { managed, newRun } = require("../../support/direct");
const { sandboxWith } = require("../../support/sandbox");

const DOMAIN = "example.com";
const SEED = 20261225;
const joined = (parts, separator, maxLength) =>
  fc.array(fc.constantFrom(...parts), { maxLength }).map((chosen) => chosen.join(separator));

/** The result, or undefined for a refusal. Any other error is a crash. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof MijnHostError) return undefined;
    throw error;
  }
}

test("a canonical value is its own canonical form", () => {
  const words = joined(
    [
      "10",
      "0",
      "1",
      "issue",
      "AB12",
      "Mail",
      "bücher.Example.",
      "@",
      ".",
      '"a b"',
      '"',
      "\\",
      "\\034",
      "(",
      ")",
      "192.0.2.1",
      "2001:DB8::0:1",
    ],
    " ",
    4,
  );
  const types = fc.constantFrom(
    "A",
    "AAAA",
    "CNAME",
    "ALIAS",
    "MX",
    "NS",
    "PTR",
    "TXT",
    "SRV",
    "CAA",
    "TLSA",
    "DS",
    "SSHFP",
    "HTTPS",
  );
  const property = fc.property(types, fc.oneof(words, fc.string(), fc.string({ unit: "grapheme" })), (type, text) => {
    const canonical = unlessRefused(() => parseValue(type, text, DOMAIN));
    fc.pre(canonical !== undefined);
    return parseValue(type, canonical, DOMAIN) === canonical;
  });
  fc.assert(property, { seed: SEED, numRuns: 3000 });
});

test("a name reads back from its relative form", () => {
  const property = fc.property(
    joined(["*", "WWW", "_x", "bü", "example", "com", "example.com", ""], ".", 4),
    (text) => {
      const name = unlessRefused(() => parseRecordName(text, DOMAIN));
      fc.pre(name !== undefined);
      return fullName(relativeName(name, DOMAIN), DOMAIN) === name;
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 1000 });
});

test("a TXT value is the same however it is split", () => {
  const quoted = (piece) => `"${piece.replace(/["\\]/g, "\\$&")}"`;
  const property = fc.property(
    fc.array(fc.string(), { minLength: 1 }),
    (pieces) =>
      parseValue("TXT", pieces.map(quoted).join(" "), DOMAIN) === parseValue("TXT", quoted(pieces.join("")), DOMAIN),
  );
  fc.assert(property, { seed: SEED, numRuns: 1000 });
});

test("the zone parser reads a line or names it, and never crashes", () => {
  const noise = fc.oneof(
    joined(["60", "1h", "IN", "A", "TXT", "MX", "192.0.2.1", "mail", '"', '"a"', ";", "\\", "$TTL", "@"], " ", 5),
    fc.string(),
  );
  const rest = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("A 192.0.2.1", '60 IN TXT ( "a" "b" ) ; c', "MX 10 mail") },
    noise,
  );
  const property = fc.property(fc.array(rest, { minLength: 1, maxLength: 6 }), (rests) => {
    try {
      const { sets, notices } = parseZonefile(rests.map((text, n) => `line${n + 1} ${text}`).join("\n"), DOMAIN);
      return rests.every(
        (_, n) =>
          sets.some(({ name }) => name === `line${n + 1}.${DOMAIN}`) ||
          notices.some((notice) => notice.startsWith(`line ${n + 1}:`)),
      );
    } catch (error) {
      return (
        Number(/^zonefile line (\d+): /.exec(error.message)?.[1]) <= rests.length &&
        error instanceof MijnHostError &&
        !/undefined|is not a function/.test(error.message)
      );
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 3000 });
});

describe.each(["replace-all", "replace-one", "append"])("where PATCH means %s and reads lag", (patch) => {
  const VALUES = {
    A: ["192.0.2.1", "192.0.2.2", "192.0.2.3"],
    TXT: ["one", 'say "two"', "x".repeat(300)],
    CNAME: ["a.example.org.", "b.example.org."],
  };
  const set = fc.constantFrom("A", "TXT", "CNAME").chain((type) =>
    fc.record({
      type: fc.constant(type),
      values: fc.subarray(VALUES[type], { minLength: 1, maxLength: type === "CNAME" ? 1 : 3 }),
      ttl: fc.constantFrom(60, 300),
    }),
  );
  const zones = fc.dictionary(fc.constantFrom("a", "b", "c", "*.d"), set, { noNullPrototype: true });
  const foreignRows = fc.subarray([
    ["x.theirs", "A", "192.0.2.9", 77],
    ["y.theirs", "TXT", "MiXed  Case", 5],
    ["y.theirs", "TXT", "other", 6],
    ["z.theirs", "TYPE999", "\\# 0", 900],
  ]);
  const sorted = (rows) => rows.map((row) => row.join(" ")).sort();

  async function applyRecords(sandbox, held, declared) {
    const run = newRun(sandbox);
    const gone = Object.keys(held).filter((name) => !declared[name]);
    await Promise.all(
      Object.entries(declared).map(([name, inputs]) =>
        (held[name] ??= managed(sandbox, "DnsRecord")).up({ domain: DOMAIN, name, ...inputs }, run),
      ),
    );
    await Promise.all(gone.map((name) => held[name].destroy(run)));
    for (const name of gone) delete held[name];
  }

  async function applyZone(sandbox, held, declared) {
    const records = Object.entries(declared).map(([name, inputs]) => ({ name, ...inputs }));
    await (held.zone ??= managed(sandbox, "DnsZone")).up({
      domain: DOMAIN,
      records,
      ignoreRecords: [{ name: "*.theirs" }],
      allowMassDelete: true,
    });
  }

  test.concurrent.each([
    ["DnsRecords", applyRecords],
    ["a DnsZone", applyZone],
  ])("%s end as declared, spare foreign rows, and then write nothing", async (_, apply) => {
    const property = fc.asyncProperty(
      foreignRows,
      fc.array(zones, { minLength: 2, maxLength: 3 }),
      fc.nat(1000),
      async (foreign, versions, seed) => {
        const sandbox = await sandboxWith({ patch, lagMs: 60, seed });
        for (const row of foreign) sandbox.zone.add(...row);
        const held = {};
        for (const declared of versions) {
          await apply(sandbox, held, declared);
          const ours = Object.entries(declared).flatMap(([name, { type, values, ttl }]) =>
            values.map((value) => [name, type, value, ttl]),
          );
          expect(
            sorted(
              sandbox.zone.records.map(({ name, type, value, ttl }) => [
                name.replace(`.${DOMAIN}.`, ""),
                type,
                value,
                ttl,
              ]),
            ),
          ).toEqual(sorted([...foreign, ...ours]));
          // The lag of one run is over before the next starts.
          sandbox.zone.history = [];
        }
        sandbox.requests.length = 0;
        for (const resource of Object.values(held)) await resource.refresh();
        await apply(sandbox, held, versions.at(-1));
        expect(sandbox.writes()).toEqual([]);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: Number(process.env.PROPERTY_RUNS ?? 25) });
  });
});
