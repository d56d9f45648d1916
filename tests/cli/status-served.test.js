// The certificates that `mijnhost status` finds on the account's servers.
require("reflect-metadata");
const { webcrypto, KeyObject } = require("node:crypto");
const { once } = require("node:events");
const net = require("node:net");
const tls = require("node:tls");
const { SubjectAlternativeNameExtension, X509CertificateGenerator } = require("@peculiar/x509");
const { mijnhost } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

const DAY_MS = 86_400_000;
const servers = [];
afterAll(() => servers.forEach((server) => server.close()));

async function listen(server) {
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return String(server.address().port);
}

/** A TLS server with one certificate. `asked` gets each name that it is asked for. */
async function serve(names, { daysLeft, life = 90 }, asked = []) {
  const keys = await webcrypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign", "verify"]);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    keys,
    name: "CN=site",
    notBefore: new Date(Date.now() + (daysLeft - life) * DAY_MS),
    notAfter: new Date(Date.now() + daysLeft * DAY_MS),
    signingAlgorithm: { name: "ECDSA", hash: "SHA-256" },
    extensions: [new SubjectAlternativeNameExtension(names.map((value) => ({ type: "dns", value })))],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  const SNICallback = (name, done) => (asked.push(name), done(null));
  return listen(tls.createServer({ key, cert: certificate.toString("pem"), SNICallback }));
}

async function site(more) {
  const sandbox = await sandboxWith();
  sandbox.account.addServer("web.example.com", { addresses: [{ ip: "127.0.0.1", reverse: "" }], ...more });
  sandbox.zone.add("@", "A", "127.0.0.1").add("www", "CNAME", "example.com.");
  return sandbox;
}

const NAMES = ["example.com", "www.example.com"];
const status = (sandbox, port, ...args) =>
  mijnhost(sandbox, ["status", "--fail-within", "14", "--https-port", port, ...args]);

test.each([
  ["with ten days left", NAMES, { daysLeft: 10 }, 1],
  ["that expired long ago", NAMES, { daysLeft: -60 }, 1],
  ["of six days, with one left", NAMES, { daysLeft: 1, life: 6 }, 1],
  ["of six days, with three left", NAMES, { daysLeft: 3, life: 6 }, 0],
  ["with twenty days left", NAMES, { daysLeft: 20 }, 0],
  ["for another name", ["other.example"], { daysLeft: 1 }, 0],
])("a certificate %s", async (_, names, age, code) => {
  const result = await status(await site(), await serve(names, age));
  expect(result.stdout).toMatch(/www.example.com +│ 127.0.0.1 +│ for (this|another) name/);
  expect([result.code, /serves for example.com, www.example.com expire/.test(result.stderr)]).toEqual([code, code > 0]);
});

test("it asks only the account's own servers, for each name that leads to them", async () => {
  const [sandbox, asked] = [await site(), []];
  const port = await serve(["*.example.com"], { daysLeft: 60 }, asked);
  sandbox.zone.add("*", "A", "127.0.0.1").add("elsewhere", "A", "127.0.0.2").add("loop", "CNAME", "loop.example.com.");
  sandbox.account.addDomain("shop.example").zone.add("www", "CNAME", "www.example.com.");
  const { served } = JSON.parse((await status(sandbox, port, "--json")).stdout);
  expect(served.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
    "*.example.com for this name",
    "example.com for another name",
    "www.example.com for this name",
    "www.shop.example for another name",
  ]);
  expect(asked).toHaveLength(4);
  await status(sandbox, port, "--no-live");
  expect(asked).toHaveLength(4);
});

test("--ignore needs all the names that it is served for", async () => {
  const [sandbox, port] = [await site(), await serve(NAMES, { daysLeft: 3 })];
  expect((await status(sandbox, port, "--ignore", "www.example.com")).code).toBe(1);
  expect((await status(sandbox, port, "--ignore", ...NAMES)).code).toBe(0);
});

test("a port that is closed or says nothing is only listed", async () => {
  const sandbox = await site();
  const port = await listen(net.createServer((socket) => socket.resume()));
  expect(await status(sandbox, port)).toMatchObject({ code: 0, stdout: expect.stringContaining("timed out") });
  servers.pop().close();
  expect(await status(sandbox, port)).toMatchObject({ code: 0, stdout: expect.stringContaining("is closed") });
});

test("a stopped server needs attention only if records point at it", async () => {
  const sandbox = await site({ running: false });
  sandbox.account.addServer("spare.example.com", { running: false });
  const { attention, served } = JSON.parse((await status(sandbox, "1", "--json")).stdout);
  expect([attention.map(({ message }) => message), served]).toEqual([
    [expect.stringMatching(/web.example.com is stopped, and records point at it: example.com, www.example.com/)],
    [],
  ]);
});

test("a key that may not read the zones cannot pass", async () => {
  const sandbox = await site();
  sandbox.inject({ path: /\/dns$/, times: Infinity, answer: { status: 403 } });
  expect(await status(sandbox, "1")).toMatchObject({ code: 1, stderr: expect.stringContaining("not all zones") });
  expect((await status(sandbox, "1", "--no-live")).code).toBe(0);
});

test("a rehearsal connects to no address but loopback", async () => {
  const sandbox = await sandboxWith();
  sandbox.zone.add("@", "A", sandbox.account.addServer("web.example.com").addresses[0].ip);
  expect((await status(sandbox, "443")).stdout).toContain("not looked at (a rehearsal)");
});
