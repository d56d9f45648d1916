// With no option set, no update loses a record that someone else has added.
const { UNKNOWN } = require("../../provider/framework/format/wire");
const { record } = require("../support/inputs");
const { reviewed } = require("./rules/review");
const { dnsRecord, dnsZone, goal, history, server } = require("./written");

const set = (name, type, ...values) => ({ name, type, values });
const withInputs = (resource, more) => ({ ...resource, inputs: { ...resource.inputs, ...more } });
const tokenIn = ({ error }) => /set confirmChange: "([\w-]+)"/.exec(error)[1];
const methodsOf = (sandbox) => sandbox.writes().map(({ method }) => method);
const READS_FAIL = { method: "GET", times: Infinity, answer: { status: 502 } };

const SPF = "v=spf1 mx -all";
const NEW_SPF = "v=spf1 a mx -all";
const VERIFICATION = "site-verification=abc";

/** The same set under each resource. `leaving` are the inputs that leave the other value to its owner. */
const OWNERS = [
  ["DnsRecord", "example.com", (type, ...values) => dnsRecord("@", type, values), { shared: true }],
  [
    "DnsZone",
    "example.org",
    (type, ...values) => dnsZone([set("@", type, ...values)]),
    { ignoreRecords: [{ name: "@", value: VERIFICATION }] },
  ],
];

