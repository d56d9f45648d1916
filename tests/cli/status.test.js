const { PassThrough } = require("node:stream");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { Progress } = require("../../cli/progress");
const { readAccount } = require("../../cli/status/account");
const { statusOf } = require("../../cli/status/status");
const { inDays } = require("../../sandbox/dates");
const { mijnhost } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");
const { setToday } = require("../support/today");

beforeEach(() => setToday("2027-06-15"));

async function status(sandbox, failWithin) {
  const account = await readAccount(new MijnHostClient(sandbox.settings), new Progress(false, new PassThrough()), {});
  return statusOf(account, { failWithin });
}
const printed = async (sandbox, ...args) => JSON.parse((await mijnhost(sandbox, ["status", "--json", ...args])).stdout);
const failing = async (sandbox, days) => (await status(sandbox, days)).attention.filter(({ fails }) => fails);

const addIssued = ({ account }, hostNames, daysLeft, more) =>
  account.addCertificate({
    request: { csr: "", method: "dns", hostNames },
    issued: { certificate: "PEM", intermediate: "", root: "", from: inDays(daysLeft - 365), to: inDays(daysLeft) },
    ...more,
  });

async function busyAccount(options) {
  const sandbox = await sandboxWith({ orderMs: Infinity, ...options });
  const { account } = sandbox;
  account.addDomain("shop.co.uk");
  account.addDomain("old.nl", { status: "Cancelled", renewalDate: inDays(20) });
  account.addServer("web.example.com");
  account.addServer("db.example.com", { productId: 12 });
  addIssued(sandbox, ["example.com"], 3);
  const client = new MijnHostClient(sandbox.settings);
  for (let n = 0; n < 2; n++) await client.certificates.order("61", 1);
  account.orders[1].error = "No \u001b[2J\u009b\u202ecredit";
  sandbox.requests.length = 0;
  return sandbox;
}

test("it only reads, puts the most urgent first, and lets no text steer the terminal", async () => {
  const sandbox = await busyAccount();
  const { code, stdout, stderr } = await mijnhost(sandbox, ["status"]);
  expect(stdout).toMatch(
    /^Needs attention\n.*expires in 3 days.*\n.*is stuck: No.*credit.\n.*€12.50, is unpaid.*\n.*unpaid.*\n.*old.nl is cancelled, and ends in 20 days.*\n.*still open/,
  );
  expect(stdout).toMatch(/Domains +│ €2.08 +│ €25.00 [^]*Total +│ at least €28.13 +│ at least €337.50/);
  expect(stdout).toMatch(/db.example.com +│ VPS M +│ running +│ \d{4}-\d\d-01 .*at least €15.00/);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  expect([code, stderr, sandbox.writes()]).toEqual([0, "", []]);
  // No invoice is read that the list shows as paid. The three zones are needed only to look at the servers.
  expect(sandbox.requests).toHaveLength(19);
  await mijnhost(sandbox, ["status", "--no-live"]);
  expect(sandbox.requests).toHaveLength(19 + 16);
});

test("--json gives the data, also when --fail-within fails", async () => {
  const { code, stdout, stderr } = await mijnhost(await busyAccount(), ["status", "--json", "--fail-within", " 3"]);
  expect(JSON.parse(stdout)).toMatchObject({
    totals: { servers: { monthly: 25, yearly: 300, lowerBound: true }, domains: { yearly: 25, lowerBound: false } },
    certificates: [{ name: "example.com", state: "in use", daysLeft: 3, price: { euros: 12.5, per: "year" } }],
    orders: [{ stuck: false }, { stuck: true }],
  });
  expect(stdout).not.toMatch(/[\u009b\u202e]/);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/--fail-within 3.*\n.*example.com expires in 3 days[^\n]*\n$/),
  ]);
});

