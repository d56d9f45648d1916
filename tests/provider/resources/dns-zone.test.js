const { created, managed, newRun } = require("../../support/direct");
const { certificateInputs, record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const hosts = (count) =>
  Array.from({ length: count }, (_, n) => ({ name: `host${n}`, type: "A", values: ["192.0.2.1"] }));
const zoneOf = (records, more) => ({ domain: "example.com", records, ...more });

test("a create that would remove or alter rows names them, and needs adopt", async () => {
  const sandbox = await sandboxWith();
  sandbox.zone.add("old", "A", "192.0.2.9").add("host0", "A", "192.0.2.8");
  const zone = managed(sandbox, "DnsZone");
  await expect(zone.preview(zoneOf(hosts(1)))).rejects.toThrow(
    /adopt: true.*~ host0 A 192.0.2.8 -> 192.0.2.1.*- old A 192.0.2.9/s,
  );
  await zone.up(zoneOf(hosts(1), { adopt: true }));
  expect(sandbox.zone.records).toMatchObject([{ name: "host0.example.com.", value: "192.0.2.1" }]);
  await zone.destroy();
  expect(sandbox.zone.records).toHaveLength(1);
  expect(zone.said).toMatch(/Its records stay/);
});

test("removing more than 30% needs allowMassDelete", async () => {
  const sandbox = await sandboxWith();
  const zone = await created(sandbox, "DnsZone", zoneOf(hosts(10)));
  expect(await zone.preview(zoneOf(hosts(7)))).toBe("update");
  await expect(zone.preview(zoneOf(hosts(6)))).rejects.toThrow(/remove 4 of the 10 records/);
  await zone.up(zoneOf([], { allowMassDelete: true }));
  expect(sandbox.zone.records).toEqual([]);
});

test("it spares ignored and validation records, and mends other drift", async () => {
  const sandbox = await sandboxWith();
  const inputs = zoneOf(hosts(2), {
    ignoreRecords: [{ name: "*.dyn" }, { name: "@", type: "txt" }],
    undeclaredRecords: "remove",
  });
  const zone = await created(sandbox, "DnsZone", inputs);
  await created(sandbox, "Certificate", await certificateInputs(sandbox));
  sandbox.zone.add("a.b.dyn", "A", "192.0.2.5").add("@", "TXT", "theirs");
  await zone.expectSettled(inputs);
  sandbox.zone.add("stray", "A", "192.0.2.6").remove("host1", "A");
  await zone.refresh();
  await zone.up(inputs);
  expect(sandbox.zone.records.map(({ name }) => name.split(".")[0].slice(0, 5)).sort()).toEqual([
    expect.stringMatching(/^_/),
    "a",
    "examp",
    "host0",
    "host1",
  ]);
  await zone.expectSettled(inputs);
});

test("a DnsRecord that the zone does not ignore is refused, in either order", async () => {
  const sandbox = await sandboxWith();
  const both = [
    ["DnsZone", zoneOf(hosts(1))],
    ["DnsRecord", record("www", "A", "192.0.2.1")],
  ];
  for (const [[firstKind, first], [secondKind, second]] of [both, both.toReversed()]) {
    const run = newRun(sandbox);
    await managed(sandbox, firstKind).preview(first, run);
    await expect(managed(sandbox, secondKind).preview(second, run)).rejects.toThrow(/the two would fight/);
  }
});

test("zone text that is only respelt, or whose TTLs are rounded, is no change", async () => {
  const sandbox = await sandboxWith({ ttlStep: 60 });
  const zone = await created(sandbox, "DnsZone", {
    domain: "example.com",
    zonefile: "@ 61 IN NS ns1.mijn.host.\nwww 61 IN A 192.0.2.1\n",
  });
  expect(zone.said).toMatch(/apex NS record is mijn.host's and is left out/);
  await zone.expectSettled({ domain: "example.com", zonefile: "\uFEFF; ours\r\nWWW.example.com. 1m1s A 192.0.2.1" });
});

test("creating and changing 1,000 records each take at most 10 requests", async () => {
  const sandbox = await sandboxWith();
  const zone = managed(sandbox, "DnsZone");
  for (const ttl of [300, 600]) {
    sandbox.requests.length = 0;
    await zone.up(zoneOf(hosts(1000).map((set) => ({ ...set, ttl }))));
    expect(sandbox.requests.length).toBeLessThanOrEqual(10);
    expect(sandbox.zone.records.filter((row) => row.ttl === ttl)).toHaveLength(1000);
  }
});

test("an import declares the zone as it is, odd rows included", async () => {
  const sandbox = await sandboxWith();
  sandbox.zone
    .add("@", "TXT", "a", 60)
    .add("@", "TXT", "b", 1800)
    .add("bad", "MX", "no priority here")
    .add("www", "CNAME", "Example.org");
  const zone = managed(sandbox, "DnsZone");
  const inputs = await zone.import("Example.com");
  expect(inputs.ignoreRecords).toEqual([{ name: "bad", type: "MX" }]);
  await zone.expectSettled(inputs);
  await created(sandbox, "DnsZone", inputs);
  expect(sandbox.writes()).toEqual([]);
});

test.each([
  [{ zonefile: "; nothing\n" }, /holds no records/],
  [{ zonefile: "www A 192.0.2.1", records: [] }, /either records or zonefile/],
  [{ zonefile: "x".repeat(8_000_001) }, /8000000/],
  [
    {
      records: [
        { name: "a", type: "A", values: ["192.0.2.1"], ttl: 60 },
        { name: "a", type: "A", values: ["192.0.2.2"], ttl: 90 },
      ],
    },
    /TTLs 60 and 90/,
  ],
])("bad input %# is refused", async (inputs, message) => {
  await expect(managed(await sandboxWith(), "DnsZone").preview({ domain: "example.com", ...inputs })).rejects.toThrow(
    message,
  );
});

// Under deleteBeforeReplace, Pulumi deletes the old zone before it calls the create, which is too late for a refusal.
test("the plugin refuses a new zone at its create, but a replacement already at its check", async () => {
  const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
  sandbox.account.zone("example.org").add("theirs", "A", "192.0.2.9");
  const occupied = zoneOf(hosts(1), { domain: "example.org" });
  const previewOf = (zone) => zone.preview(occupied, newRun(sandbox, { canDefer: true }));
  await expect(previewOf(managed(sandbox, "DnsZone"))).rejects.toThrow(/^(?!At preview).*adopt: true/s);
  const replaced = await created(sandbox, "DnsZone", zoneOf(hosts(1)));
  await expect(previewOf(replaced)).rejects.toThrow(/^At preview.*adopt: true/s);
});
