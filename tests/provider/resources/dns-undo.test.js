// Nothing is lost for good: old rows are printed and kept, and removing other people's needs consent.
const { parseZonefile } = require("../../../provider/dns/zonefile/parse");
const { created, managed, newRun } = require("../../support/direct");
const { record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const set = (name, type, ...values) => ({ name, type, values });
const hosts = (count, value = "192.0.2.1") => Array.from({ length: count }, (_, n) => set(`host${n}`, "A", value));
const zoneOf = (records, more) => ({ domain: "example.com", records, ...more });
const WWW = set("www", "A", "192.0.2.1");
const REMOVING = { undeclaredRecords: "remove" };
const KEY = `v=DKIM1; p=${"A".repeat(400)}`;

const refusalOf = (work) =>
  work.then(
    () => Promise.reject(new Error("It was not refused.")),
    ({ message }) => message,
  );
const tokenIn = (message) => /confirmChange: "([^"]+)"/.exec(message)[1];
const rowsIn = (text) =>
  parseZonefile(text, "example.com").rows.map(({ name, ttl, type, value }) => `${name} ${ttl} ${type} ${value}`);
const printedRows = ({ said }) => (said.match(/^\S+\. \d+ IN .*/gm) ?? []).flatMap(rowsIn);

describe("old rows are printed as zone text", () => {
  test("by a zone, before the write and not at preview; undeclared ones are kept in removedRecords", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", zoneOf([WWW, ...hosts(1)]));
    sandbox.zone.add("k._domainkey", "TXT", KEY, 1234);
    const next = zoneOf([{ ...WWW, ttl: 60 }], REMOVING);
    await zone.preview(next);
    expect(printedRows(zone)).toEqual([]);
    let printed;
    sandbox.inject({ method: "PATCH", onHit: () => (printed = printedRows(zone)) });
    const { removedRecords } = await zone.up(next);
    const dkim = `k._domainkey.example.com 1234 TXT ${KEY}`;
    expect(printed).toEqual(["www.example.com 900 A 192.0.2.1", "host0.example.com 900 A 192.0.2.1", dkim]);
    expect(rowsIn(removedRecords.join("\n"))).toEqual([dkim]);
    await zone.expectSettled(next);
    expect((await zone.up(zoneOf(hosts(1)))).removedRecords).toEqual(removedRecords);
  });

  test("by a record that displaces, overwrites and deletes", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("www", "TXT", KEY, 77);
    const www = await created(sandbox, "DnsRecord", record("www", "CNAME", "example.org", { adopt: true }));
    await www.up(record("www", "CNAME", "example.net", { ttl: 60 }));
    await www.destroy();
    expect(printedRows(www)).toEqual([
      `www.example.com 77 TXT ${KEY}`,
      "www.example.com 900 CNAME example.org.",
      "www.example.com 60 CNAME example.net.",
    ]);
  });
});

test("removedRecords survives a write whose read-back fails, and holds the last 1,000 rows", async () => {
  const sandbox = await sandboxWith();
  const zone = await created(sandbox, "DnsZone", zoneOf([WWW]));
  sandbox.zone.add("first", "A", "192.0.2.9");
  const outage = { method: "GET", path: "/domains/example.com/dns", times: Infinity, answer: { status: 403 } };
  sandbox.inject({ method: "DELETE", afterEffect: true, onHit: () => sandbox.inject(outage) });
  await refusalOf(zone.up(zoneOf([WWW, ...hosts(1)], REMOVING)));
  expect(zone.outputs.removedRecords).toEqual(["first.example.com. 900 IN A 192.0.2.9"]);
  sandbox.clearFaults();
  for (let n = 0; n < 1002; n++) sandbox.zone.add(`stray${n}`, "A", "192.0.2.9");
  const { removedRecords } = await zone.up(zoneOf([WWW], { ...REMOVING, allowMassDelete: true }));
  expect([removedRecords.length, removedRecords.at(-1)]).toEqual([1000, "stray1001.example.com. 900 IN A 192.0.2.9"]);
  expect(zone.said).toMatch(/2 of the removed rows do not fit/);
  expect(zone.said).toMatch(/allowMassDelete allows every mass delete.*confirmChange/);
});

test("removedRecords holds 500,000 characters at most", async () => {
  const sandbox = await sandboxWith();
  for (let n = 0; n < 9; n++) sandbox.zone.add(`long${n}`, "TXT", "x".repeat(60_000));
  const { outputs } = await created(sandbox, "DnsZone", zoneOf([WWW], { adopt: true }));
  expect(outputs.removedRecords.map((line) => line[4]).join("")).toBe("12345678");
});