test("a part that the key may not read is missing, and keeps --fail-within from passing", async () => {
  const sandbox = await busyAccount();
  sandbox.inject({ path: /^\/(certificates|account)/, times: Infinity, answer: { status: 403 } });
  expect(await mijnhost(sandbox, ["status"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/may not read the certificates.\n.*may not read the invoices[^]*web.example.com/),
  });
  expect(await mijnhost(sandbox, ["status", "--fail-within", "1"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("cannot pass, as not all certificates could be read"),
  });
});

test("a wrong number of days is refused before any request, and a wrong key is one error", async () => {
  const sandbox = await sandboxWith();
  expect((await mijnhost(sandbox, ["status", "--fail-within", "soon"])).stderr).toMatch(/Give a number from 0 to/);
  expect(sandbox.requests).toEqual([]);
  sandbox.account.keyState = "expired";
  await expect(status(sandbox)).rejects.toThrow(/Make a new key/);
});

test("one server that cannot be read hides no other, and an unknown price makes a lower bound", async () => {
  const sandbox = await busyAccount();
  sandbox.account.addDomain("rare.museum");
  sandbox.inject({ path: `/vps/${sandbox.account.servers[0].id}`, answer: { status: 400 } });
  expect(await status(sandbox)).toMatchObject({
    missing: [{ part: "servers", forbidden: false, message: expect.stringContaining("web.example.com") }],
    servers: [{ name: "db.example.com" }],
    totals: { domains: { yearly: 25, lowerBound: true } },
  });
});

test.each([
  ["one with the same names", [[["a.example", "www.a.example"], 300]], 0],
  [
    "two that share the names, one by a wildcard",
    [
      [["A.example"], 300],
      [["*.a.example"], 200],
    ],
    0,
  ],
  ["one that lacks a name", [[["*.a.example"], 300]], 1],
  ["one that was revoked", [[["a.example", "www.a.example"], 300, { rejected: "REV" }]], 1],
  ["one that is not issued", [[["a.example", "www.a.example"], 300, { issued: undefined }]], 1],
  ["one that is not valid yet", [[["a.example", "www.a.example"], 400]], 1],
  ["one that expires on the same day", [[["a.example", "www.a.example"], 5]], 2],
  ["one that expires soon too", [[["a.example", "www.a.example"], 9]], 1],
])("an expiring certificate beside %s", async (_, others, count) => {
  const sandbox = await sandboxWith({ holdValidation: true });
  addIssued(sandbox, ["a.example", "www.a.example"], 5);
  for (const other of others) addIssued(sandbox, ...other);
  expect(await failing(sandbox, 14)).toHaveLength(count);
});

test("the last day of the window counts, and so does what ended in the last 30 days", async () => {
  const sandbox = await sandboxWith();
  for (const days of [-31, -30, 0, 60, 61]) {
    addIssued(sandbox, [`in${days}.example`], days);
    sandbox.account.addDomain(`ends${days}.example`, { status: "Cancelled", renewalDate: inDays(days) });
    sandbox.account.addDomain(`renews${days}.example`, { renewalDate: inDays(days) });
  }
  expect((await failing(sandbox, 60)).map(({ daysLeft }) => daysLeft)).toEqual([-30, -30, 0, 0, 60, 60]);
});

test.each([
  ["plain", /ends in \d+ day/, 0],
  ["nested", /ends in \d+ day/, 0],
  ["dutch", /ends on a date that the API does not show/, 1],
])("a cancelled server on %s", async (dialect, message, failingToday) => {
  const sandbox = await sandboxWith({ dialect });
  sandbox.account.addServer("old.example.com", { cancelled: true });
  expect(await failing(sandbox, 31)).toMatchObject([{ kind: "server", message: expect.stringMatching(message) }]);
  expect(await failing(sandbox, 0)).toHaveLength(failingToday);
  expect((await status(sandbox)).totals.servers.monthly).toBe(0);
});

// The sandbox ends a server's period on the first of the next month.
test.each([
  ["2027-01-01", "31 days, on 2027-02-01"],
  ["2028-02-29", "1 day, on 2028-03-01"],
  ["2039-12-31", "1 day, on 2040-01-01"],
])("on %s, a cancelled server ends in %s", async (today, end) => {
  setToday(today);
  const sandbox = await sandboxWith();
  sandbox.account.addServer("old.example.com", { cancelled: true });
  expect((await printed(sandbox)).attention).toMatchObject([{ message: expect.stringContaining(`ends in ${end}`) }]);
});

async function agency() {
  const sandbox = await sandboxWith({ domains: [] });
  const { account } = sandbox;
  account.addDomain("bakery.nl", { tags: ["bakery", "north"] });
  account.addDomain("florist.nl", { tags: ["florist"] });
  account.addServer("web.bakery.nl");
  account.addServer("notbakery.nl");
  addIssued(sandbox, ["*.florist.nl"], 200);
  return sandbox;
}

test("a server or certificate counts with the tags of its domain", async () => {
  const sandbox = await agency();
  const { totalsByTag, domains } = await printed(sandbox);
  const domain = domains[0].price.euros;
  expect(totalsByTag.map(({ tag, yearly }) => [tag, yearly])).toEqual([
    ["bakery", 120 + domain],
    ["florist", 12.5 + domain],
    ["north", 120 + domain],
    [null, 120],
  ]);
  expect(await printed(sandbox, "--tag", " Bakery ")).toMatchObject({
    servers: [{ name: "web.bakery.nl" }],
    domains: [{ name: "bakery.nl" }],
    certificates: [],
    totals: { all: { yearly: 120 + domain } },
  });
  expect((await mijnhost(sandbox, ["status", "--tag", "bakery", "--tag", "florist"])).code).toBe(2);
  expect(await mijnhost(sandbox, ["status", "--tag", "baker"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Choose from: bakery, florist, north."),
  });
});

test("--ignore acknowledges a retired server, but not a record that still points at it", async () => {
  const sandbox = await agency();
  const { addresses } = sandbox.account.addServer("old.bakery.nl", { cancelled: true });
  const nightly = (...names) => mijnhost(sandbox, ["status", "--fail-within", "40", "--ignore", ...names]);
  expect((await nightly("other.nl")).code).toBe(1);
  expect(await nightly("OLD.bakery.nl.")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Meant to end\n.*old.bakery.nl is cancelled/),
  });
  sandbox.account.zone("florist.nl").add("shop", "AAAA", addresses[1].ip.toUpperCase());
  expect(await nightly("old.bakery.nl")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/shop.florist.nl\/AAAA points at .* cancelled server old.bakery.nl/),
  });
  expect((await nightly("old.bakery.nl,shop.florist.nl/AAAA")).code).toBe(0);

  addIssued(sandbox, ["old.bakery.nl", "bakery.nl"], 3);
  addresses[1].ip = "2001:db8:5:6::/64";
  sandbox.account.zone("bakery.nl").add("old", "AAAA", "2001:db8:5:6::1");
  expect((await nightly("old.bakery.nl")).stderr).toMatch(/certificate .* expires in 3 days.*\n.*old.bakery.nl\/AAAA/);
  expect((await nightly("old.bakery.nl", "bakery.nl", "old.bakery.nl/aaaa")).code).toBe(0);
});

