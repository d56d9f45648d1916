// What a preview says. tests/engine/previews.test.js reads the same under the real CLI.
const { UNKNOWN } = require("../../../dist/provider/framework/wire");
const { created, managed } = require("../../support/direct");
const { CONTACT, record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const set = (name, type, ...values) => ({ name, type, values });
const zoneOf = (records, more) => ({ domain: "example.com", records, ...more });
const KNOWN = [set("@", "MX", "10 a.example.net."), set("www", "A", "192.0.2.1"), set("old", "A", "192.0.2.2")];

async function linesOf(resource, inputs) {
  resource.messages.length = 0;
  await resource.preview(inputs);
  return resource.said.split("\n").sort();
}

describe("a zone that is known only in part", () => {
  test("names every change that is known, and marks the rest", async () => {
    const zone = await created(await sandboxWith(), "DnsZone", zoneOf(KNOWN));
    const next = [set("@", "MX", "10 b.example.net."), set("www", "A", UNKNOWN), set("*", "A", UNKNOWN)];
    expect(await linesOf(zone, zoneOf(next))).toEqual([
      "[loss] example.com: - old A 192.0.2.2",
      "[not known yet] example.com: + * A (not known yet)",
      "[not known yet] example.com: ~ www A 192.0.2.1 -> (not known yet)",
      "example.com: ~ @ MX 10 a.example.net. -> 10 b.example.net.",
    ]);
  });

  test("is refused without adopt, before the server that it waits for is ordered", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("theirs", "A", "192.0.2.9");
    const preview = managed(sandbox, "DnsZone").preview(zoneOf([set("www", "A", UNKNOWN)]));
    await expect(preview).rejects.toThrow(/set adopt: true[^]*theirs A/);
  });

  test("gives no token that the known records would void", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", zoneOf(KNOWN));
    sandbox.zone.add("theirs", "A", "192.0.2.9");
    const lines = await linesOf(zone, zoneOf([...KNOWN, set("new", "A", UNKNOWN)], { undeclaredRecords: "refuse" }));
    expect(lines).toContain("[loss] example.com: - theirs A 192.0.2.9");
    expect(lines.join()).toMatch(/needs confirmChange/);
    expect(lines.join()).not.toMatch(/change-\w{12}/);
  });

  test.each([{ records: UNKNOWN }, { records: [set(UNKNOWN, "A", "192.0.2.1")] }, { zonefile: UNKNOWN }])(
    "may lose any record with %j",
    async (unknown) => {
      const zone = await created(await sandboxWith(), "DnsZone", zoneOf(KNOWN));
      expect(await linesOf(zone, zoneOf(undefined, unknown))).toEqual([expect.stringMatching(/^\[loss] \[not known/)]);
    },
  );
});

test("a record whose values are not known shows the old ones", async () => {
  const www = await created(await sandboxWith(), "DnsRecord", record("www", "A", "192.0.2.1"));
  expect(await linesOf(www, record("www", "A", UNKNOWN))).toEqual([
    "[not known yet] example.com: ~ www A 192.0.2.1 -> (not known yet)",
  ]);
});

test("a value from the API cannot steer a terminal, or hide the next line", async () => {
  const sandbox = await sandboxWith();
  const zone = await created(sandbox, "DnsZone", zoneOf(KNOWN));
  sandbox.zone.add("a", "TXT", "<{%reset%}>\u001b[2J\u202e\n[loss] x").add("b", "TXT", "last");
  await zone.refresh();
  const lines = await linesOf(zone, zoneOf(KNOWN));
  expect(lines).toHaveLength(2);
  expect(lines.join()).not.toMatch(/<\{%|[\p{Cc}\p{Cf}]/u);
});

describe("numbers where text is expected, as YAML gives them", () => {
  test("warn where a leading zero matters", async () => {
    const profile = managed(await sandboxWith(), "ContactProfile");
    await profile.preview({ ...CONTACT, postalCode: 567 });
    expect(profile.said).toMatch(/postalCode is a number .* Put it in quotes/);
  });

  test("are refused when they have lost digits", async () => {
    const sandbox = await sandboxWith();
    const inputs = record("@", "TXT", Number("12345678901234567890"));
    await expect(managed(sandbox, "DnsRecord").up(inputs)).rejects.toThrow(/values.*quotes/);
    expect(sandbox.writes()).toEqual([]);
  });
});
