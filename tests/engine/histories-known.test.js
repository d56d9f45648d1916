// The known histories that turn on what the real engine does.
const { CliStack, servedSandbox } = require("../support/cli-stack");
const { ADAPTERS } = require("../support/engine");
const { VPS, record } = require("../support/inputs");

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  test("a protected server that becomes a get is kept", async () => {
    const sandbox = await servedSandbox();
    const stack = await CliStack.create(sandbox, adapter);
    expect((await stack.up([{ kind: "Vps", name: "web", inputs: VPS, protect: true }])).errors).toEqual([]);
    const { vpsId } = stack.entry("web").outputs;
    expect((await stack.up([{ kind: "Vps", name: "web", get: vpsId }])).errors).toEqual([]);
    expect(stack.entries).toMatchObject([{ external: true, outputs: { vpsId } }]);
    expect(sandbox.account.servers).toMatchObject([{ cancelled: false }]);
  });

  test("a zone that ignores changes to its records keeps outside edits", async () => {
    const sandbox = await servedSandbox();
    const stack = await CliStack.create(sandbox, adapter);
    const inputs = { domain: "example.com", records: [{ name: "@", type: "A", values: ["192.0.2.1"] }] };
    const program = [{ kind: "DnsZone", name: "zone", inputs, ignoreChanges: ["records"] }];
    expect((await stack.up(program)).errors).toEqual([]);
    sandbox.zone.remove("@", "A").add("@", "A", "198.51.100.7").add("extra", "TXT", "theirs");
    const edited = structuredClone(sandbox.zone.records);
    expect((await stack.up(program, { refresh: true })).errors).toEqual([]);
    expect(sandbox.zone.records).toEqual(edited);
  });
});

test("a revert, a PUT and a refresh are not misled by reads from before the last run", async () => {
  const sandbox = await servedSandbox();
  const stack = await CliStack.create(sandbox, "dynamic");
  const dnsRecord = (name, ...values) => ({ kind: "DnsRecord", name, inputs: record(name, "A", values) });
  /** The next command first gets four reads of the zone as it was before this one. */
  async function up(...program) {
    const body = { status: 200, data: { records: structuredClone(sandbox.zone.records) } };
    expect((await stack.up(program)).errors).toEqual([]);
    sandbox.clearFaults();
    sandbox.inject({ method: "GET", path: /dns$/, times: 4, answer: { status: 200, body } });
  }
  const www = dnsRecord("www", "192.0.2.1");
  await up(www);
  await up(dnsRecord("www", "192.0.2.2"));
  await up(www);
  await up(www, dnsRecord("pair", "192.0.2.3", "192.0.2.4"));
  expect((await stack.refresh()).errors).toEqual([]);
  expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.1"]);
  expect(stack.entries).toHaveLength(2);
});
