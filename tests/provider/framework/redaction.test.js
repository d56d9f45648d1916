// Whatever goes wrong with a secret record, no line or error holds its value.
const { record } = require("../../support/inputs");
const { startRun } = require("../../support/provider-calls");
const { withVirtualSandbox } = require("../../support/virtual-sandbox");

const LONG = "s3cret".repeat(60);
const CNAME = { name: "token", type: "CNAME", values: ["target.example.net"] };
const asRecords = (value) => ({ records: [{ name: "token", type: "TXT", values: [value] }] });
const asText = (value) => ({ zonefile: `token TXT ${value.replace(/.{1,200}/g, '"$&" ')}` });

/** Creates a zone, and then updates it under the fault. Gives all that the update printed and threw. */
async function failedUpdate(sandbox, olds, news, fault) {
  const said = [];
  const say = (text) => said.push(text);
  const zone = { kind: "DnsZone", name: "zone", log: { progress: say, notice: say, warn: say } };
  const secret = { ...zone, secretInputs: Object.keys(news), oldSecretInputs: Object.keys(olds) };
  const declared = (inputs) => ({ domain: "example.com", ...inputs });
  async function work() {
    const { id, outputs } = await startRun(sandbox.settings).create(secret, declared(olds));
    sandbox.inject({ method: "PATCH", times: Infinity, ...fault });
    return startRun(sandbox.settings).update(secret, id, outputs, declared(news));
  }
  const error = await sandbox.clock.run(work()).catch((thrown) => thrown);
  return { error, text: [...said, error.message, error.stack].join("\n") };
}

describe.each(["bare", "quoted"])("where the API gives TXT values %s", (txtForm) => {
  test.each([
    ["a list of records", asRecords, "s3cret-token"],
    ["a list of records, with a short value", asRecords, "s3cret"],
    ["a list of records, with a long value", asRecords, LONG],
    ["zone text", asText, "s3cret-token"],
    ["zone text, with a long value", asText, LONG],
  ])("a row of %s that made way and cannot be put back is named without its value", (_, declare, value) =>
    withVirtualSandbox({ txtForm }, async (sandbox) => {
      const fault = { answer: { status: 400, description: "Invalid record" } };
      const { error, text } = await failedUpdate(sandbox, declare(value), { records: [CNAME] }, fault);
      expect(error.message).toMatch(/could not be put back: token\.example\.com\. 900 TXT \[secret\]/);
      expect(text).not.toContain("s3cret");
    }),
  );
});

test.each([
  ["a list of records", asRecords],
  ["zone text", asText],
])("an error of the API that quotes a value of %s is redacted", (_, declare) =>
  withVirtualSandbox({}, async (sandbox) => {
    const fault = { answer: { status: 500, description: "Cannot store s3cret-new over s3cret-old" } };
    const { error, text } = await failedUpdate(sandbox, declare("s3cret-old"), declare("s3cret-new"), fault);
    expect(error.message).toContain("Cannot store [secret] over [secret]");
    expect(text).not.toContain("s3cret");
  }),
);

test("so is an error that is a bug of ours, and its stack", async () => {
  const { perform } = require("../../../provider/framework/engine/operation");
  const { Run } = require("../../../provider/framework/engine/run");
  const call = { resource: require("../../../provider/resources").resourceOf("Vps"), name: "web", log: {} };
  const error = await perform(new Run({}), call, (operation) => {
    operation.redaction.learn({ rootPassword: "s3cret" });
    throw new TypeError("s3cret is not a function");
  }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "TypeError", message: "[secret] is not a function" });
  expect(error.stack).not.toContain("s3cret");
});

describe("a DnsRecord", () => {
  const said = [];
  const say = (text) => said.push(text);
  const subject = (name, more) => ({
    kind: "DnsRecord",
    name,
    log: { progress: say, notice: say, warn: say },
    ...more,
  });
  const secret = subject("secret", { secretInputs: ["values"], oldSecretInputs: ["values"] });
  beforeEach(() => said.splice(0));

  test("hides the value of a failed write in later runs too", () =>
    withVirtualSandbox({}, (sandbox) =>
      sandbox.clock.run(
        (async () => {
          const run = () => startRun(sandbox.settings);
          const { id, outputs } = await run().create(secret, record("token", "TXT", "s3cret-one"));
          const readsFail = () => sandbox.inject({ method: "GET", times: Infinity, answer: { status: 502 } });
          sandbox.inject({ method: "PATCH", onHit: readsFail });
          const { result } = await run()
            .update(secret, id, outputs, record("token", "TXT", "s3cret-two"))
            .catch((error) => error);
          sandbox.clearFaults();
          sandbox.inject({
            method: "DELETE",
            times: Infinity,
            answer: { status: 400, description: "Cannot delete s3cret-two" },
          });
          await expect(run().delete(secret, id, result.outputs)).rejects.toThrow("Cannot delete [secret]");
        })(),
      ),
    ));

  test("hides another resource's secret value, and no longer value that starts like it", () =>
    withVirtualSandbox({}, (sandbox) =>
      sandbox.clock.run(
        (async () => {
          sandbox.zone.add("old", "A", "192.0.2.1").add("old", "A", "192.0.2.15");
          const run = startRun(sandbox.settings);
          await run.check(secret, {}, record("hidden", "A", "192.0.2.1"));
          await run.check(subject("plain"), {}, record("old", "A", "192.0.2.2", { adopt: true }));
          expect(said.join("\n")).toMatch(/- old A \[secret\]\n.*- old A 192\.0\.2\.15/);
        })(),
      ),
    ));
});
