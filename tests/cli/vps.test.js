const { mijnhost } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

async function account(behaviour) {
  const sandbox = await sandboxWith({ taskMs: 400, ...behaviour });
  const server = sandbox.account.addServer("web.example.com");
  const vps = (...args) => mijnhost(sandbox, ["vps", ...args]);
  const json = async (...args) => JSON.parse((await vps(...args, "--json")).stdout);
  return { sandbox, server, vps, json };
}

test.each(["plain", "dutch"])("a server is stopped, started and listed, by hostname or id, on %s", async (dialect) => {
  const { server, vps, json } = await account({ dialect });
  expect(await vps("stop", " Web.Example.com. ")).toMatchObject({ code: 0, stdout: "web.example.com is stopped.\n" });
  expect((await json("list")).servers).toMatchObject([{ hostname: "web.example.com", powerState: "stopped" }]);
  expect(await json("start", String(server.id))).toMatchObject({ powerState: "running" });
  expect((await vps("list")).stdout).toMatch(/web.example.com.*running.*203.0.113/);
  expect(await vps("start", "other.example.com")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("vps list"),
  });
});

test("a backup is waited for, and a restart waits out a lock", async () => {
  const { sandbox, server, vps, json } = await account();
  expect(await json("backup", "web.example.com")).toMatchObject({ backup: String(server.backups[0]) });
  expect(server.lockedUntil).toBeLessThan(Date.now());
  sandbox.inject({ path: /restart/, onHit: () => (server.lockedUntil = Date.now() + 400) });
  expect(await vps("restart", "web.example.com")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Waiting for"),
  });
  expect(sandbox.sent("POST", /restart/).map(({ status }) => status)).toEqual([400, 200]);
  server.lockedUntil = Infinity;
  expect((await vps("restart", "web.example.com", "--timeout", "0.2")).stderr).toMatch(/Timed out.*--timeout/);
});

test("a restore needs --yes and a listed backup, and is not sent twice", async () => {
  const { sandbox, server, vps, json } = await account();
  server.backups.push(12);
  expect((await json("backups", "web.example.com")).backups).toMatchObject([{ key: "12" }]);
  const restore = (...args) => vps("restore", "web.example.com", "--backup", ...args);
  expect((await restore("12")).stdout).toMatch(/would overwrite the disk[^]*Add --yes/);
  expect((await restore("13", "--yes")).stderr).toMatch(/no finished backup "13"/);
  expect(sandbox.writes()).toEqual([]);
  expect((await restore("12", "--yes")).stdout).toMatch(/is restored/);
  sandbox.inject({ method: "PATCH", answer: "reset", afterEffect: true });
  expect((await restore("12", "--yes")).stderr).toMatch(/unclear whether the restore has begun/);
  expect(sandbox.writes()).toHaveLength(2);
});

test("rescue mode gives its password, and is left again", async () => {
  const { server, vps } = await account();
  expect([(await vps("rescue", "web.example.com")).stdout, server.rescue]).toEqual([
    expect.stringMatching(/password sandbox-/),
    true,
  ]);
  await vps("rescue", "web.example.com", "--off");
  expect(server.rescue).toBe(false);
});

test("readOnly stops every write", async () => {
  const { sandbox, server, vps } = await account();
  server.backups.push(12);
  sandbox.env.MIJNHOST_READ_ONLY = "true";
  for (const [name, ...args] of [["restart"], ["stop"], ["rescue"], ["backup"], ["restore", "--backup", "12", "--yes"]])
    expect(await vps(name, "web.example.com", ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("read-only"),
    });
  expect(sandbox.writes()).toEqual([]);
});
