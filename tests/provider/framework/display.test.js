// What a preview says. tests/projects/previews.test.js reads the same under the real CLI.
const { check } = require("../../../provider/framework/engine/check");
const { perform } = require("../../../provider/framework/engine/operation");
const { Run } = require("../../../provider/framework/engine/run");
const { resourceOf } = require("../../../provider/resources");
const { UNKNOWN } = require("../../../provider/framework/format/wire");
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
      "example.com: ~ @ MX 10 a.example.net. -> 10 b.example.net. (TTL 900)",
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
  const lines = await linesOf(zone, { ...zoneOf(KNOWN), undeclaredRecords: "remove" });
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

describe("a value that the program gives as a secret", () => {
  const LONG = `hush-${"x".repeat(100)}`;

  test.each([
    ["DnsRecord", record("new", "TXT", "hush-a\nb")],
    ["DnsRecord", record("new", "A", "hush")],
    ["DnsRecord", record("new", "MX", "10 hush!")],
    ["DnsRecord", record("there", "TXT", LONG)],
    ["DnsZone", zoneOf([set("new", "TXT", `${LONG}\tb`)])],
    ["DnsZone", zoneOf(undefined, { zonefile: "new 300 A hush" })],
  ])("is not quoted by the refusal of a %s of %j", async (kind, inputs) => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("there", "TXT", LONG);
    const call = {
      resource: resourceOf(kind),
      name: "secret",
      log: console,
      secretInputs: ["values", "records", "zonefile"],
    };
    const { failures } = await perform(new Run(sandbox.settings), call, (context) => check(context, {}, inputs));
    expect(failures.join()).toContain("[secret]");
    expect(failures.join()).not.toContain("hush");
  });
});

test("moving mail to two servers is a change, and dropping one of them is a loss", async () => {
  const mail = (...hosts) =>
    record(
      "@",
      "MX",
      hosts.map((host) => `10 ${host}.example.net.`),
    );
  const set = await created(await sandboxWith(), "DnsRecord", mail("a"));
  expect((await linesOf(set, mail("b", "c"))).join()).not.toContain("[loss]");
  await set.up(mail("b", "c"));
  expect(await linesOf(set, mail("b"))).toEqual(["[loss] example.com: - @ MX 10 c.example.net."]);
});

test("the code that keeps undeclared rows gives each set as a whole", async () => {
  const sandbox = await sandboxWith();
  const inputs = zoneOf([set("@", "TXT", "v=spf1 -all"), KNOWN[1]], { undeclaredRecords: "refuse" });
  const zone = await created(sandbox, "DnsZone", inputs);
  sandbox.zone.add("@", "TXT", "added").remove("www", "A").add("www", "A", "192.0.2.22");
  await zone.refresh();
  const { message } = await zone.preview(inputs).catch((error) => error);
  expect(message).toContain('{ name: "@", type: "TXT", values: ["v=spf1 -all","added"] },');
  expect(message).toContain('{ name: "www", type: "A", values: ["192.0.2.22"] },');
});

test("an unclear domain order can be written off after orderType was omitted", async () => {
  const sandbox = await sandboxWith();
  const domain = managed(sandbox, "Domain");
  const inputs = { domainName: "shop.example", orderType: "register" };
  sandbox.inject({ path: "/domains/order", answer: { status: 502 } });
  await expect(domain.up(inputs)).rejects.toThrow(/unclear/);
  await expect(domain.up({ domainName: "shop.example", retryOrder: "1" })).rejects.toThrow(/set orderType/);
  await domain.up({ ...inputs, retryOrder: "1" });
  expect(sandbox.ledger).toHaveLength(1);
});

test("the engine is not given the index of a very large zone", async () => {
  const records = Array.from({ length: 2001 }, (_, n) => set(`host${n}`, "A", "192.0.2.1"));
  const zone = await created(await sandboxWith(), "DnsZone", zoneOf(records));
  expect(zone.state.inputs.dnsRecords).toBe("(too many to show)");
  expect(await linesOf(zone, zoneOf(records.slice(1)))).toEqual(["[loss] example.com: - host0 A 192.0.2.1"]);
});
