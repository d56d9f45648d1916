const { UNKNOWN } = require("../../../provider/framework/format/wire");
const { created, managed, newRun } = require("../../support/direct");
const { ALIEN_LISTS, VPS } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const ORDER = { method: "POST", path: "/vps/order" };

/** A Vps whose order outlasted its timeout. */
async function pending(options) {
  const sandbox = await sandboxWith({ orderMs: Infinity, ...options });
  const vps = managed(sandbox, "Vps");
  const run = newRun(sandbox);
  sandbox.inject({ path: /^\/orders\/\d/, onHit: () => run.cancel() });
  await expect(vps.up(VPS, run)).rejects.toThrow(/is saved in state/);
  return { sandbox, vps };
}

describe("before the order", () => {
  test.each([
    [{ product: "VPS XL" }, /"VPS XL" is not on offer. Choose from: VPS S \(11\), VPS M \(12\)/],
    [{ image: "plan9" }, /Choose from: debian-12 \(1\)/],
    [{ uplinkSpeed: "100 Gbit" }, /Choose from: 1 Gbit/],
    [{ ddosProtection: "9" }, /Choose from: Basic/],
    [{ extraSoftware: ["vim"] }, /Choose from: Cloud OS licence/],
    [{ product: "Managed VPS" }, /takes neither sshKeyId nor rootPassword/],
    [{ customizations: { cores: 1 } }, /below the 2 that VPS S includes/],
    [{ customizations: { cores: 17 } }, /above the maximum of 16/],
    [{ customizations: { disk: 60 } }, /Use 50 or 75/],
    [{ customizations: { cpu: 4 } }, /cpu/],
    [{ extraSoftware: ["Cloud OS licence"] }, /does not run on debian-12/],
    [{ image: "almalinux-9", extraSoftware: ["Control panel"] }, /not offered with VPS S/],
    [{ backupStorage: 50 }, /needs the backup software/],
    [{ extraSoftware: ["Backup suite"], backupStorage: 60 }, /Choose from: 50, 100, 250/],
    [{ maxMonthlyPrice: 9.99 }, /costs €10.00, above the maxMonthlyPrice of €9.99/],
    [{ product: "VPS M", maxMonthlyPrice: 16 }, /regular monthly price, this server costs €20.00/],
    [{ hostname: "https://web.example.com/" }, /not a host or domain name/],
    [{ hostname: undefined }, /hostname is required/],
  ])("refuses %j at preview, and again just before ordering", async (change, message) => {
    const sandbox = await sandboxWith();
    const vps = managed(sandbox, "Vps");
    await expect(vps.preview({ ...VPS, ...change })).rejects.toThrow(message);
    await expect(newRun(sandbox).create(vps, { ...VPS, ...change })).rejects.toThrow(message);
    expect(sandbox.writes()).toEqual([]);
  });

  test("refuses a misspelt input", async () => {
    const vps = managed(await sandboxWith(), "Vps");
    await expect(vps.preview({ ...VPS, hostName: "web.example.com" })).rejects.toThrow(/There is no input "hostName"/);
  });

  test.each([
    [{}, 10, "€10.00 a month, without"],
    [{ product: " vps  m " }, 15, "€15.00 a month with the current offer, regularly €20.00"],
    [{ customizations: { cores: 3, disk: 100, ram: 4 } }, 17, "€17.00"],
    [{ image: "3", extraSoftware: ["31", "malware protection"] }, 36, "€36.00"],
    [{ product: "13", sshKeyId: undefined, image: "AlmaLinux 9", extraSoftware: ["31", "32"] }, 78, "€78.00"],
    [
      { extraSoftware: ["Backup suite"], backupStorage: 100, uplinkSpeed: "10 Gbit", ddosProtection: "advanced" },
      41,
      "€41.00",
    ],
  ])("the price shown for %j is the one charged", async (change, euros, shown) => {
    const sandbox = await sandboxWith();
    const vps = await created(sandbox, "Vps", { ...VPS, ...change });
    expect(vps.said).toContain(shown);
    expect([vps.outputs.monthlyPrice, sandbox.ledger[0].euros]).toEqual([euros, euros]);
  });

  test("one of the paired licences alone is a warning", async () => {
    const vps = managed(await sandboxWith(), "Vps");
    expect(await vps.preview({ ...VPS, image: "almalinux-9", extraSoftware: ["31"] })).toBe("create");
    expect(vps.said).toMatch(/together with Malware protection/);
  });

  test("unknown inputs pass the preview", async () => {
    const vps = managed(await sandboxWith(), "Vps");
    expect(await vps.preview({ hostname: UNKNOWN, product: UNKNOWN, image: UNKNOWN, sshKeyId: UNKNOWN })).toBe(
      "create",
    );
    expect(vps.said).toMatch(/price is not known yet/);
  });

  test("a refused order leaves nothing in state", async () => {
    const sandbox = await sandboxWith();
    sandbox.account.creditLimit = 5;
    const vps = managed(sandbox, "Vps");
    await expect(vps.up(VPS)).rejects.toThrow(/Credit limit exceeded.*Pay open invoices/);
    expect(vps.state).toBeUndefined();
  });

  test("an open order that may be ours stops it until ignoreOrders names it", async () => {
    const { sandbox } = await pending({ dialect: "dutch" });
    const other = managed(sandbox, "Vps");
    const inputs = { ...VPS, hostname: "db.example.com" };
    const { id } = sandbox.account.orders[0];
    await expect(other.up(inputs)).rejects.toThrow(`set mijnhost:ignoreOrders to "${id}"`);
    sandbox.inject({ ...ORDER, afterEffect: true, onHit: sandbox.finishOrders });
    await other.up(inputs, newRun(sandbox, { ignoreOrders: ` ${id}, 1` }));
    expect(sandbox.ledger).toHaveLength(2);
  });

  test("an open order that names another host is no obstacle", async () => {
    const { sandbox } = await pending();
    sandbox.inject({ ...ORDER, afterEffect: true, onHit: sandbox.finishOrders });
    expect((await created(sandbox, "Vps", { ...VPS, hostname: "db.example.com" })).outputs.vpsId).toMatch(/^\d+$/);
  });
});