describe("undeclaredRecords: refuse", () => {
  const refusing = (records, more) => zoneOf(records, { undeclaredRecords: "refuse", ...more });
  const TIMED = { ...WWW, ttl: 60 };
  const codeAfter = (message, input) =>
    new Function(`return [${new RegExp(`add this to ${input}.*((\n  .*)+)`).exec(message)[1]}]`)();

  test("stops an unrelated edit, and its code keeps every row", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", refusing([WWW]));
    sandbox.zone.add("odd", "TXT", 'a "b" ${c}\\; d', 77).add("www", "A", "192.0.2.2").add("*", "MX", "no priority");
    const message = await refusalOf(zone.up(refusing([TIMED], { adopt: true, allowMassDelete: true })));
    const pasted = refusing([TIMED, ...codeAfter(message, "records")], {
      ignoreRecords: codeAfter(message, "ignoreRecords"),
    });
    await zone.up(pasted);
    expect(sandbox.zone.records.map(({ ttl }) => ttl).sort()).toEqual([60, 60, 77, 900]);
    await zone.expectSettled(pasted);
  });

  test("gives zone text for a zonefile", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("k._domainkey", "TXT", KEY, 77);
    const inputs = {
      domain: "example.com",
      zonefile: "www 60 A 192.0.2.1\n",
      undeclaredRecords: "Refuse",
      adopt: true,
    };
    const zone = managed(sandbox, "DnsZone");
    const [, line] = /add this to zonefile.*\n(.*)/.exec(await refusalOf(zone.up(inputs)));
    await zone.up({ ...inputs, zonefile: inputs.zonefile + line });
    expect(sandbox.zone.find("k._domainkey", "TXT")).toMatchObject([{ value: KEY, ttl: 77 }]);
  });

  test("a token consents to its own change, once", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", refusing([WWW]));
    sandbox.zone.add("stray", "A", "192.0.2.9");
    const confirmChange = tokenIn(await refusalOf(zone.preview(refusing([TIMED]))));
    await expect(zone.up(refusing([], { confirmChange }))).rejects.toThrow(/is for another change/);
    sandbox.zone.add("later", "A", "192.0.2.9");
    await expect(zone.up(refusing([TIMED], { confirmChange }))).rejects.toThrow(/is for another change/);
    sandbox.zone.remove("later", "A").add("_acme-challenge", "TXT", "unrelated").records.reverse();
    await zone.refresh();
    await zone.up(refusing([TIMED], { confirmChange: ` ${confirmChange.toUpperCase()} ` }));
    expect(sandbox.zone.values("stray", "A")).toEqual([]);

    sandbox.zone.add("stray", "A", "192.0.2.9").find("www", "A")[0].ttl = 900;
    await zone.refresh();
    await expect(zone.up(refusing([TIMED], { confirmChange }))).rejects.toThrow(/is for another change/);
  });

  test("a token still covers the rest of a change that failed halfway", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", refusing([WWW]));
    sandbox.zone.add("one", "A", "192.0.2.9").add("two", "A", "192.0.2.9");
    const inputs = refusing([TIMED], { confirmChange: tokenIn(await refusalOf(zone.preview(refusing([TIMED])))) });
    sandbox.inject({ method: "DELETE", skip: 1, answer: { status: 403 } });
    await refusalOf(zone.up(inputs));
    expect(sandbox.zone.records).toHaveLength(2);
    expect((await zone.up(inputs)).removedRecords).toHaveLength(2);
    expect(sandbox.zone.records).toHaveLength(1);
  });

  test.each(["records", "zonefile"])("a row that %s took over after a refresh can be dropped", async (key) => {
    const sandbox = await sandboxWith();
    const text = (sets) => sets.map(({ name, values }) => `${name} 900 A ${values[0]}`).join("\n");
    const declaring = (...sets) => refusing(undefined, { [key]: key === "records" ? sets : text(sets) });
    const zone = await created(sandbox, "DnsZone", declaring(WWW));
    sandbox.zone.add("new", "A", "192.0.2.9");
    await zone.refresh();
    await expect(zone.up(declaring(WWW))).rejects.toThrow(/never declared/);
    // This is what ignoreChanges makes of the input.
    expect(await zone.preview(zone.state.inputs)).toBe("same");
    const both = declaring(WWW, { ...set("new", "A", "192.0.2.9"), ttl: 900 });
    await zone.up(both);
    await zone.expectSettled(both);
    expect((await zone.up(declaring(WWW))).removedRecords).toEqual([]);
    expect(sandbox.zone.records).toHaveLength(1);
  });

  test("is no diff for an import, and holds from then on", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("www", "A", "192.0.2.1");
    const zone = managed(sandbox, "DnsZone");
    const inputs = { ...(await zone.import("example.com")), undeclaredRecords: "refuse" };
    await zone.expectSettled(inputs);
    sandbox.zone.add("new", "A", "192.0.2.9");
    expect(await refusalOf(zone.up({ ...inputs, records: [] }))).not.toContain("www");
  });
});

