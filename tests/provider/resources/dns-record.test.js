const { created, managed, newRun } = require("../../support/direct");
const { record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const READINGS = ["replace-all", "replace-one", "append"];
const WWW = record("www", "A", "192.0.2.1");

describe("diffs settle", () => {
  test.each(["bare", "quoted", "split"])("for a long TXT value that comes back %s", async (txtForm) => {
    const sandbox = await sandboxWith({ txtForm });
    const key = `v=DKIM1; n="a\\b"; p=${"A".repeat(400)}`;
    const dkim = await created(sandbox, "DnsRecord", record("key._domainkey", "TXT", key));
    expect(sandbox.zone.values("key._domainkey", "TXT")).toEqual([key]);
    await dkim.expectSettled(record("key._domainkey", "TXT", key));
    await dkim.destroy();
    expect(sandbox.zone.records).toEqual([]);
  });

  test.each([
    [record("www", "CNAME", "example.org"), record("WWW.example.com.", "cname", "Example.org."), "example.org."],
    [record("@", "MX", "1 ASPMX.L.GOOGLE.COM."), record("", "MX", " 1  aspmx.l.google.com"), "1 aspmx.l.google.com."],
    [
      record("@", "CAA", "0 issue letsencrypt.org"),
      record("example.com", "CAA", '0 ISSUE "letsencrypt.org"'),
      '0 issue "letsencrypt.org"',
    ],
    [
      record("*", "AAAA", "2001:DB8:0:0:0:0:0:1"),
      { ...record("*.example.com", "AAAA", "2001:db8::1"), domain: "Example.COM." },
      "2001:db8::1",
    ],
  ])("between two spellings of %j", async (first, second, stored) => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, "DnsRecord", first);
    expect(sandbox.zone.records.map(({ value }) => value)).toEqual([stored]);
    await resource.expectSettled(second);
  });

  test("but the case of a TXT value counts", async () => {
    const resource = await created(await sandboxWith(), "DnsRecord", record("@", "TXT", "Ab"));
    expect(await resource.preview(record("@", "TXT", "ab"))).toBe("update");
  });

  test("when the API reverses values and answers in Unicode", async () => {
    const sandbox = await sandboxWith({ domains: ["xn--bcher-kva.example"], reverseLists: true, unicodeNames: true });
    const inputs = { domain: "Bücher.example", name: "straße", type: "A", values: ["192.0.2.1", "192.0.2.2"] };
    const resource = await created(sandbox, "DnsRecord", inputs);
    expect(resource.state.id).toBe("xn--bcher-kva.example/xn--strae-oqa/A");
    await resource.expectSettled({ ...inputs, domain: "xn--bcher-kva.example" });
  });

  test("when the API rounds the TTL, which is said once", async () => {
    const resource = await created(await sandboxWith({ ttlStep: 60 }), "DnsRecord", { ...WWW, ttl: 61 });
    await resource.expectSettled({ ...WWW, ttl: 61 });
    await resource.up({ ...WWW, values: ["192.0.2.2"], ttl: 61 });
    expect(resource.said.match(/TTL 120 instead of 61/g)).toHaveLength(1);
  });

  test("an omitted TTL is 900 at first and is then left alone", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, "DnsRecord", WWW);
    expect(resource.outputs.ttl).toBe(900);
    sandbox.zone.records[0].ttl = 60;
    await resource.expectSettled(WWW);
    await resource.up({ ...WWW, values: ["192.0.2.2"] });
    expect(sandbox.zone.records).toMatchObject([{ ttl: 60 }]);
  });
});

