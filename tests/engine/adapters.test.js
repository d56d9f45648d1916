const pulumi = require("@pulumi/pulumi");
const { ADAPTERS, configFor, stackFor } = require("../support/engine");
const { VPS, record } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");
const { program } = require("./lifecycle-suite");

const WWW = record("www", "A", "192.0.2.1");

test("changing the import moves a stack to the plugin and back, with no write", async () => {
  const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
  const stack = await stackFor(sandbox, "dynamic", program(false));
  await stack.up();
  const identities = () =>
    Object.entries(stack.state)
      .map(([name, { id, outputs }]) => [name, id, outputs.csrPem])
      .sort();
  const before = identities();
  sandbox.requests.length = 0;

  stack.adapter = "plugin";
  expect((await stack.up()).steps).toEqual({});
  expect(stack.state.Vps.type).toBe("mijnhost:index:Vps");
  expect((await stack.refresh()).steps).toEqual({});

  stack.adapter = "dynamic";
  expect(new Set(Object.values((await stack.up()).steps))).toEqual(new Set(["update"]));
  expect((await stack.refresh()).steps).toEqual({});
  expect(identities()).toEqual(before);
  expect(sandbox.writes()).toEqual([]);
});

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  test("names a bad input also in an up that skips its preview", async () => {
    const records = [{ name: "www", type: "A", value: "192.0.2.1" }];
    const declare = (mijnhost) => void new mijnhost.DnsZone("zone", { domain: "example.com", records });
    const stack = await stackFor(await sandboxWith(), adapter, declare);
    expect((await stack.attempt("up")).text).toContain('records[0]: Unrecognized key: "value"');
  });

  test("serves two accounts in one stack, and a changed key replaces nothing", async () => {
    const sandbox = await sandboxWith();
    const second = sandbox.addAccount("second-key");
    // The same names in both accounts would collide in any shared cache.
    second.addDomain("example.com").zone.add("only-second", "A", "192.0.2.9");
    const stack = await stackFor(
      sandbox,
      adapter,
      (mijnhost) => {
        const names = [sandbox.account, second].map(({ apiKey }, n) => {
          const provider = new mijnhost.Provider(`account${n}`, { apiKey });
          const parent = new pulumi.ComponentResource("test:index:Site", `site${n}`, {}, { providers: [provider] });
          const server = new mijnhost.Vps(`web${n}`, VPS, { provider });
          new mijnhost.DnsRecord(`www${n}`, { ...WWW, values: [server.ipv4Address] }, { parent });
          return mijnhost
            .getDnsRecordsOutput({ domain: "example.com", type: "A" }, { provider, dependsOn: server })
            .records.apply((sets) => sets.some(({ name }) => name === "only-second"));
        });
        return { names };
      },
      { config: { "mijnhost:baseUrl": { value: sandbox.url } } },
    );
    await stack.preview();
    expect((await stack.up()).outputs.names).toEqual([false, true]);
    for (const account of [sandbox.account, second])
      expect(account.zone("example.com").values("www", "A")).toEqual([account.servers[0].addresses[0].ip]);

    second.apiKey = "rotated-key";
    expect((await stack.attempt("refresh")).text).toMatch(/after a rotation, run `pulumi up` first/);
    expect((await stack.up()).steps).toEqual({});
    expect((await stack.refresh()).steps).toEqual({});
    expect(stack.stateText).not.toContain("rotated-key");
  });

  test("reads existing objects with get, and fails for a missing one", async () => {
    const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
    const owner = await stackFor(sandbox, adapter, program(false));
    await owner.up();
    const ids = {
      ...Object.fromEntries(Object.entries(owner.state).map(([name, { id }]) => [name, id])),
      Vps: owner.state.Vps.outputs.vpsId,
      Certificate: owner.state.Certificate.outputs.certificateId,
    };
    const telling = {
      Vps: "ipv4Address",
      Certificate: "certificatePem",
      CertificateValidation: "fullChainPem",
      DnsRecord: "values",
      DnsZone: "currentRecords",
      ContactProfile: "city",
      Domain: "tags",
      NameserverProfile: "nameservers",
      DnsTemplate: "alias",
    };
    const each = (read) => Object.fromEntries(Object.entries(telling).map(([kind, key]) => [kind, read(kind)[key]]));
    sandbox.requests.length = 0;
    const reader = await stackFor(sandbox, adapter, (mijnhost) => each((kind) => mijnhost[kind].get(kind, ids[kind])));
    expect((await reader.up()).outputs).toEqual(each((kind) => owner.state[kind].outputs));
    await reader.destroy();
    expect(sandbox.writes()).toEqual([]);
    reader.program = (mijnhost) => void mijnhost.Vps.get("none", "7");
    expect((await reader.attempt("preview")).text).toMatch(/has no Vps with the id "7"/);
  });
});