describe.each(OWNERS)("a %s", (_, domain, declaring, leaving) => {
  const withAddedValue = (title, act) =>
    history(title, async (commands) => {
      await commands.up([declaring("TXT", SPF)]);
      const zone = commands.account.zone(domain).add("@", "TXT", VERIFICATION);
      await act({ ...commands, zone, values: () => zone.values("@", "TXT") });
    });

  withAddedValue("is refused until it has the token, which works once", async ({ attempt, up, zone, values }) => {
    const edited = declaring("TXT", NEW_SPF);
    const refused = await attempt([edited]);
    expect(refused.preview.error).toContain(VERIFICATION);
    expect((await attempt([withInputs(edited, { adopt: true })])).ok).toBe(false);
    expect(values()).toEqual([VERIFICATION, SPF]);

    const confirmChange = tokenIn(refused);
    await up([withInputs(edited, { confirmChange })]);
    expect(values()).toEqual([NEW_SPF]);

    await up([withInputs(declaring("TXT", SPF), { confirmChange })]);
    zone.add("@", "TXT", VERIFICATION);
    expect((await attempt([withInputs(edited, { confirmChange })])).error).toMatch(/has been used/);
  });

  withAddedValue("is refused after a refresh too, and a revert goes on", async ({ attempt, up, values }) => {
    expect((await attempt([declaring("TXT", NEW_SPF)])).ok).toBe(false);
    await up([declaring("TXT", SPF)]);
    expect((await attempt([declaring("TXT", SPF)], { refresh: true })).error).toMatch(/confirmChange/);
    expect(values()).toEqual([VERIFICATION, SPF]);
  });

  withAddedValue("passes a preview in which the token is not known, with the loss", async ({ preview }) => {
    const { losses } = reviewed(await preview([withInputs(declaring("TXT", NEW_SPF), { confirmChange: UNKNOWN })]));
    expect(losses).toContainEqual(expect.objectContaining({ text: expect.stringContaining(VERIFICATION) }));
  });

  withAddedValue("goes on once the value is declared", async ({ up, values }) => {
    await up([declaring("TXT", NEW_SPF, VERIFICATION)]);
    expect(values()).toEqual([VERIFICATION, NEW_SPF]);
  });

  withAddedValue("goes on once the value is left to its owner", async ({ up, preview, values }) => {
    const program = [withInputs(declaring("TXT", NEW_SPF), leaving)];
    await up(program, { refresh: true });
    expect(values()).toEqual([VERIFICATION, NEW_SPF]);
    expect((await preview(program, { refresh: true })).steps).toEqual([]);
  });

  describe.each([
    ["an address in the place of ours", "A", ["192.0.2.1"], ["192.0.2.9"], true],
    ["one of two addresses", "A", ["192.0.2.1", "192.0.2.2"], ["192.0.2.1", "192.0.2.9"], true],
    ["an edited SPF value", "TXT", [SPF], ["v=spf1 +all"], true],
    ["other text", "TXT", ["hello"], ["goodbye"], true],
    ["two addresses for our one", "A", ["192.0.2.1"], ["192.0.2.8", "192.0.2.9"], false],
    ["a verification where our SPF value was", "TXT", [SPF], [VERIFICATION], false],
    ["text without a tag where our SPF value was", "TXT", [SPF], ["verify_abc"], false],
    ["an edited SPF value and a verification", "TXT", [SPF], ["v=spf1 +all", VERIFICATION], false],
  ])("that finds %s", (_, type, declared, found, isDrift) => {
    history(isDrift ? "mends it with no token" : "needs a token", async ({ up, attempt, account }) => {
      const program = [declaring(type, ...declared)];
      await up(program);
      const zone = account.zone(domain).remove("@", type);
      for (const value of found) zone.add("@", type, value);
      expect((await attempt(program, { refresh: true })).ok).toBe(isDrift);
      expect(zone.values("@", type)).toEqual((isDrift ? declared : found).toSorted());
    });
  });

  history(
    "finishes mending drift after a failure, with no token",
    async ({ up, attempt, account }) => {
      const program = [declaring("A", "192.0.2.1")];
      await up(program);
      const zone = account.zone(domain).remove("@", "A").add("@", "A", "192.0.2.9");
      const faults = [{ method: "DELETE", times: Infinity, answer: { status: 400 } }];
      expect((await attempt(program, { refresh: true, faults })).ok).toBe(false);
      await up(program);
      expect(zone.values("@", "A")).toEqual(["192.0.2.1"]);
    },
    { patch: "append" },
  );

  history("takes no value for drift where its own failed write removed one", async (commands) => {
    const { up, failingUp, attempt, account, sandbox } = commands;
    const both = [declaring("A", "192.0.2.1", "192.0.2.2")];
    await up(both);
    await failingUp([declaring("A", "192.0.2.1")], { method: "DELETE", onHit: () => sandbox.inject(READS_FAIL) });
    account.zone(domain).add("@", "A", "192.0.2.9");
    expect((await attempt(both)).error).toMatch(/192\.0\.2\.9.*confirmChange/s);
  });

  history("says in the preview and the review that it replaces the whole zone", async ({ preview }) => {
    const { changes, losses, warnings } = reviewed(
      await preview([declaring("MX", "10 a.example.net", "20 b.example.net")]),
    );
    expect(changes[0].lines).toContainEqual(expect.stringContaining("replaces the whole zone"));
    expect([losses, warnings]).toEqual([[], []]);
    expect((await preview([declaring("MX", "10 a.example.net")])).said).not.toContain("whole zone");
  });
});

describe("a DnsZone", () => {
  const mail = (host) => dnsZone([set("@", "MX", `10 ${host}.example.net`)]);

  history("keeps a DKIM record from the control panel, unless it is told to remove such rows", async (commands) => {
    const { up, attempt, orgZone } = commands;
    await up([mail("old")]);
    orgZone.add("s1._domainkey", "TXT", "v=DKIM1; p=");
    expect((await attempt([mail("new")])).error).toMatch(/add this to records.*s1\._domainkey.*ignoreRecords/s);
    await up([withInputs(mail("new"), { undeclaredRecords: "remove" })]);
    expect(orgZone.records.map(({ type }) => type)).toEqual(["MX"]);
  });

  history("mends a CNAME that has taken the place of its address", async ({ up, orgZone }) => {
    const program = [dnsZone([set("www", "A", "192.0.2.1")])];
    await up(program);
    orgZone.remove("www", "A").add("www", "CNAME", "elsewhere.example.net.");
    await up(program, { refresh: true });
    expect(orgZone.records).toMatchObject([{ type: "A" }]);
  });

  history("does not remove someone's value with a set that leaves the program", async ({ up, attempt, orgZone }) => {
    await up([dnsZone([set("www", "A", "192.0.2.1")])]);
    orgZone.remove("www", "A").add("www", "A", "192.0.2.9");
    expect((await attempt([dnsZone([])])).error).toMatch(/confirmChange/);
  });

  describe.each([
    [5, "PATCH"],
    [100, "PATCH"],
    [101, "PUT"],
  ])("that changes %d single records", (count, method) =>
    history(`sends them by ${method}`, async ({ up, sandbox }) => {
      const hosts = (address) => [dnsZone(Array.from({ length: count }, (_, n) => set(`host${n}`, "A", address)))];
      await up(hosts("192.0.2.1"));
      sandbox.requests.length = 0;
      const { preview } = await up(hosts("192.0.2.2"));
      expect(methodsOf(sandbox)).toEqual(method === "PUT" ? ["PUT"] : Array(count).fill("PATCH"));
      expect(preview.said.includes("replaces the whole zone")).toBe(method === "PUT");
    }),
  );
});

