// Takes every request of a create in turn, and applies each fault to a write and a kill to any. Then it does what a
// user would. The virtual clock makes the requests the same each time.
const { FastStack } = require("../support/fast-stack");
const { withVirtualSandbox } = require("../support/virtual-sandbox");

const DIALECTS = ["plain", "nested", "dutch"];
const KILLS = {
  "a kill before the effect": { answer: "hang", kills: true },
  "a kill after the effect": { answer: "hang", afterEffect: true, kills: true },
};
const WRITE_FAULTS = {
  "a 500": { answer: { status: 500 } },
  "a 500 after the effect": { answer: { status: 500 }, afterEffect: true },
  "a 429": { answer: { status: 429 } },
  "a reset before the effect": { answer: "reset" },
  "a reset after the effect": { answer: "reset", afterEffect: true },
  "an HTML body": { answer: "html", afterEffect: true },
  "a hang": { answer: "hang", afterEffect: true },
};
const MOST_RUNS = 4;

/** Applies the remedy that an error states. Where it states none, the user only runs again. */
function remedied(inputs, message, sandbox) {
  const adoptId = /set adoptId: "(\d+)"/i.exec(message)?.[1];
  if (adoptId) return { ...inputs, adoptId };
  if (/set retryOrder to any new string/i.test(message) && sandbox.ledger.length === 0)
    return { ...inputs, retryOrder: "checked" };
  if (/omit orderType/i.test(message)) return { ...inputs, orderType: undefined };
  return inputs;
}

/** Creates the resource, with the fault on request number `skip`, if any. Gives the requests of the first run. */
function survive({ kind, inputsFor, expectDelivered }, dialect, skip, { kills, ...fault } = {}) {
  return withVirtualSandbox({ dialect }, async (sandbox) => {
    const stack = new FastStack(sandbox);
    let inputs = inputsFor(sandbox);
    const program = () => [{ kind, name: "subject", inputs }];
    const onHit = jest.fn(() => kills && stack.kill());
    if (skip !== undefined) sandbox.inject({ ...fault, skip, onHit });
    let result = await stack.up(program());
    const requests = [...sandbox.requests];
    expect(onHit).toHaveBeenCalledTimes(skip === undefined ? 0 : 1);
    for (let runs = 1; !result.ok; runs++) {
      const problem = result.errors[0]?.message ?? "killed";
      if (runs === MOST_RUNS) throw new Error(`Still failing after ${runs} runs: ${problem}`);
      inputs = remedied(inputs, problem, sandbox);
      result = await stack.up(program());
    }
    sandbox.finishOrders();
    expect(sandbox.ledger).toHaveLength(1);
    expectDelivered(sandbox, stack.entry("subject").outputs);
    for (const refresh of [false, true])
      expect(await stack.preview(program(), { refresh })).toMatchObject({ errors: [], steps: [] });
    return requests;
  });
}

async function sweepWith(subject, dialect, fault) {
  const requests = await survive(subject, dialect);
  const targets = [...requests.entries()].filter(([, { method }]) => fault.kills || method !== "GET");
  expect(targets.length).toBeGreaterThan(1);
  for (const [skip, { method, path }] of targets) {
    await survive(subject, dialect, skip, fault).catch((error) => {
      throw new Error(`At request ${skip + 1}, ${method} ${path}: ${error.message}`, { cause: error });
    });
  }
}

function sweep(subject) {
  describe.each(DIALECTS)(`${subject.kind} on the %s dialect`, (dialect) => {
    const run = (_, fault) => sweepWith(subject, dialect, fault);
    test.each(Object.entries(WRITE_FAULTS))("%s, on each write in turn: one charge, and in state", run);
    test.each(Object.entries(KILLS))("%s, on each request in turn: one charge, and in state", run);
  });
}

module.exports = { sweep };
