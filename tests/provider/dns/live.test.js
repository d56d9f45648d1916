// Real sockets on loopback.
const dgram = require("node:dgram");
const { Resolver } = require("node:dns/promises");
const { resolveAcmeDirectory } = require("../../../provider/acme/directory-setting");
const { parseDnsServer, resolveDnsServer } = require("../../../provider/dns/live/server-setting");
const { LiveDns } = require("../../../provider/dns/live");
const { sandboxWith } = require("../../support/sandbox");

const LONG = "k".repeat(3000);
const WWW = { name: "www.example.com", type: "A" };

async function served() {
  const sandbox = await sandboxWith();
  sandbox.zone
    .add("www", "A", "192.0.2.1")
    .add("alias", "CNAME", "www")
    .add("key", "TXT", LONG)
    .add("*.wild", "A", "192.0.2.9");
  return { sandbox, server: parseDnsServer(sandbox.dnsServer) };
}

test("a look-up follows a CNAME, and gets over TCP what does not fit in UDP", async () => {
  const dns = LiveDns.at((await served()).server);
  expect(await dns.lookUp("alias.example.com", "A")).toEqual(["192.0.2.1"]);
  expect(await dns.lookUp("key.example.com", "TXT")).toEqual([LONG]);
  expect(await dns.lookUp("none.example.com", "A")).toEqual([]);
});

test("Node's own resolver agrees with the sandbox", async () => {
  const resolver = new Resolver();
  resolver.setServers([(await served()).sandbox.dnsServer]);
  expect(await resolver.resolve4("a.b.WILD.example.com")).toEqual(["192.0.2.9"]);
  expect((await resolver.resolveTxt("key.example.com")).flat().join("")).toBe(LONG);
  expect(await resolver.resolveNs("example.com")).toContain("ns1.mijn.host");
  await expect(resolver.resolve4("none.example.com")).rejects.toMatchObject({ code: "ENOTFOUND" });
  await expect(resolver.resolveMx("wild.example.com")).rejects.toMatchObject({ code: "ENODATA" });
});

test("by default each nameserver is asked at its own address, and one that is silent proves nothing", async () => {
  const { sandbox, server } = await served();
  sandbox.addOutsideZone("mijn.host").add("ns1", "A", "127.0.0.1").add("ns2", "A", "127.0.0.2");
  const nameservers = await new LiveDns([server], server.port).nameserversOf("example.com", async () => []);
  const answers = await Promise.all(
    nameservers.map(async ({ name, read }) => [name, (await read(WWW))?.rows.map(({ value }) => value)]),
  );
  expect(answers).toEqual([
    ["ns1.mijn.host", ["192.0.2.1"]],
    ["ns2.mijn.host", undefined],
    ["ns3.mijn.host", undefined],
  ]);
});

test("the test set-up refuses a datagram to any other host", () => {
  const socket = dgram.createSocket("udp4");
  expect(() => socket.send("", 53, "192.0.2.53")).toThrow(/only loopback/);
  expect(() => socket.connect(53, "192.0.2.53")).toThrow(/only loopback/);
  socket.close();
});

test.each([
  [' "192.0.2.53" ', { host: "192.0.2.53", port: 53 }],
  ["dns.example.net:5353", { host: "dns.example.net", port: 5353 }],
  ["2001:db8::53", { host: "2001:db8::53", port: 53 }],
  ["[::1]:54", { host: "::1", port: 54 }],
  [undefined, "system"],
])("dnsServer %j is read", (dnsServer, expected) => expect(resolveDnsServer({ dnsServer })).toEqual(expected));

test.each(["udp://192.0.2.53", "a:0", "a:70000", "a b"])("dnsServer %j is refused", (dnsServer) =>
  expect(() => resolveDnsServer({ dnsServer })).toThrow(/mijnhost:dnsServer .* Give a host/),
);

test("neither setting has a default in a rehearsal, and plain http is for loopback only", () => {
  const rehearsal = { baseUrl: "http://localhost:8484/api/v2" };
  expect(resolveDnsServer(rehearsal)).toBeUndefined();
  expect(() => resolveAcmeDirectory(rehearsal)).toThrow(/no default/);
  expect(resolveAcmeDirectory({})).toBe("https://acme-v02.api.letsencrypt.org/directory");
  expect(() => resolveAcmeDirectory({ acmeDirectory: "http://ca.example/directory" })).toThrow(/https/);
});