describe("a row that lag hides from the reads before a PUT", () => {
  const LAG = { lagMs: 6000, lagForm: "fixed" };
  const program = [dnsRecord("@", "MX", ["10 a.example.net", "20 b.example.net"])];

  history(
    "is put back and named",
    async ({ stack, zone }) => {
      zone.addWithLag("theirs", "TXT", "their-token", 300);
      const { errors, messages } = await stack.up(program);
      expect(errors).toEqual([]);
      expect(zone.find("theirs", "TXT")).toMatchObject([{ value: "their-token", ttl: 300 }]);
      expect(messages.map(({ text }) => text)).toContainEqual(expect.stringMatching(/put back.*their-token/));
    },
    LAG,
  );

  describe.each([
    ["beside other values", (zone) => zone.addWithLag("bystander", "A", "192.0.2.9")],
    ["in the declared set", (zone) => zone.addWithLag("@", "MX", "30 192-0-2-9.example.net.")],
    ["as one of two", (zone) => zone.addWithLag("new", "A", "192.0.2.8").add("new", "A", "192.0.2.9")],
  ])("%s", (_, write) =>
    history(
      "fails the run, which prints it, and a rerun succeeds",
      async ({ stack, zone, sandbox, up }) => {
        write(zone);
        expect((await stack.up(program)).errors[0].message).toMatch(/192.0.2.9.*add them again/);
        expect(methodsOf(sandbox)).toEqual(["PUT"]);
        await up(program);
      },
      LAG,
    ),
  );

  history(
    "is not taken over by a shared record that declares it",
    async ({ stack, zone, attempt }) => {
      zone.addWithLag("@", "TXT", VERIFICATION);
      stack.pause(5500);
      const shared = [dnsRecord("@", "TXT", VERIFICATION, { shared: true })];
      expect((await stack.up(shared)).errors[0].message).toMatch(/someone else has just written/);
      expect([stack.entries, (await attempt(shared)).error]).toEqual([[], expect.stringMatching(/adopt: true/)]);
    },
    LAG,
  );
});

describe("a revert, after a zone took over a record's set in a run that failed", () => {
  const www = goal("DnsRecord", "www", record("www", "A", "192.0.2.1"));
  const broken = goal("DnsRecord", "broken", { ...record("broken", "TXT", "refused-value"), domain: "example.net" });
  const home = (inputs) =>
    goal("DnsZone", "home", { domain: "example.com", adopt: true, undeclaredRecords: "remove", ...inputs });
  const beside = home({ records: [], ignoreRecords: [{ name: "www" }] });
  const taking = (...records) => home({ records });

  describe.each([
    ["changed it, and comes first", [beside, www], taking(set("www", "A", "192.0.2.2")), true],
    ["changed it, and comes last", [www, beside], taking(set("www", "A", "192.0.2.2")), false],
    ["removed it", [beside, www], taking(), true],
    [
      "gave it another TTL",
      [withInputs(www, { ttl: 900 }), beside],
      taking({ ...set("www", "A", "192.0.2.1"), ttl: 60 }),
      false,
    ],
    ["was created for that", [www], taking(set("www", "A", "192.0.2.2")), false],
  ])("where the zone %s", (_, before, zoneAfter, mendsItself) =>
    history(mendsItself ? "brings the value back" : "names --refresh, which works", async (commands) => {
      const { up, failingUp, attempt, zone } = commands;
      await up(before);
      await failingUp([zoneAfter, broken]);
      const reverted = await attempt(before);
      expect(reverted.error).toEqual(mendsItself ? "" : expect.stringContaining("pulumi up --refresh"));
      if (!mendsItself) await up(before, { refresh: true });
      expect(zone.find("www", "A")).toMatchObject([{ value: "192.0.2.1", ttl: 900 }]);
    }),
  );
});

