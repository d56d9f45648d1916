// A write to a service other than mijn.host obeys the same rules. None of these runs has an API key.
const { RequestError } = require("../../../provider/shared/errors");
const { apply } = require("../../../provider/framework/engine/apply");
const { perform } = require("../../../provider/framework/engine/operation");
const { Run } = require("../../../provider/framework/engine/run");
const { write } = require("../../../provider/framework/resource/steps");
const { resourceOf } = require("../../../provider/resources");

const failure = (traits) => Object.defineProperties(new RequestError("It failed."), traits);
const passing = () => failure({ transient: { value: true } });
const unclear = () => failure({ transient: { value: true }, unclear: { value: true } });

/** Applies a plan that holds one write until that has worked. Gives how often it was sent, and what is then owned. */
function applied({ faults = [], settings, cancelled, once }) {
  const run = new Run({ pollInterval: 0.001, ...settings });
  if (cancelled) run.cancel();
  const call = { resource: resourceOf("Csr"), name: "test", log: { progress() {}, notice() {}, warn() {} } };
  return perform(run, call, async (operation) => {
    let sends = 0;
    const send = async () => {
      if (faults[sends++]) throw faults[sends - 1];
      return { owned: { done: true } };
    };
    const step = write("the request", { first: { owned: { tried: true } }, send, once });
    const error = await apply(operation, async () => ({ steps: operation.state.owned.done ? [] : [step] })).catch(
      ({ message }) => message,
    );
    return { sends, error, owned: operation.state.owned };
  });
}

test.each([
  ["a passing refusal is sent again", { faults: [passing()] }, { sends: 2, owned: { tried: true, done: true } }],
  ["a lasting refusal leaves no trace", { faults: [failure({})] }, { sends: 1, error: "It failed.", owned: {} }],
  [
    "a read-only run sends nothing",
    { settings: { readOnly: true } },
    { sends: 0, error: expect.stringMatching(/read-only/), owned: {} },
  ],
  ["a cancelled run sends nothing", { cancelled: true }, { sends: 0, error: "The run was cancelled.", owned: {} }],
])("%s", async (_, given, expected) => expect(await applied(given)).toEqual(expected));

test("a write that may not be repeated is not, when its answer is lost", async () => {
  expect(await applied({ faults: [unclear()], once: true })).toMatchObject({ sends: 1, error: "It failed." });
});
