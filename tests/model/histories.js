// Random histories. Each is plain data, so it can be printed, shrunk and pasted into a test.
const fc = require("fast-check");
const { OUTSIDERS } = require("./outsiders");
const { RESOURCES } = require("./resources");

const MOST_STEPS = 12;

/** Resources that can get in each other's way share a stack. Certificates are slow, so they are in few. */
const STACKS = [
  [4, ["web"]],
  [2, ["web", "db"]],
  [4, ["www"]],
  [3, ["first", "second"]],
  [2, ["www", "first", "second"]],
  [4, ["zone"]],
  [2, ["shop"]],
  [2, ["dns"]],
  [2, ["web", "www", "zone", "shop", "dns"]],
  [2, ["cert"]],
  [1, ["cert", "twin"]],
  [1, ["web", "cert", "www"]],
];
const ORDERED = ["Vps", "Certificate", "Domain"];

const oneOf = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) =>
  fc.oneof(...pairs.filter(([weight]) => weight > 0).map(([weight, arbitrary]) => ({ weight, arbitrary })));
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const step = (action, fields = {}) => record({ do: fc.constant(action), ...fields });

const behaviour = record({
  dialect: oneOf("plain", "nested", "dutch"),
  patch: oneOf("replace-all", "replace-one", "append"),
  idsOverlap: fc.boolean(),
  txtForm: oneOf("bare", "quoted"),
  reverseLists: fc.boolean(),
  ttlStep: oneOf(1, 1, 60),
  lagMs: oneOf(0, 0, 0, 1500),
  seed: fc.integer({ min: 1, max: 9 }),
});

function faultAmong(outsiders) {
  const racers = outsiders.filter((name) => name.startsWith("adds"));
  return record({
    on: oneOf("write", "write", "read after a write", "request"),
    skip: weighted([3, fc.constant(0)], [2, fc.nat(3)], [1, fc.nat(20)]),
    times: oneOf(1, 1, 2, 1000),
    answer: oneOf(502, 503, 429, 400, 403, "reset", "html", "hang", "kill", "kill", "Ctrl-C"),
    afterEffect: fc.boolean(),
    meanwhile: weighted([5, fc.constant(undefined)], [racers.length > 0 ? 1 : 0, oneOf(undefined, ...racers)]),
  });
}

function historyOf(slots) {
  const kinds = slots.map((slot) => RESOURCES[slot].kind);
  const outsiders = Object.keys(OUTSIDERS).filter((name) =>
    OUTSIDERS[name].orders ? kinds.some((kind) => ORDERED.includes(kind)) : kinds.includes(OUTSIDERS[name].kind),
  );
  const slot = oneOf(...slots);
  const faults = fc.array(faultAmong(outsiders), { maxLength: 3 });
  const fewFaults = weighted([2, fc.constant([])], [1, faults]);
  const edits = slots.flatMap((name) =>
    Object.keys(RESOURCES[name].edits).map((edit) => ({ do: "edit", slot: name, edit })),
  );
  const rarely = oneOf(false, false, false, true);
  const steps = weighted(
    [12, step("up", { refresh: rarely, failsElsewhere: rarely, faults })],
    [8, oneOf(...edits)],
    [3, step("revert")],
    [2, step("rename", { slot, adopting: fc.boolean() })],
    [1, step("remove or restore", { slot })],
    [slots.includes("web") ? 1 : 0, step("look up", { slot: fc.constant("web") })],
    [2, step("follow the remedies")],
    [2, step("refresh", { faults: fewFaults })],
    [1, step("destroy", { faults: fewFaults })],
    [4, step("outsider", { change: oneOf(...outsiders) })],
  );
  return record({
    slots: oneOf(slots, slots.toReversed()),
    behaviour,
    chained: rarely,
    /** Which remedy the user takes where an error states several. */
    choice: fc.nat(2),
    /** Whether the stack is already up when the steps begin. */
    deployed: fc.boolean(),
    steps: fc.array(steps, { maxLength: MOST_STEPS, size: "max" }),
  });
}

const histories = weighted(...STACKS.map(([weight, slots]) => [weight, historyOf(slots)]));

module.exports = { histories };