test("never loses a record to a rename or a change of type", async () => {
  const sandbox = await sandboxWith();
  const declaring = (name, inputs) => (mijnhost) => void new mijnhost.DnsRecord(name, inputs);
  const stack = await stackFor(sandbox, "plugin", declaring("web", WWW));
  await stack.up();
  stack.program = declaring("www", WWW);
  expect((await stack.attempt("up")).text).toMatch(/give it an alias/);
  stack.program = declaring("www", { ...WWW, adopt: true });
  expect((await stack.up()).steps).toEqual({ www: "create", web: "delete" });
  expect(sandbox.zone.values("www", "A")).toEqual(WWW.values);
  stack.program = declaring("www", record("www", "CNAME", "example.org"));
  expect((await stack.up()).steps).toEqual({ www: "replace" });
  stack.program = declaring("www", record("www", "CNAME", "example.org", { adopt: true }));
  await stack.up({ replace: [stack.state.www.urn] });
  expect(sandbox.zone.records).toMatchObject([{ type: "CNAME" }]);
});

test("previews read-only, and finds drift with refresh --preview-only --expect-no-changes", async () => {
  const sandbox = await sandboxWith();
  const stack = await stackFor(sandbox, "dynamic", (mijnhost) => void new mijnhost.DnsRecord("www", WWW), {
    config: configFor(sandbox),
  });
  const { envVars } = stack.stack.workspace;
  envVars.MIJNHOST_READ_ONLY = "true";
  await stack.preview();
  expect((await stack.attempt("up")).text).toMatch(/The provider is read-only/);
  expect(sandbox.writes()).toEqual([]);
  delete envVars.MIJNHOST_READ_ONLY;
  await stack.up();
  const detectDrift = () =>
    stack.workspace.pulumi("refresh", "--stack", "dev", "--preview-only", "--expect-no-changes");
  await detectDrift();
  sandbox.zone.records[0].value = "192.0.2.66";
  await expect(detectDrift()).rejects.toMatchObject({
    stdout: expect.stringContaining("[drift] example.com: ~ www A 192.0.2.1 -> 192.0.2.66"),
  });
});

test("a plugin's preview keeps unchanged outputs known, and names the changed input", async () => {
  const sandbox = await sandboxWith();
  const declaring = (hostname) => (mijnhost) =>
    void new mijnhost.DnsRecord("www", { ...WWW, values: [new mijnhost.Vps("web", { ...VPS, hostname }).ipv4Address] });
  const stack = await stackFor(sandbox, "plugin", declaring("web.example.com"));
  await stack.up();
  stack.program = declaring("app.example.com");
  const { steps, text } = await stack.preview({ diff: true });
  expect(steps).toEqual({ web: "update" });
  expect(text).toContain('~ hostname: "web.example.com" => "app.example.com"');
});

test("two stacks that each add 20 records to one zone at the same moment end with all 40", async () => {
  const sandbox = await sandboxWith({ jitterMs: 40, lagMs: 50 });
  const twenty = (prefix) => (mijnhost) =>
    void Array.from({ length: 20 }, (_, n) => new mijnhost.DnsRecord(prefix + n, { ...WWW, name: prefix + n }));
  const stacks = await Promise.all([
    stackFor(sandbox, "dynamic", twenty("a")),
    stackFor(sandbox, "plugin", twenty("b")),
  ]);
  // Neither stack's first write lands before the other has sent one.
  const waiting = new Set();
  const bothWrite = new Promise((resolve) => {
    sandbox.inject({
      method: "PATCH",
      times: Infinity,
      onHit: ({ body }) => (waiting.add(body.record.name[0]).size === 2 ? resolve() : bothWrite),
    });
  });
  await Promise.all(stacks.map((stack) => stack.up()));
  expect(sandbox.zone.records).toHaveLength(40);
});
