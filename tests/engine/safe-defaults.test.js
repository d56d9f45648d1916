// What the model of the engine cannot show: which values the adapters save in plain.
const pulumi = require("@pulumi/pulumi");
const { ADAPTERS, stackFor } = require("../support/engine");
const { record } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

describe.each(ADAPTERS)("on the %s adapter", (adapter) => {
  test("a secret record that goes with its ignore pattern is kept for an undo, and shown nowhere", async () => {
    const sandbox = await sandboxWith();
    const zone = (sdk, inputs) => new sdk.DnsZone("zone", { domain: "example.com", records: [], ...inputs });
    const stack = await stackFor(sandbox, adapter, (sdk) => {
      new sdk.DnsRecord("token", record("key", "TXT", pulumi.secret("hidden-token")));
      zone(sdk, { ignoreRecords: [{ name: "key" }] });
    });
    await stack.up();

    stack.program = (sdk) => void zone(sdk);
    const [, confirmChange] = /confirmChange: "([\w-]+)"/.exec((await stack.attempt("preview", { diff: true })).text);
    stack.program = (sdk) => ({ removed: zone(sdk, { confirmChange }).removedRecords });
    const { outputs } = await stack.up({ diff: true });
    expect(outputs.removed).toEqual([expect.stringContaining('IN TXT "hidden-token"')]);
    const state = stack.stateText;
    await stack.destroy();
    expect(stack.transcript).toContain("key TXT [secret]");
    expect(state + stack.transcript).not.toContain("hidden-token");
  });

  test("the error of an unfinished write holds no secret, in the log or in plain state", async () => {
    const sandbox = await sandboxWith();
    const program = (type, value) => (sdk) => {
      const records = [{ name: "key", type, values: [pulumi.secret(value)] }];
      new sdk.DnsZone("zone", { domain: "example.com", records });
    };
    const stack = await stackFor(sandbox, adapter, program("TXT", "hidden-token"));
    await stack.up();
    sandbox.inject({ method: "PATCH", times: Infinity, answer: { status: 400, description: "Invalid record" } });
    stack.program = program("CNAME", "target.example.net");
    expect((await stack.attempt("up")).text).toContain("could not be put back");
    expect(stack.stateText).toContain("could not be put back");
    expect(stack.stateText + stack.transcript).not.toContain("hidden-token");
  });
});
