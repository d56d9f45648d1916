const { once } = require("node:events");
const { setTimeout: delay } = require("node:timers/promises");
const { ADAPTERS, stackFor } = require("../support/engine");
const { VPS, certificateInputs } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

const ORDER_POLL = /^\/orders\/\d/;
const server = (inputs, opts) => (mijnhost) => ({
  ip: new mijnhost.Vps("web", { ...VPS, ...inputs }, opts).ipv4Address,
});

async function expectFinishedByNextUp(sandbox, stack) {
  sandbox.finishOrders();
  const { steps, outputs } = await stack.up();
  expect(steps).toEqual({ web: "update" });
  expect(outputs.ip).toBe(sandbox.account.servers[0].addresses[0].ip);
  expect(sandbox.ledger).toHaveLength(1);
}

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  test("shows the price at preview and up, with and without --diff", async () => {
    const stack = await stackFor(await sandboxWith(), adapter, server({ customizations: { cores: 3 } }));
    for (const run of [() => stack.preview(), () => stack.preview({ diff: true }), () => stack.up({ diff: true })]) {
      expect((await run()).text).toContain("€13.00 a month");
    }
    expect((await stack.preview({ diff: true, expectNoChanges: true })).text).not.toContain("€");
  });

  test("keeps an order that outlasts its timeout through refresh and destroy, and the next up finishes it", async () => {
    const sandbox = await sandboxWith({ orderMs: Infinity });
    const stack = await stackFor(
      sandbox,
      adapter,
      server({ sshKeyId: undefined, rootPassword: "plain-password" }, { customTimeouts: { create: "4s" } }),
    );
    const { text, error } = await stack.attempt("up");
    expect(error).toBeDefined();
    expect(text).toMatch(/Waiting for the order[^]*Timed out after \d s/);
    expect(stack.state.web.outputs.orderId).toBe(String(sandbox.ledger[0].orderId));
    expect(stack.stateText).not.toMatch(/plain-password|openBefore/);
    await stack.refresh();
    expect((await stack.attempt("destroy")).text).toMatch(/may still deliver/);
    await expectFinishedByNextUp(sandbox, stack);
    expect((await stack.preview()).steps).toEqual({});
  });

  test("renews a certificate once, through a timeout, and its dependants follow in the same run", async () => {
    const sandbox = await sandboxWith({ certificateAgeDays: 184 });
    const inputs = { ...(await certificateInputs(sandbox)), renewBeforeDays: 30, renewByPurchase: true };
    const customTimeouts = {};
    const stack = await stackFor(sandbox, adapter, (mijnhost) => {
      const { expirationDate } = new mijnhost.Certificate("site", inputs, { customTimeouts });
      new mijnhost.DnsRecord("note", { domain: "example.com", name: "expires", type: "TXT", values: [expirationDate] });
    });
    await stack.up();
    sandbox.behaviour.certificateAgeDays = 0;
    const { steps, text } = await stack.preview();
    expect(steps).toEqual({ site: "update", note: "update" });
    expect(text).toMatch(/Renews.*€12.50/);

    sandbox.behaviour.orderMs = Infinity;
    customTimeouts.update = "5s";
    expect((await stack.attempt("up")).text).toMatch(/Timed out.*is saved in state/);
    expect(stack.state.site.outputs).toMatchObject({
      orderId: String(sandbox.ledger[1].orderId),
      expirationDate: sandbox.account.certificates[0].issued.to,
    });
    sandbox.finishOrders();
    delete customTimeouts.update;
    await stack.up();
    expect(sandbox.ledger).toHaveLength(2);
    expect(sandbox.zone.values("expires", "TXT")).toEqual([sandbox.account.certificates[1].issued.to]);
    expect((await stack.preview()).steps).toEqual({});
  });
});

// Each adapter has its own way to stop. What the next run does depends only on the kind.
test.each([
  ["Vps", "dynamic", async () => VPS],
  ["Certificate", "plugin", certificateInputs],
])(
  "after kill -9 at the order of a %s, the %s provider stops and the next up does not buy again",
  async (kind, adapter, inputsFor) => {
    const sandbox = await sandboxWith({ orderMs: Infinity });
    const inputs = { ...(await inputsFor(sandbox)) };
    const stack = await stackFor(sandbox, adapter, (mijnhost) => void new mijnhost[kind]("goods", inputs));
    const killed = new Promise((resolve) =>
      sandbox.inject({ path: /order$/, afterEffect: true, onHit: () => resolve(stack.signal("SIGKILL")) }),
    );
    const program = stack.upInChild(kind, "goods", inputs);
    await killed;
    program.kill("SIGKILL");
    await delay(1500);
    sandbox.requests.length = 0;
    await delay(500);
    expect(sandbox.requests).toEqual([]);

    await stack.stack.cancel();
    sandbox.inject({ path: "/orders/", skip: 2, onHit: sandbox.finishOrders });
    inputs.adoptId = /adoptId: "(\d+)"/.exec((await stack.attempt("up")).text)[1];
    await stack.up();
    expect(sandbox.ledger).toHaveLength(1);
    expect(Object.keys(stack.state)).toEqual(["goods"]);
  },
);

test("one Ctrl-C ends a plugin's run without waiting for the order, and the next up finishes it", async () => {
  const sandbox = await sandboxWith({ orderMs: Infinity });
  const stack = await stackFor(sandbox, "plugin", server());
  sandbox.inject({ path: ORDER_POLL, onHit: () => stack.signal("SIGINT") });
  expect(await once(stack.upInChild("Vps", "web", VPS), "exit")).toEqual([1, null]);
  expect(stack.state.web.outputs.orderId).toBe(String(sandbox.ledger[0].orderId));
  await expectFinishedByNextUp(sandbox, stack);
});

test("one Ctrl-C lets a dynamic resource's order finish, and saves it", async () => {
  const sandbox = await sandboxWith({ orderMs: Infinity });
  const stack = await stackFor(sandbox, "dynamic", server());
  sandbox.inject({ path: ORDER_POLL, onHit: () => stack.signal("SIGINT") });
  sandbox.inject({ path: ORDER_POLL, skip: 10, onHit: sandbox.finishOrders });
  expect(await once(stack.upInChild("Vps", "web", VPS), "exit")).toEqual([1, null]);
  expect(stack.state.web.outputs.vpsId).toBe(String(sandbox.account.servers[0].id));
  await stack.up();
  expect(sandbox.ledger).toHaveLength(1);
});

test("20 orders at once share their polling of the list", async () => {
  const sandbox = await sandboxWith({ orderMs: Infinity });
  const program = (mijnhost) =>
    void Array.from({ length: 20 }, (_, n) => new mijnhost.Vps(`web${n}`, { ...VPS, hostname: `web${n}.example.com` }));
  const stack = await stackFor(sandbox, "dynamic", program, { env: { MIJNHOST_POLL_INTERVAL: "1" } });
  let allPlaced;
  const startCounting = () => {
    allPlaced = sandbox.requests.length;
    sandbox.inject({ path: ORDER_POLL, skip: 80, onHit: sandbox.finishOrders });
  };
  sandbox.inject({ path: "/vps/order", skip: 19, afterEffect: true, onHit: startCounting });
  await stack.up({ parallel: 20 });
  expect(sandbox.ledger).toHaveLength(20);
  // Each of the 20 polls four or five times, which unshared would be 80 reads or more.
  expect(sandbox.requests.slice(allPlaced).filter(({ path }) => path === "/vps/").length).toBeLessThanOrEqual(20);
});