describe.each(READINGS)("where PATCH means %s", (patch) => {
  test("values are swapped with no gap, and other rows stay", async () => {
    const seen = [];
    const sandbox = await sandboxWith({ patch, onAnswer: () => seen.push(sandbox.zone.values("www", "A").length) });
    sandbox.zone.add("*", "A", "192.0.2.9").add("odd", "TYPE65280", "\\# 1 00");
    const foreign = [...sandbox.zone.records];
    const resource = await created(sandbox, "DnsRecord", WWW);
    seen.length = 0;
    for (const values of [["192.0.2.2"], ["192.0.2.3", "192.0.2.4"], ["192.0.2.4", "192.0.2.5"], ["192.0.2.6"]]) {
      await resource.up({ ...WWW, values });
      expect(sandbox.zone.values("www", "A")).toEqual(values);
    }
    expect(seen).not.toContain(0);
    await resource.destroy();
    expect(sandbox.zone.records).toEqual(foreign);
  });

  test("50 at once and an outside writer all land, without a PUT", async () => {
    const sandbox = await sandboxWith({ patch, jitterMs: 20, lagMs: 30 });
    sandbox.inject({ method: "PATCH", skip: 20, onHit: () => sandbox.zone.add("outside", "A", "192.0.2.9") });
    const run = newRun(sandbox);
    await Promise.all(
      Array.from({ length: 50 }, (_, n) => managed(sandbox, "DnsRecord").up({ ...WWW, name: `host${n}` }, run)),
    );
    expect(sandbox.zone.records).toHaveLength(51);
    expect(sandbox.sent("PUT")).toEqual([]);
  });

  test("two stacks each own one TXT value at the apex", async () => {
    const sandbox = await sandboxWith({ patch });
    const [first, second] = [
      record("@", "TXT", "one", { shared: true, ttl: 60 }),
      record("@", "TXT", "two", { shared: true, ttl: 1800 }),
    ];
    const [a, b] = [await created(sandbox, "DnsRecord", first), await created(sandbox, "DnsRecord", second)];
    expect(b.said).toMatch(/TTL 60 instead of 1800/);
    await a.expectSettled(first);
    await b.expectSettled(second);
    await a.up({ ...first, values: ["uno"] });
    expect(sandbox.zone.values("@", "TXT")).toEqual(["two", "uno"]);
    await a.destroy();
    expect(sandbox.zone.values("@", "TXT")).toEqual(["two"]);
  });
});

describe("bad reads", () => {
  const DNS = { method: "GET", path: "/domains/example.com/dns" };
  const answering = (data) => ({ status: 200, body: { status: 200, data } });

  test("one without records leads to no write", async () => {
    const sandbox = await sandboxWith();
    sandbox.inject({ ...DNS, times: Infinity, answer: answering({ domain: "example.com" }) });
    await expect(managed(sandbox, "DnsRecord").up(WWW)).rejects.toThrow(/Cannot find a valid "records"/);
    expect(sandbox.writes()).toEqual([]);
  });

  test.each(
    [0, 1, 2, 3, 4].flatMap((skip) => [
      [skip, 1],
      [skip, 3],
    ]),
  )("falsely empty ones (after %i, %i times) lose nothing in a PUT", async (skip, times) => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("mail", "A", "192.0.2.9");
    sandbox.inject({ ...DNS, skip, times, answer: answering({ records: [] }) });
    await created(sandbox, "DnsRecord", record("www", "A", ["192.0.2.1", "192.0.2.2"]));
    expect(sandbox.zone.records).toHaveLength(3);
  });

  test("falsely empty ones do not drop a record from state", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, "DnsRecord", WWW);
    sandbox.inject({ ...DNS, times: 3, answer: answering({ records: [] }) });
    expect(await resource.refresh()).toMatchObject({ values: WWW.values });
  });

  test("a first read that lacks one of two values is not believed", async () => {
    const sandbox = await sandboxWith();
    const both = { ...WWW, values: ["192.0.2.1", "192.0.2.2"] };
    const resource = await created(sandbox, "DnsRecord", both);
    sandbox.inject({ ...DNS, answer: answering({ records: sandbox.zone.records.slice(0, 1) }) });
    expect(await resource.refresh()).toMatchObject({ values: both.values });
  });

  test("a denial means gone only when the domain list agrees", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, "DnsRecord", WWW);
    sandbox.inject({ ...DNS, answer: { status: 400, description: "You have no access to this resource" } });
    await expect(resource.refresh()).rejects.toThrow(/no access/);
    sandbox.account.domains = [];
    expect(await resource.refresh()).toBeUndefined();
  });

  test("rows that vanish around a PUT are printed", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("mail", "A", "192.0.2.9");
    sandbox.inject({ method: "PUT", afterEffect: true, onHit: () => sandbox.zone.remove("mail", "A") });
    expect((await created(sandbox, "DnsRecord", record("www", "A", ["192.0.2.1", "192.0.2.2"]))).said).toContain(
      "mail.example.com. 900 A 192.0.2.9",
    );
  });
});