describe("undeclaredRecords: keep", () => {
  const keeping = (records, more) => zoneOf(records, { undeclaredRecords: "keep", ...more });
  const SPF = { ...set("@", "TXT", "v=spf1 -all"), ttl: 300 };

  test("spares other rows without drift, and removes what the program drops", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("theirs", "A", "192.0.2.9");
    const zone = await created(sandbox, "DnsZone", keeping([WWW, SPF]));
    sandbox.zone.add("@", "TXT", "token", 3600).add("www", "A", "192.0.2.9");
    await zone.expectSettled(keeping([WWW, SPF]));
    await zone.up(keeping([SPF]));
    expect(sandbox.zone.records.map(({ value }) => value).sort()).toEqual([
      "192.0.2.9",
      "192.0.2.9",
      "token",
      "v=spf1 -all",
    ]);
    expect(zone.said).not.toMatch(/from outside|another TTL/);
    expect(await zone.preview(zoneOf([SPF], REMOVING))).toBe("update");
  });

  test.each([
    ["www", "A", "192.0.2.9"],
    ["www", "CNAME", "example.org."],
    ["@", "TXT", "v=spf1 mx -all"],
  ])("%s %s in the place of a declared row needs a token", async (name, type, value) => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", keeping([WWW, SPF]));
    sandbox.zone.remove(name, name === "www" ? "A" : "TXT").add(name, type, value);
    await zone.refresh();
    const confirmChange = tokenIn(await refusalOf(zone.up(keeping([WWW, SPF]))));
    await zone.up(keeping([WWW, SPF], { confirmChange }));
    expect(sandbox.zone.records.map((row) => row.value).sort()).toEqual(["192.0.2.1", "v=spf1 -all"]);
  });

  test("lets DnsRecords of the stack live in the zone, apart from one that the zone is dropping", async () => {
    const sandbox = await sandboxWith();
    const zone = await created(sandbox, "DnsZone", keeping([WWW, SPF]));
    const run = newRun(sandbox);
    await zone.preview(keeping([SPF]), run);
    const preview = (...args) => managed(sandbox, "DnsRecord").preview(record(...args), run);
    expect(await preview("other", "A", "192.0.2.2")).toBe("create");
    expect(await preview("@", "TXT", "token", { shared: true })).toBe("create");
    await expect(preview("www", "A", "192.0.2.1", { adopt: true })).rejects.toThrow(/would fight/);
  });
});

test("a token serves the mass-delete brake", async () => {
  const sandbox = await sandboxWith();
  const zone = await created(sandbox, "DnsZone", zoneOf(hosts(20)));
  const confirmChange = tokenIn(await refusalOf(zone.preview(zoneOf(hosts(12)))));
  await zone.up(zoneOf(hosts(12), { confirmChange }));
  await expect(zone.up(zoneOf(hosts(4), { confirmChange }))).rejects.toThrow(/remove 8 of the 12/);
  expect(sandbox.zone.records).toHaveLength(12);
});

test.each([
  [hosts(4, "192.0.2.2"), ["This repoints 4 of the 4 records of example.com."]],
  [[], ["This empties the zone example.com."]],
  [hosts(1), ["This removes 3 of the 4 records of example.com."]],
  [[...hosts(3), set("host3", "A", "192.0.2.2")], null],
  [hosts(3), null],
])("the sweeping change %# gets its warning", async (records, warnings) => {
  const zone = await created(await sandboxWith(), "DnsZone", zoneOf(hosts(4)));
  await zone.preview(zoneOf(records));
  expect(zone.said.match(/This \w+ .*com\./g)).toEqual(warnings);
});

test("a value pattern spares only those values, also in a declared set", async () => {
  const sandbox = await sandboxWith();
  sandbox.zone
    .add("@", "TXT", "google-site-verification=a")
    .add("@", "TXT", "old")
    .add("*", "A", "192.0.2.9")
    .add("x", "A", "192.0.2.9");
  const ignoreRecords = [{ name: "@", value: "google-*" }, { name: "\\*" }];
  const inputs = zoneOf([set("@", "TXT", "v=spf1 -all")], { ignoreRecords, adopt: true });
  const zone = await created(sandbox, "DnsZone", inputs);
  expect(zone.outputs.removedRecords).toEqual(['example.com. 900 IN TXT "old"', "x.example.com. 900 IN A 192.0.2.9"]);
  await zone.expectSettled(inputs);
  const run = newRun(sandbox);
  await zone.preview(inputs, run);
  const shared = (value) => managed(sandbox, "DnsRecord").preview(record("@", "TXT", value, { shared: true }), run);
  expect(await shared("google-two")).toBe("create");
  await expect(shared("other")).rejects.toThrow(/would fight/);
  await expect(
    zone.preview(zoneOf([set("@", "TXT", "v=spf1 mx -all")], { ignoreRecords: [{ name: "@", value: "v=spf1*" }] })),
  ).rejects.toThrow(/two SPF values/);
});
