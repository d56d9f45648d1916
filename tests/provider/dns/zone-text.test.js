const fc = require("fast-check");
const { MijnHostError } = require("../../../provider/shared/errors");
const { checkRecords } = require("../../../provider/dns/checks");
const { apiValue, declaredMeaning, parseValue, valueMeaning } = require("../../../provider/dns/records/values");
const { rowText, zoneText } = require("../../../cli/zone/zone-text");
const { parseZonefile, scanZonefile } = require("../../../provider/dns/zonefile/parse");

const DOMAIN = "example.com";
const RUNS = Number(process.env.FUZZ_RUNS ?? 500);
const holds = (property) => fc.assert(property, { seed: 20261225, numRuns: RUNS });
const row = (name, ttl, type, value) => ({ name: `${name}.${DOMAIN}.`, ttl, type, value });
const meanings = (rows) =>
  rows.map(({ name, ttl, type, value }) => [name, ttl, type, valueMeaning(type, value, DOMAIN)].join(" ")).sort();

/** Through bytes, as through a file. */
function readBack(rows) {
  const zone = parseZonefile(Buffer.from(zoneText(DOMAIN, rows)).toString(), DOMAIN);
  return { ...zone, rows: zone.rows.map((read) => ({ ...read, name: `${read.name}.` })) };
}

test.each([
  [row("a", 1, "A", "192.0.2.1"), "a.example.com. 1s IN A 192.0.2.1"],
  [{ name: DOMAIN, ttl: 60, type: "mx", value: "10 mail.example.net" }, "example.com. 60 IN MX 10 mail.example.net."],
  [row("a", 60, "CNAME", "www"), "a.example.com. 60 IN CNAME www"],
  [row("a", 60, "TXT", 'a"b\\c;\n\x1b“é'), 'a.example.com. 60 IN TXT "a\\"b\\\\c;\\010\\027\\226\\128\\156é"'],
  [row("a", 60, "TXT", "é".repeat(128)), `a.example.com. 60 IN TXT "${"é".repeat(127)}" "é"`],
  [row("$a b", 60, "MX", "bad (\n$TTL 1"), '\\036a\\032b.example.com. 60 IN MX "bad (\\010$TTL 1"'],
])("%j is one line", (given, line) => expect(rowText(given)).toBe(line));

test("an export declares what it can, and keeps the rest in comments", () => {
  const declarable = [
    row("a", 1, "A", "192.0.2.1"),
    row("a", 300, "A", "192.0.2.2"),
    row("*", 60, "TXT", "v=DKIM1\\; p=“x”"),
    row("long", 60, "TXT", "\x01".repeat(65_000)),
    row("cf", 60, "NS", "a.ns.cloudflare.com"),
    row("h", 60, "HTTPS", '1 svc.example.net alpn="h3,h2"'),
    row("t", 60, "TYPE999", "\\# 0"),
    row(DOMAIN, 60, "CAA", "0 issue ca.example; a=1"),
  ];
  const others = [
    row("bad", 60, "MX", "no priority"),
    row("bad", 60, "MX", "10 mail.example.net."),
    row("both", 60, "CNAME", "example.net."),
    row("both", 60, "TXT", "x"),
    row("spf", 60, "TXT", "v=spf1 -all"),
    row("spf", 60, "TXT", "v=spf1 mx -all"),
    row("u", 60, "URL", "https://example.net/\n"),
    row("k", 60, "DNSKEY", "257 3 13 AAAA"),
  ];
  const { rows, kept } = readBack([...others, ...declarable]);
  expect(meanings(rows)).toEqual(meanings(declarable));
  expect(kept).toHaveLength(others.length);
  expect(kept).toEqual(expect.arrayContaining(others));
  expect(zoneText(DOMAIN, declarable.toReversed())).toBe(zoneText(DOMAIN, declarable));
});

const PIECES = [
  ...'" \\ \\; \\052 ; ( ) “ ” ‘ ’ \' – … . @ * = 0 1 10 ab12 é 😀 mail a.example.net. issue alpn= "a" \\#'.split(" "),
  ...["v=spf1 ", "v=DKIM1; p=", "v=DMARC1;", "192.0.2.1", "0 issue ", "1 . ", "10 ", " IN TXT "],
  ...[" ", " ", " ", "\n", "\r", "\t", "\0", "\u00a0", "\u200b", "\ufeff", "\u2028", "\ufffd"],
];
const soup = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((all) => all.join(""));
const values = fc.oneof({ weight: 4, arbitrary: soup(PIECES, 6) }, fc.string({ unit: "binary" }));
const types = fc.constantFrom(..."TXT TXT TXT A CNAME MX CAA TLSA HTTPS DNAME NAPTR SPF URL".split(" "));

test("whatever a zone holds reads back equal from its export", () => {
  const names = fc.constantFrom("a", "b", "c", "d", "*", "_x+y", "a b", "$ttl", DOMAIN);
  const rows = fc.tuple(names, fc.constantFrom(0, 1, 300, 2 ** 31 - 1), types, values).map((parts) => row(...parts));
  holds(
    fc.property(fc.array(rows, { maxLength: 5 }), (live) => {
      const read = readBack(live);
      expect(meanings([...read.rows, ...read.kept])).toEqual(meanings(live));
    }),
  );
});

test("every TXT value can be declared, and is sent as it was", () =>
  holds(
    fc.property(values, (value) => {
      const meaning = valueMeaning("TXT", value, DOMAIN);
      expect(readBack([row("a", 60, "TXT", value)]).sets[0].values).toEqual([meaning]);
      expect(parseValue("TXT", meaning, DOMAIN)).toBe(meaning);
    }),
  ));

test("a meaning survives being declared, read and sent, so no diff is left", () =>
  holds(
    fc.property(types, values, fc.constantFrom(valueMeaning, declaredMeaning), (type, value, read) => {
      const meaning = read(type, value, DOMAIN);
      expect(declaredMeaning(type, meaning, DOMAIN)).toBe(meaning);
      expect(valueMeaning(type, meaning, DOMAIN)).toBe(meaning);
      expect(valueMeaning(type, apiValue(type, meaning), DOMAIN)).toBe(meaning);
      expect(rowText(row("a", 60, type, value))).not.toMatch(/[\p{Cc}\u2028\u2029]/u);
    }),
  ));

test("any text ends in records that the checks can judge, or in an error with a line", () => {
  const starts = [
    "\na TXT ",
    "\n_dmarc TXT ",
    "\nb MX ",
    "\nc CNAME ",
    "\n@ CAA ",
    "\nd 1 HTTPS ",
    "\n$ORIGIN ",
    "\n$TTL ",
  ];
  holds(
    fc.property(soup([...PIECES, ...starts, ...starts], 20), (noise) => {
      const text = `z TXT ${noise}`;
      const { sets, faults } = scanZonefile(text, DOMAIN);
      for (const { message } of [...faults, ...checkRecords(sets, DOMAIN, { whole: true })])
        expect(message).toMatch(/^(?!.*undefined).{20,}\.$/s);
      if (faults.length === 0) return void expect(parseZonefile(text, DOMAIN).sets).toEqual(sets);
      expect(() => parseZonefile(text, DOMAIN)).toThrow(MijnHostError);
      expect(() => parseZonefile(text, DOMAIN)).toThrow(`zonefile line ${faults[0].line}: `);
    }),
  );
});
