// Random histories. Each is plain data, so it can be printed, shrunk and pasted into a test.
const fc = require("fast-check");
const { OUTSIDERS } = require("./outsiders");
const { RESOURCES } = require("./resources");

const MOST_STEPS = 12;
const MOST_PHRASES = 8;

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
  const outsiders = Object.keys(OUTSIDERS).filter((name) => {
    const { orders, kind, slot } = OUTSIDERS[name];
    return orders ? kinds.some((each) => ORDERED.includes(each)) : slot ? slots.includes(slot) : kinds.includes(kind);
  });
  const slot = oneOf(...slots);
  const faults = fc.array(faultAmong(outsiders), { maxLength: 3 });
  const fewFaults = weighted([2, fc.constant([])], [1, faults]);
  const edits = slots.flatMap((name) =>
    Object.keys(RESOURCES[name].edits).map((edit) => ({ do: "edit", slot: name, edit })),
  );
  const rarely = oneOf(false, false, false, true);
  const up = step("up", { refresh: rarely, failsElsewhere: rarely, faults });
  const lastingFault = record({
    on: oneOf("write", "read after a write"),
    skip: fc.nat(1),
    times: fc.constant(1000),
    answer: oneOf(502, 400, "reset"),
    afterEffect: fc.boolean(),
  });
  const failingUp = weighted(
    [3, step("up", { faults: fc.tuple(lastingFault) })],
    [1, step("up", { failsElsewhere: fc.constant(true) })],
  );
  const outsider = step("outsider", { change: oneOf(...outsiders) });
  const change = weighted(
    [9, oneOf(...edits)],
    [3, step("rename", { slot, adopting: fc.boolean() })],
    [1, step("remove or restore", { slot })],
    [slots.includes("web") ? 1 : 0, step("look up", { slot: fc.constant("web") })],
  );
  const reaction = weighted(
    [4, step("revert")],
    [3, step("follow the remedies")],
    [4, outsider],
    [2, step("refresh", { faults: fewFaults })],
    [1, step("destroy", { faults: fewFaults })],
  );
  // A fault hits only a run that has work to do, so most runs come straight after a change.
  const phrase = weighted(
    [2, fc.tuple(up)],
    [1, fc.tuple(change)],
    [3, fc.tuple(reaction)],
    [1, fc.tuple(outsider, up)],
    [2, fc.tuple(change, up)],
    [3, fc.tuple(change, up, reaction)],
    [2, fc.tuple(change, failingUp, reaction)],
    [3, fc.tuple(change, failingUp, step("revert"), step("up"))],
  );
  return record({
    slots: oneOf(slots, slots.toReversed()),
    behaviour,
    chained: rarely,
    /** Which remedy the user takes where an error states several. */
    choice: fc.nat(2),
    /** Whether the stack is already up when the steps begin. */
    deployed: oneOf(false, true, true),
    steps: fc
      .array(phrase, { maxLength: MOST_PHRASES, size: "max" })
      .map((phrases) => phrases.flat().slice(0, MOST_STEPS)),
  });
}

const histories = weighted(...STACKS.map(([weight, slots]) => [weight, historyOf(slots)]));

module.exports = { histories };