describe.each([
  ["a record", goal("DnsRecord", "www", { ...record("www", "A", "192.0.2.1"), domain: "exmaple.com" })],
  ["a zone", goal("DnsZone", "zone", { domain: "exmaple.com", records: [] })],
])("%s in a domain that the account lacks", (_, dns) => {
  const domain = (domainName, provider) =>
    goal("Domain", "domain", { domainName, orderType: "register" }, { provider });

  history("fails the preview, so that no server is ordered", async ({ attempt, ledger }) => {
    const unknown = withInputs(dns, dns.inputs.records ? { records: UNKNOWN } : { name: UNKNOWN });
    for (const resource of [dns, unknown])
      expect((await attempt([server(), domain("other.example"), resource])).preview.error).toMatch(
        /not in this account/,
      );
    expect(ledger).toEqual([]);
  });

  history("passes the preview after a Domain that brings it, or may", async ({ preview }) => {
    for (const earlier of [domain("exmaple.com"), domain(UNKNOWN), domain("exmaple.com", "other")])
      expect((await preview([earlier, dns])).error).toBe("");
  });
});

describe("a row that a zone has ignored", () => {
  const ignoring = (name, ...records) => [withInputs(dnsZone(records), { ignoreRecords: [{ name }] })];

  history(
    "is put back after a PUT without its value being shown",
    async ({ up, stack, orgZone }) => {
      await up(ignoring("key", set("www", "A", "192.0.2.1")));
      orgZone.addWithLag("key", "TXT", "hidden-token");
      const { messages } = await stack.up(ignoring("key", set("www", "A", "192.0.2.1", "192.0.2.2")));
      expect(messages.map(({ text }) => text).join()).toMatch(/put back: key\.example\.org\. 900 TXT \[secret\]/);
      expect(orgZone.values("key", "TXT")).toEqual(["hidden-token"]);
    },
    { lagMs: 6000, lagForm: "fixed" },
  );

  history("stays out of the plain outputs when it outlasts its pattern", async ({ up, refresh, stack, orgZone }) => {
    orgZone.add("_dnsauth", "TXT", "hidden-token");
    await up(ignoring("_dnsauth"));
    await up([dnsZone([])]);
    await refresh();
    expect([stack.entry("zone").outputs.currentRecords, orgZone.records.length]).toEqual([[], 1]);
  });
});

history("a drifted row that a failed update has removed needs the token when it comes back", async (h) => {
  const declaring = (address) => [dnsZone([set("a", "A", "192.0.2.1"), set("b", "A", address)])];
  await h.up(declaring("192.0.2.2"));
  const zone = h.account.zone("example.org").remove("a", "A").add("a", "A", "192.0.2.9");
  await h.failingUp(declaring("192.0.2.3"), { method: "PATCH", skip: 1, times: Infinity, answer: { status: 502 } });
  expect(zone.values("a", "A")).toEqual(["192.0.2.1"]);
  zone.add("a", "A", "192.0.2.9");
  expect((await h.attempt(declaring("192.0.2.3"))).error).toMatch(/192\.0\.2\.9[^]*confirmChange/);
  expect(zone.values("a", "A")).toEqual(["192.0.2.1", "192.0.2.9"]);
});
