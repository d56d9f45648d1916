const { MijnHostClient } = require("pulumi-mijnhost/client");
const { created } = require("../../support/direct");
const { VPS } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

let sandbox;
beforeAll(async () => (sandbox = await sandboxWith()));

function answered(data, map) {
  sandbox.inject({ answer: { status: 200, body: { status: 200, data } } });
  return new MijnHostClient({ ...sandbox.settings, responseMap: JSON.stringify(map) });
}

test.each([
  [{ host_ip: "198.51.100.7", node: { ip: "198.51.100.7" } }, { addresses: [] }],
  [{ ip: "0.0.0.0" }, { addresses: [] }],
  [{ status: "active" }, { status: "active", powerState: undefined }],
  [{ status: "Actief", powerState: "Shut-off" }, { powerState: "stopped" }],
  [{ status: "not cancelled", cancellable: true }, { cancelled: undefined }],
  [{ status: 1 }, { cancelled: undefined, powerState: undefined }],
  [{ cancel_date: "0000-00-00 00:00:00" }, { cancelled: false }],
  [{ name: "label.example.com" }, { hostname: undefined }],
  [{ tasks: [{ status: "Done" }, { status: "queued" }] }, { busy: true }],
  [{ tasks: {} }, { busy: false }],
  [{ ip: "192.0.2.2", ips: ["192.0.2.1", "192.0.2.2"] }, { addresses: [{ ip: "192.0.2.1" }, { ip: "192.0.2.2" }] }],
])("the server %j reads as %j", async (data, expected) => {
  expect(await answered(data).vps.get("1")).toMatchObject({ ...expected, warnings: [] });
});

test.each([
  [{ power_state: "off", status: "running" }, { powerState: undefined }, "power_state and status"],
  [{ ip: "198.51.100.7", ips: ["192.0.2.1"] }, { addresses: [] }, "ips[] and ip"],
  [{ hostname: "a.example", server: { fqdn: "b.example" } }, { hostname: undefined }, "hostname and server.fqdn"],
  [{ cancelled: false, cancel_date: "2099-01-01" }, { cancelled: undefined }, "cancelled and cancel_date"],
])("in the server %j neither key is believed", async (data, expected, both) => {
  const warn = jest.fn();
  const server = await answered(data).forOperation({ warn }).vps.get("1");
  expect(server).toMatchObject({ ...expected, warnings: [expect.stringContaining(`The keys ${both} of`)] });
  expect(warn.mock.calls).toEqual([server.warnings]);
});

test.each([
  [
    { status: "pending", state: "failed" },
    { state: "open", warnings: [expect.stringMatching(/status and state/)] },
  ],
  [{ status: "being looked at" }, { state: "open", status: "being looked at" }],
  [{ items: [{ type: "domain" }, { type: "compute" }] }, { kinds: [] }],
  [{ payment: { status: "failed", error: "Declined" } }, { state: "open", errors: [] }],
])("the order %j reads as %j", async (data, expected) => {
  expect(await answered(data).orders.get("1")).toMatchObject(expected);
});

test.each([
  [{ message: "Try later", errors: [] }, /Cannot find the list of servers.*message, errors.*"list.servers"/],
  [{}, /Cannot find the list of servers/],
  [{ vps: [], items: [{ id: 1 }] }, /keys vps and items .* disagree/],
  [[{ id: 1, vps_id: 2, hostname: "a.example" }], /keys vps_id and id .* disagree.*\{"serverRow.id":"vps_id"\}/],
])("the list %j is an error", (data, message) => expect(answered(data).vps.list()).rejects.toThrow(message));

test("a list that cannot be read drops nothing from state", async () => {
  const own = await sandboxWith();
  const vps = await created(own, "Vps", VPS);
  own.inject({ path: /^\/vps\/\d/, answer: { status: 400, description: "No access to this VPS" }, times: Infinity });
  const answer = { status: 200, body: { status: 200, data: { message: "Try later", errors: [] } } };
  own.inject({ path: "/vps/", answer, times: Infinity });
  await expect(vps.refresh()).rejects.toThrow(/Cannot find the list of servers/);
});

test.each([
  [{ "server.hostname": "fqdn" }, { hostname: "b.example", warnings: [] }],
  [{ " Server.Hostname ": [] }, { hostname: undefined, warnings: [] }],
  [{ "server.power": { words: { Running: "Active" } } }, { powerState: "running" }],
  [{ "server.power": { paths: "vm.mode", words: { running: [7], stopped: ["*"] } } }, { powerState: "stopped" }],
  [{ "server.addresses": "nics.*.v4[]" }, { addresses: [{ ip: "192.0.2.1" }] }],
])("the entry %j wins over the table", async (map, expected) => {
  const data = {
    hostname: "a.example",
    fqdn: "b.example",
    status: "active",
    vm: { mode: 3 },
    ip: "198.51.100.7",
    nics: { eth0: { v4: ["192.0.2.1/24"] } },
  };
  expect(await answered(data, map).vps.get("1")).toMatchObject(expected);
});

test("on the misleading dialect, no decoy reaches an output or a decision", async () => {
  const own = await sandboxWith({ dialect: "misleading", orderMs: 200 });
  const vps = await created(own, "Vps", { ...VPS, powerState: "stopped", reverseDns: "mail.example.com" });
  const [server] = own.account.servers;
  expect(server.running).toBe(false);
  expect(await vps.refresh()).toMatchObject({
    vpsId: String(server.id),
    hostname: VPS.hostname,
    product: VPS.product,
    powerState: "stopped",
    cancelled: false,
    ipv4Addresses: [server.addresses[0].ip],
  });
  own.behaviour.orderMs = Infinity;
  const client = new MijnHostClient(own.settings);
  await client.certificates.order("61", 1);
  expect(await client.orders.list()).toMatchObject([{ state: "open", errors: [], kinds: ["certificate"], names: [] }]);
  expect(JSON.stringify([vps.outputs, own.writes(), await client.vps.images()])).not.toMatch(/decoy|198\.51\.100/);
});
