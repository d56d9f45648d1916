// Takes every request of a create in turn and applies each fault to it. Then it does what a user would.
const { managed, newRun } = require("../support/direct");
const { sandboxWith } = require("../support/sandbox");

const FAULTS = {
  500: { answer: { status: 500 } },
  "500 after the effect": { answer: { status: 500 }, afterEffect: true },
  429: { answer: { status: 429 } },
  "reset before the effect": { answer: "reset" },
  "reset after the effect": { answer: "reset", afterEffect: true },
  "HTML body": { answer: "html", afterEffect: true },
  hang: { answer: "hang", afterEffect: true },
  "killed before the effect": { answer: "hang", kills: true },
  "killed after the effect": { answer: "hang", afterEffect: true, kills: true },
};
const MOST_RUNS = 4;

/**
 * The requests of a create must not depend on the clock. So an order delivers after two looks at it, and an answer
 * takes long enough for no poll to share an earlier one's read.
 */
async function steadySandbox(dialect) {
  let looks = 0;
  const onAnswer = ({ path }) =>
    path.startsWith("/orders") && sandbox.ledger.length > 0 && ++looks >= 2 && sandbox.finishOrders();
  const sandbox = await sandboxWith({
    dialect,
    latencyMs: 8,
    orderMs: Infinity,
    availabilityPerSecond: Infinity,
    onAnswer,
  });
  return sandbox;
}

/** Applies the remedy that an error states. Where it states none, the user only runs again. */
function remedied(inputs, message, sandbox) {
  const adoptId = /set adoptId: "(\d+)"/i.exec(message)?.[1];
  if (adoptId) return { ...inputs, adoptId };
  if (message.includes("Omit orderType")) return { ...inputs, orderType: undefined };
  if (/If it is not there, set retryOrder/.test(message) && sandbox.ledger.length === 0)
    return { ...inputs, retryOrder: "checked" };
  return inputs;
}

async function firstRun(sandbox, subject, inputs, skip, { kills, ...fault }) {
  const run = newRun(sandbox, { requestTimeout: fault.answer === "hang" ? 1 : 30 });
  let hit = false;
  const killed = new Promise((resolve) => {
    const onHit = () => {
      hit = true;
      if (!kills) return;
      // A killed process sends nothing more and saves nothing.
      run.session.cancel();
      resolve("killed");
    };
    sandbox.inject({ ...fault, skip, onHit });
  });
  const doomed = managed(sandbox, subject.resource.kind);
  const outcome = await Promise.race([
    killed,
    doomed.up(inputs, run).then(
      () => undefined,
      (error) => error.message,
    ),
  ]);
  if (!kills) subject.state = doomed.state;
  expect(hit).toBe(true);
  return outcome;
}

async function survive({ kind, inputsFor, expectDelivered }, dialect, skip, fault) {
  const sandbox = await steadySandbox(dialect);
  const subject = managed(sandbox, kind);
  let inputs = await inputsFor(sandbox);
  let problem = await firstRun(sandbox, subject, inputs, skip, fault);
  for (let runs = 1; problem !== undefined; runs++) {
    if (runs === MOST_RUNS) throw new Error(`Still failing after ${runs} runs: ${problem}`);
    inputs = remedied(inputs, problem, sandbox);
    problem = await subject.up(inputs).then(
      () => undefined,
      (error) => error.message,
    );
  }
  sandbox.finishOrders();
  expect(sandbox.ledger).toHaveLength(1);
  expectDelivered(sandbox, subject.outputs);
  await subject.expectSettled(inputs);
}

/** `requests` is the number that a create makes on each dialect, which the first test holds it to. */
function sweep(subject, requests) {
  describe.each(Object.entries(requests))(`${subject.kind} on the %s dialect`, (dialect, count) => {
    test(`a create without faults makes ${count} requests`, async () => {
      const sandbox = await steadySandbox(dialect);
      await managed(sandbox, subject.kind).up(await subject.inputsFor(sandbox));
      expect(sandbox.requests).toHaveLength(count);
    });

    for (let skip = 0; skip < count; skip++) {
      test.concurrent.each(Object.entries(FAULTS))(`request ${skip + 1}, %s: one charge, and in state`, (_, fault) =>
        survive(subject, dialect, skip, fault),
      );
    }
  });
}

module.exports = { sweep };