test("a DNSSEC key that the nameservers do not serve needs attention", async () => {
  const sandbox = await sandboxWith();
  const { domains } = new MijnHostClient(sandbox.settings);
  await domains.update("example.com", { dnssec: { enabled: true } });
  expect((await printed(sandbox)).attention).toEqual([]);
  const pubKey = Buffer.alloc(64, 1).toString("base64");
  await domains.update("example.com", { dnssec: { enabled: false } });
  await domains.update("example.com", { dnssec: { enabled: true, flags: 257, alg: 13, protocol: 3, pubKey } });
  expect((await printed(sandbox)).attention).toMatchObject([
    { id: "example.com", message: expect.stringContaining("is not one that its nameservers serve") },
  ]);
});

test("on a terminal, progress is one line that fits, and is erased at the end", async () => {
  const terminal = Object.assign(new PassThrough(), { isTTY: true, columns: 30 });
  const environment = jest.replaceProperty(process, "env", { ...process.env, TERM: "xterm" });
  const progress = new Progress(false, terminal);
  await progress.during(() => progress.each(["a", `\u001b[2J\n${"b".repeat(40)}`], String, async () => {}));
  environment.restore();
  const lines = String(terminal.read()).split("\u001b[1G\u001b[2K");
  expect(lines).toEqual(["", "Reading a (1 of 2)", `Reading \\u001b[2J\\u000a${"b".repeat(6)}`, ""]);
});
