// Real sockets, in a temporary folder of the test's own.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { engineAddress, peersAt } = require("../../../provider/framework/program/peers");
const { startRun } = require("../../support/provider-calls");
const { managed } = require("../../support/direct");
const { sandboxWith } = require("../../support/sandbox");

const ENGINE = "127.0.0.1:4001";
const home = os.tmpdir();
const topicAt = (engine) => peersAt(engine).objects;
let temporary, folder;

beforeEach(() => {
  temporary = fs.mkdtempSync(path.join(home, "peers-"));
  folder = path.join(temporary, `pulumi-mijnhost-${process.getuid()}`);
  jest.spyOn(os, "tmpdir").mockImplementation(() => temporary);
});
afterEach(() => fs.rmSync(path.dirname(folder), { recursive: true }));

test("the other processes of a run answer, and those of another run do not", async () => {
  const [asking, other, stranger] = [topicAt(ENGINE), topicAt(ENGINE), topicAt("127.0.0.1:40012")];
  for (const [name, peers] of Object.entries({ asking, other, stranger }))
    expect(await peers.listen(async (question) => [name, question])).toBe(true);
  expect(await asking.ask({ objects: ["1a"] })).toEqual([["other", { objects: ["1a"] }]]);
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
});

test("a process that answers on one topic is not asked about another", async () => {
  await peersAt(ENGINE).objects.listen(async () => "objects");
  await peersAt(ENGINE).plans.listen(async () => "plans");
  const { objects, plans } = peersAt(ENGINE);
  expect([await objects.ask({}), await plans.ask({})]).toEqual([["objects"], ["plans"]]);
});

test("what an ended process left behind under the same port is passed over", async () => {
  fs.mkdirSync(folder, { mode: 0o700 });
  fs.writeFileSync(path.join(folder, "4001-1"), "");
  expect(await topicAt(ENGINE).ask({})).toEqual([]);
});

test("sockets are cleared away after a month, by the file system's clock", async () => {
  await topicAt(ENGINE).listen(async () => "alive");
  const old = path.join(folder, "4002-1");
  fs.writeFileSync(old, "");
  fs.utimesSync(old, 0, 0);
  const now = jest.spyOn(Date, "now").mockReturnValue(Date.now() + 365 * 86_400_000);
  await topicAt("127.0.0.1:4003")
    .listen(() => {})
    .finally(() => now.mockRestore());
  expect([fs.existsSync(old), await topicAt(ENGINE).ask({})]).toEqual([false, ["alive"]]);
});

test("a process that fails to answer stops the delete", async () => {
  await topicAt(ENGINE).listen(() => Promise.reject(new Error("down")));
  await expect(topicAt(ENGINE).ask({})).rejects.toThrow(/Nothing was changed/);
});

test.each([
  ["others can read", () => fs.chmodSync(fs.mkdirSync(folder, { recursive: true }), 0o755)],
  ["has too long a path", () => (temporary = path.join(temporary, "x".repeat(120)))],
])("where the folder %s, a takeover warns and is not announced", async (_, spoil) => {
  spoil();
  const sandbox = await sandboxWith();
  const { id } = sandbox.account.addServer("web.example.com");
  const server = managed(sandbox, "Vps");
  await server.preview({ adoptId: String(id) }, startRun(sandbox.settings, 60, peersAt(ENGINE)));
  expect(server.said).toMatch(/cannot reach each other.*Set TMPDIR/);
  expect(server.said).not.toContain("takeover]");
});

test("the engine's address is found behind the flags for logging", () => {
  expect(engineAddress(["node", "host.js", "-v=9", "--tracing", "file:trace", ENGINE])).toBe(ENGINE);
});