describe("ownership", () => {
  test("an existing set is refused without adopt, even when it is equal", async () => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("www", "A", "192.0.2.1");
    const resource = managed(sandbox, "DnsRecord");
    await expect(resource.preview(WWW)).rejects.toThrow(/already exists with "192.0.2.1".*adopt: true.*alias/);
    await resource.up({ ...WWW, values: ["192.0.2.2"], adopt: true });
    expect(resource.said).toMatch(/Adopts www.example.com A.\n.*~ www A 192.0.2.1 -> 192.0.2.2/);
    expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.2"]);
  });

  test("a rename with adopt keeps the record", async () => {
    const sandbox = await sandboxWith();
    const old = await created(sandbox, "DnsRecord", WWW);
    const run = newRun(sandbox);
    await managed(sandbox, "DnsRecord").up({ ...WWW, adopt: true }, run);
    await old.destroy(run);
    expect(sandbox.zone.values("www", "A")).toEqual(WWW.values);
  });

  test("A and CNAME switch in one run, both ways", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, "DnsRecord", WWW);
    await resource.up(record("www", "CNAME", "example.org"));
    expect(sandbox.zone.records).toMatchObject([{ type: "CNAME" }]);
    await resource.up(WWW);
    expect(sandbox.zone.records).toMatchObject([{ type: "A" }]);
  });

  test("a refused switch puts the old record back", async () => {
    const sandbox = await sandboxWith({ refuseValues: /example\.org/ });
    const resource = await created(sandbox, "DnsRecord", WWW);
    await expect(resource.up(record("www", "CNAME", "example.org"))).rejects.toThrow(/Invalid value/);
    expect(sandbox.zone.values("www", "A")).toEqual(WWW.values);
  });

  test.each([
    [record("dev", "CNAME", "example.org"), /conflicts with the existing dev.example.com TXT/],
    [record("dev", "TXT", "v=spf1 -all", { shared: true }), /two SPF values/],
    [record("@", "CNAME", "example.org"), /the apex takes no CNAME/],
    [record("www", "A", "192.0.2.300"), /not a valid A value/],
    [record("www", "MX", "mail.example.com"), /a priority and a host name/],
    [record("www.example.org.", "A", "192.0.2.1"), /lies outside example.com/],
    [record("../x", "A", "192.0.2.1"), /not a record name/],
    [record("www", "A", []), /at least one value/],
  ])("%j is refused at preview", async (inputs, message) => {
    const sandbox = await sandboxWith();
    sandbox.zone.add("dev", "TXT", "v=spf1 mx -all");
    await expect(managed(sandbox, "DnsRecord").preview(inputs)).rejects.toThrow(message);
  });

  test("two resources of one stack cannot declare one set", async () => {
    const sandbox = await sandboxWith();
    const run = newRun(sandbox);
    await managed(sandbox, "DnsRecord").preview(WWW, run);
    await expect(managed(sandbox, "DnsRecord").preview({ ...WWW, name: "WWW.example.com" }, run)).rejects.toThrow(
      /already declares/,
    );
  });
});

test.each([[["192.0.2.66"]], [["192.0.2.66", "192.0.2.67"]]])(
  "the refused values %j fail only their own resource",
  async (bad) => {
    const sandbox = await sandboxWith({ refuseValues: /\.66$/ });
    sandbox.zone.add("mail", "A", "192.0.2.9");
    const run = newRun(sandbox);
    const sets = [["192.0.2.1", "192.0.2.2"], bad, ["192.0.2.3"]];
    const results = await Promise.allSettled(
      sets.map((values, n) => managed(sandbox, "DnsRecord").up(record(`host${n}`, "A", values), run)),
    );
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect(sandbox.zone.records).toHaveLength(4);
  },
);

test("a refresh of 9 zones of 30 records reads each zone once", async () => {
  const domains = Array.from({ length: 9 }, (_, n) => `zone${n}.example`);
  const sandbox = await sandboxWith({ domains });
  const all = domains.flatMap((domain) =>
    Array.from({ length: 30 }, (_, n) => [managed(sandbox, "DnsRecord"), { ...WWW, domain, name: `host${n}` }]),
  );
  const [up, refresh] = [newRun(sandbox), newRun(sandbox)];
  await Promise.all(all.map(([resource, inputs]) => resource.up(inputs, up)));
  sandbox.requests.length = 0;
  await Promise.all(all.map(([resource]) => resource.refresh(refresh)));
  expect(sandbox.sent("GET", /dns$/)).toHaveLength(9);
});
