const { FastStack } = require("../../support/fast-stack");
const { VPS } = require("../../support/inputs");
const { withVirtualSandbox } = require("../../support/virtual-sandbox");

const program = (inputs) => [{ kind: "Vps", name: "web", inputs: { ...VPS, ...inputs } }];
const REINSTALL = program({ reinstallCount: 1, backupBeforeReinstall: true });
const answering = (data) => ({ status: 200, body: { status: 200, data } });
const said = ({ errors, messages }) => [...errors.map((e) => e.message), ...messages.map((m) => m.text)].join("\n");

/** A deployed server that has an old backup, which proves nothing. */
const withServer = (use, options) =>
  withVirtualSandbox({ taskMs: 20_000, ...options }, async (sandbox) => {
    const stack = new FastStack(sandbox);
    await stack.up(program());
    const [server] = sandbox.account.servers;
    server.backups.push(7);
    sandbox.requests.length = 0;
    await use({ sandbox, stack, server });
  });

/** Once the backup is requested, reads of this path give `data`. */
const thenShowing = (path, data) => (sandbox) =>
  sandbox.inject({
    method: "POST",
    path: /backups/,
    onHit: () => sandbox.inject({ method: "GET", path, times: Infinity, answer: answering(data) }),
  });
const listing = (...rows) => thenShowing(/backups/, { backups: [{ key: 7 }, ...rows] });
const requestGets = (answer, afterEffect) => (sandbox) =>
  sandbox.inject({ method: "POST", path: /backups/, answer, afterEffect });

test.each(["plain", "nested", "dutch", "misleading"])("on %s, the wipe follows a finished backup", (dialect) =>
  withServer(
    async ({ sandbox, stack, server }) => {
      expect(said(await stack.preview(REINSTALL))).toMatch(/Makes a backup[^]*wipes its disk.*currentRootPassword/);
      expect(sandbox.writes()).toEqual([]);
      expect(said(await stack.up(REINSTALL))).toContain(`The backup ${server.backups[1]} of the server`);
      const [backup, reinstall, ...more] = sandbox.writes();
      expect([backup.path, reinstall.path, more]).toEqual([
        `/vps/${server.id}/backups`,
        `/vps/${server.id}/reinstall`,
        [],
      ]);
      expect(reinstall.at - backup.at).toBeGreaterThanOrEqual(20_000);
      await stack.up(REINSTALL, { refresh: true });
      expect([server.reinstalls, server.backups.length]).toEqual([1, 2]);
    },
    { dialect },
  ),
);

test("the input alone makes no backup, and each reinstall makes its own", () =>
  withServer(async ({ sandbox, stack, server }) => {
    await stack.up(program({ backupBeforeReinstall: true }));
    expect(sandbox.writes()).toEqual([]);
    for (const reinstallCount of [1, 2]) await stack.up(program({ reinstallCount, backupBeforeReinstall: true }));
    expect([server.reinstalls, server.backups.length]).toEqual([2, 3]);
  }));

const FAULTS = [
  ["is refused", requestGets({ status: 400, description: "No room" }), /No room.*Nothing was wiped/],
  ["gets a 502", requestGets({ status: 502 }), /unclear whether a backup.*Nothing was wiped/],
  ["loses its answer", requestGets("reset", true), /unclear whether a backup.*Nothing was wiped/],
  ["is accepted and never made", requestGets(answering({})), /Nothing was wiped/],
  ["runs and leaves nothing", listing(), /Nothing was wiped/],
  ["is listed as failed", listing({ key: 8, status: "Failed" }), /has failed. Nothing was wiped/],
  ["has two states", listing({ key: 8, status: "ok", state: "error" }), /has failed. Nothing was wiped/],
  ["never ends", listing({ key: 8, status: "running" }), /Timed out.*Nothing was wiped/],
  ["has a state that we do not know", listing({ key: 8, status: "wobbly" }), /"backup.state".*Nothing was wiped/],
  [
    "is listed while its task has failed",
    thenShowing(/vps\/\d+$/, { details: { vps_locked: false, tasks: [{ status: "failed" }] } }),
    /has failed. Nothing was wiped/,
  ],
];

describe.each(FAULTS)("a backup that %s wipes nothing", (_, inject, message) => {
  const afterFailure = (use) =>
    withServer(async (scene) => {
      inject(scene.sandbox);
      const run = await scene.stack.up(REINSTALL);
      expect(run.errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
      expect(scene.server.reinstalls).toBe(0);
      scene.sandbox.clearFaults();
      scene.sandbox.requests.length = 0;
      await use(scene, () => scene.sandbox.writes().map(({ path }) => path.split("/").at(-1)));
    });

  test("and the next run makes a new one", () =>
    afterFailure(async ({ stack }, writes) => {
      expect((await stack.up(REINSTALL)).ok).toBe(true);
      expect(writes()).toEqual(["backups", "reinstall"]);
    }));

  test("nor does a revert, and the same count still works later", () =>
    afterFailure(async ({ stack }, writes) => {
      expect([(await stack.up(program())).ok, writes()]).toEqual([true, []]);
      await stack.up(REINSTALL);
      expect(writes()).toEqual(["backups", "reinstall"]);
    }));

  test("until backupBeforeReinstall is removed", () =>
    afterFailure(async ({ stack }, writes) => {
      expect([(await stack.up(program({ reinstallCount: 1 }))).ok, writes()]).toEqual([true, ["reinstall"]]);
    }));
});

test("a finished backup of an earlier run does not count", () =>
  withServer(async ({ sandbox, stack, server }) => {
    sandbox.inject({ path: /reinstall/, answer: { status: 400, description: "Image errors" } });
    expect((await stack.up(REINSTALL)).ok).toBe(false);
    await stack.up(REINSTALL);
    expect([server.reinstalls, server.backups.length]).toEqual([1, 3]);
  }));

test("a backup that is listed before it starts is still awaited", () =>
  withServer(
    async ({ sandbox, stack, server }) => {
      let until;
      sandbox.onRequest = () => {
        const [backup] = sandbox.writes();
        if (backup && !until && Date.now() - backup.at > 10_000) until = server.lockedUntil = Date.now() + 90_000;
      };
      await stack.up(REINSTALL);
      expect(sandbox.writes()[1].at).toBeGreaterThanOrEqual(until);
    },
    { taskMs: 0 },
  ));

test("a 429 on the request and an outage during the wait are waited out", () =>
  withServer(async ({ sandbox, stack, server }) => {
    requestGets({ status: 429 })(sandbox);
    sandbox.inject({ method: "GET", path: /backups/, skip: 4, times: 8, answer: { status: 503 } });
    expect((await stack.up(REINSTALL)).ok).toBe(true);
    expect([server.reinstalls, server.backups.length]).toEqual([1, 2]);
  }));

test("an API that cannot show the end of a backup is refused at preview", () =>
  withServer(async ({ sandbox, stack }) => {
    sandbox.inject({ path: /vps\/\d+$/, times: Infinity, answer: answering({ hostname: VPS.hostname }) });
    expect((await stack.preview(REINSTALL)).errors[0].message).toMatch(/does not show when a backup.*has finished/);
  }));