describe("after the order", () => {
  test("a failure after delivery keeps the server in state", async () => {
    const sandbox = await sandboxWith();
    const vps = managed(sandbox, "Vps");
    sandbox.inject({ path: /^\/vps\/\d+$/, times: Infinity, answer: { status: 403 } });
    await expect(vps.up(VPS)).rejects.toThrow(/403/);
    expect(vps.outputs).toMatchObject({
      orderId: String(sandbox.ledger[0].orderId),
      vpsId: String(sandbox.account.servers[0].id),
    });
    sandbox.clearFaults();
    await vps.up(VPS);
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("polling carries on through a long outage", async () => {
    const sandbox = await sandboxWith({ orderMs: Infinity });
    sandbox.inject({ path: /^\/orders\/\d/, skip: 2, answer: "reset" });
    sandbox.inject({ path: /^\/orders\/\d/, skip: 2, times: 8, answer: { status: 500 } });
    sandbox.inject({ path: /^\/orders\/\d/, skip: 3, onHit: sandbox.finishOrders });
    expect((await created(sandbox, "Vps", VPS)).outputs.status).toBe("running");
  });

  test("a rerun while it is pending waits, and refresh keeps it", async () => {
    const { sandbox, vps } = await pending();
    await vps.refresh();
    expect(await vps.preview(VPS)).toBe("update");
    await expect(vps.up(VPS, newRun(sandbox, { timeout: 0.2 }))).rejects.toThrow(/Timed out/);
    sandbox.finishOrders();
    await vps.up(VPS);
    expect(sandbox.writes()).toHaveLength(1);
    await vps.expectSettled(VPS);
  });

  test("an edit to what is on order is refused", async () => {
    const { vps } = await pending();
    await expect(vps.up({ ...VPS, hostname: "db.example.com" })).rejects.toThrow(/still pending/);
    await expect(vps.up({ ...VPS, product: "VPS M" })).rejects.toThrow(/product cannot change/);
  });

  test("retryOrder does not order again while the order is open", async () => {
    const { sandbox, vps } = await pending();
    await expect(vps.up({ ...VPS, retryOrder: "1" }, newRun(sandbox, { timeout: 0.2 }))).rejects.toThrow(/Timed out/);
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("destroy refuses to forget an open order, and cancels what it delivers", async () => {
    const { sandbox, vps } = await pending();
    await expect(vps.destroy()).rejects.toThrow(/may still deliver.*pulumi state delete/);
    sandbox.finishOrders();
    await vps.destroy();
    expect(sandbox.account.servers[0].cancelled).toBe(true);
  });

  test.each(["plain", "nested", "dutch"])(
    "a failed order on %s is placed again only by retryOrder",
    async (dialect) => {
      const sandbox = await sandboxWith({ dialect, orderFailure: "No capacity" });
      const vps = managed(sandbox, "Vps");
      await expect(vps.up(VPS)).rejects.toThrow(/failed: No capacity.*retryOrder/);
      sandbox.behaviour.orderFailure = undefined;
      await expect(vps.up(VPS)).rejects.toThrow(/failed: No capacity/);
      await vps.up({ ...VPS, retryOrder: "again" });
      expect(sandbox.ledger.map(({ refunded }) => refunded)).toEqual([true, false]);
    },
  );

  test.each(["refresh", "destroy"])("%s drops a failed order", async (operation) => {
    const vps = managed(await sandboxWith({ orderFailure: "No capacity" }), "Vps");
    await expect(vps.up(VPS)).rejects.toThrow(/failed/);
    await vps[operation]();
    expect(vps.state).toBeUndefined();
  });

  test("a lost order stays unclear through reruns, refresh and destroy", async () => {
    const sandbox = await sandboxWith();
    const vps = managed(sandbox, "Vps");
    sandbox.inject({ ...ORDER, answer: "reset" });
    await expect(vps.up(VPS)).rejects.toThrow(/unclear/);
    await vps.refresh();
    await expect(vps.up(VPS)).rejects.toThrow(/unclear/);
    await expect(vps.destroy()).rejects.toThrow(/may still deliver/);
    expect(sandbox.sent("POST")).toHaveLength(1);
  });

  test("it returns within one poll of the order finishing", async () => {
    const sandbox = await sandboxWith({ orderMs: Infinity });
    let finishedAt;
    sandbox.inject({
      path: /^\/orders\/\d/,
      skip: 2,
      onHit: () => ((finishedAt = sandbox.requests.length), sandbox.finishOrders()),
    });
    await managed(sandbox, "Vps").up(VPS, newRun(sandbox, { pollInterval: 1 }));
    expect(sandbox.requests.slice(finishedAt).map(({ path }) => path)).toEqual([
      "/vps/",
      `/vps/${sandbox.account.servers[0].id}`,
    ]);
  });

  test.each(["plain", "nested", "dutch"])("20 orders at once on %s each buy one server", async (dialect) => {
    const sandbox = await sandboxWith({ dialect, orderMs: 300 });
    const run = newRun(sandbox, { pollInterval: 0.1 });
    const all = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        managed(sandbox, "Vps").up({ ...VPS, hostname: `web${n}.example.com` }, run),
      ),
    );
    expect(new Set(all.map(({ vpsId }) => vpsId)).size).toBe(20);
    expect(sandbox.ledger).toHaveLength(20);
  });
});

describe("on a dialect that cannot be read", () => {
  test("it stops before the charge when a list shows unknown keys", async () => {
    const sandbox = await sandboxWith({ dialect: "alien" });
    sandbox.settings.responseMap = ALIEN_LISTS;
    await expect(managed(sandbox, "Vps").up(VPS)).rejects.toThrow(/its keys are: ref, tag/);
    sandbox.account.addServer("old.example.com");
    await expect(managed(sandbox, "Vps").up({ ...VPS, image: "1" })).rejects.toThrow(/its keys are: ref, tag/);
    expect(sandbox.ledger).toEqual([]);
  });

  test("in an empty account it ends unfinished, and adoptId settles it", async () => {
    const sandbox = await sandboxWith({ dialect: "alien" });
    sandbox.settings.responseMap = ALIEN_LISTS;
    const vps = managed(sandbox, "Vps");
    await expect(vps.up({ ...VPS, image: "1" })).rejects.toThrow(/its keys are: ref, tag.*set adoptId/);
    const settled = { ...VPS, image: "1", adoptId: String(sandbox.account.servers[0].id) };
    await vps.up(settled);
    expect(vps.said).toMatch(/Cannot find an address or the status.*ref, tag, glow/);
    await vps.expectSettled(settled);
    expect(sandbox.ledger).toHaveLength(1);
  });
});
