// Holds the model of the engine against the real CLI: the same history must take the same steps, and leave the same
// state and account. Where a run can fail, each resource depends on the one before, so that both stop at the same place.
const { resourceOf } = require("../../provider/resources");
const { injectFaults } = require("../model/faults");
const { Provenance } = require("../model/provenance");
const { SANDBOX, furnish, prepareCsrs } = require("../model/resources");
const { historyAt } = require("../model/search");
const { User } = require("../model/user");
const { CliStack, servedSandbox } = require("../support/cli-stack");
const { ADAPTERS } = require("../support/engine");
const { FastStack } = require("../support/fast-stack");
const { withVirtualSandbox } = require("../support/virtual-sandbox");

const up = (more) => ({ do: "up", ...more });
const edit = (slot, name) => ({ do: "edit", slot, edit: name });
const outsider = (change) => ({ do: "outsider", change });
const always = (answer, on) => [{ on, skip: 0, times: 1000, answer }];

const isCommand = (step) => ["preview", "up", "refresh", "destroy"].includes(step.do);

/** The first random history with this resource among others, a rename and four commands, less what depends on timing. */
function sampled(slot) {
  for (let seed = 1; ; seed++) {
    const { slots, behaviour, steps } = historyAt(seed);
    const untimed = steps.filter((step) => step.do !== "follow the remedies" && !/order/.test(step.change));
    const beforeLastCommand = untimed.slice(0, untimed.findLastIndex(isCommand));
    const renames = beforeLastCommand.slice(untimed.findIndex(isCommand)).some((step) => step.do === "rename");
    if (slots.length > 2 && slots.includes(slot) && renames && untimed.filter(isCommand).length === 4)
      return { slots, behaviour: { ...behaviour, lagMs: 0 }, steps: untimed.map(({ faults, ...step }) => step) };
  }
}

/** The adapters report a partial failure and find a second provider in different ways, so those histories run on both. */
const HISTORIES = {
  "a partly failed update, a replacement in a failed run and a failed delete": {
    slots: ["zone", "www"],
    steps: [
      up(),
      edit("zone", "no MX"),
      up({ faults: always(400, "read after a write") }),
      { do: "revert" },
      edit("www", "another name"),
      up({ failsElsewhere: true }),
      { do: "refresh" },
      up({ faults: always(403, "write") }),
      up(),
    ],
  },
  "a failed order, a get and ignoreChanges": {
    adapters: ["plugin"],
    slots: ["zone", "web"],
    steps: [
      outsider("fails all orders"),
      up(),
      outsider("delivers orders again"),
      edit("web", "retryOrder"),
      { do: "preview" },
      up(),
      { do: "look up", slot: "web" },
      { do: "set options", slot: "zone", options: { ignoreChanges: ["records"] } },
      edit("zone", "another value"),
      outsider("adds a text to the zone"),
      up({ refresh: true }),
      { do: "destroy" },
    ],
  },
  "a rename to another provider, and one in two runs with --target": {
    slots: ["web", "www"],
    chained: false,
    steps: [
      up(),
      { do: "rename", slot: "web", adopting: true, moving: true },
      { do: "rename", slot: "www", adopting: true, moving: true },
      up(),
      { do: "rename", slot: "web", adopting: true },
      up({ target: { slot: "web", names: "present" } }),
      up({ target: { slot: "web", names: "earlier" } }),
    ],
  },
  "a random history with a certificate": { ...sampled("cert"), adapters: ["dynamic"] },
  "a random history with a domain": { ...sampled("shop"), adapters: ["plugin"] },
};

const sorted = (items) => items.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

function observe(command, { ok, steps }, stack, sandbox) {
  const entries = stack.entries.map(({ kind, name, inputs, outputs, external, pendingDelete, initError }) => ({
    name,
    marks: Object.entries({ external, pendingDelete, initError }).flatMap(([mark, isSet]) => (isSet ? mark : [])),
    held: outputs.vpsId ?? outputs.certificateId,
    inputs: Object.fromEntries(
      Object.entries(external ? {} : inputs).filter(([key]) => key in resourceOf(kind).inputs.shape),
    ),
  }));
  return {
    command,
    ok,
    steps: steps.map(({ op, name }) => `${op} ${name}`).sort(),
    entries: entries.toSorted((a, b) => `${a.name} ${a.marks}`.localeCompare(`${b.name} ${b.marks}`)),
    account: sorted([...new Provenance(sandbox.account).things.values()]),
    charges: structuredClone(sandbox.ledger),
  };
}

async function replay({ slots, steps }, sandbox, stack) {
  furnish(sandbox);
  const user = new User(sandbox, stack, slots);
  const observed = [];
  for (const step of steps) {
    if (step.do === "outsider") user.letOutsider(step.change);
    else if (!isCommand(step)) user.edit(step);
    else {
      injectFaults(sandbox, stack, step.faults);
      const targets = step.target && !stack.chained ? user.targets(step.target) : undefined;
      const result = await stack[step.do](user.program(step), { refresh: step.refresh, targets });
      sandbox.clearFaults();
      observed.push(observe(step.do, result, stack, sandbox));
    }
  }
  return observed;
}

beforeAll(prepareCsrs);

describe.each(Object.entries(HISTORIES))("%s", (_, history) => {
  test.each(history.adapters ?? ADAPTERS)("goes the same in the model and in the %s adapter", async (adapter) => {
    const { chained = true } = history;
    const options = { ...SANDBOX, ...history.behaviour, orderMs: 0, taskMs: 0 };
    const modelled = await withVirtualSandbox(options, (sandbox) =>
      replay(history, sandbox, new FastStack(sandbox, { chained, canDefer: adapter === "plugin" })),
    );
    const sandbox = await servedSandbox(options);
    const real = await replay(history, sandbox, await CliStack.create(sandbox, adapter, { chained }));
    expect(modelled.flatMap(({ steps }) => steps)).not.toEqual([]);
    expect(modelled).toEqual(real);
  });
});
