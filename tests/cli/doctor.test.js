const fs = require("node:fs");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { CHECKS } = require("../../dist/cli/doctor/checks");
const { mijnhost } = require("../support/cli");
const { fillAccount } = require("../support/full-account");
const { sandboxWith } = require("../support/sandbox");

async function busyAccount(dialect) {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox);
  Object.assign(sandbox.behaviour, { orderMs: Infinity, dialect });
  await new MijnHostClient(sandbox.settings).certificates.order("61", 1);
  sandbox.requests.length = 0;
  return sandbox;
}

const VALUES = /example\.com|sandbox-key|7000\d|10\d\d|203\.0|passport-0|Amsterdam/;

test.each(["plain", "nested", "dutch"])("it passes on %s, only reads, and shows no value", async (dialect) => {
  const sandbox = await busyAccount(dialect);
  const { code, stdout } = await mijnhost(sandbox, ["doctor"]);
  expect(stdout).toContain(`${Object.keys(CHECKS).length} assumptions hold, 0 cannot be settled`);
  expect(stdout).toContain("passport_number: string");
  expect(stdout).not.toMatch(VALUES);
  expect([code, sandbox.writes()]).toEqual([0, []]);
});

test("it fails on the alien dialect, and names the keys that it saw", async () => {
  const { code, stdout } = await mijnhost(await busyAccount("alien"), ["doctor"]);
  expect(stdout).toMatch(
    /MISMATCH vps-list: Cannot find a server's id.\n +saw flock\[\].ref: number, flock\[\].tag: string/,
  );
  expect(stdout).not.toMatch(VALUES);
  expect(code).toBe(1);
});

test("what an empty account cannot settle is no mismatch", async () => {
  expect(await mijnhost(await sandboxWith({ domains: [] }), ["doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("open     vps-details"),
  });
});

test.each([
  ["expired", /key has expired/],
  ["not-whitelisted", /not on the key's whitelist/],
])("an %s key stops it", async (keyState, message) => {
  const sandbox = await sandboxWith();
  sandbox.account.keyState = keyState;
  expect(await mijnhost(sandbox, ["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(message) });
  expect(sandbox.requests).toHaveLength(1);
});

test("it checks exactly the assumptions that the manual marks for it", () => {
  const manual = fs.readFileSync(require.resolve("../../docs/api-assumptions.md"), "utf8");
  expect([...manual.matchAll(/^- \*\*`([\w-]+)`\*\*/gm)].map(([, name]) => name).sort()).toEqual(
    ["access", ...Object.keys(CHECKS)].sort(),
  );
});
