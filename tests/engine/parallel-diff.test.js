// Under PULUMI_PARALLEL_DIFF, diffs claim their objects in any order.
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

const NUMBERS = Array.from({ length: 12 }, (_, n) => n);
const record = (sdk, resource, name, value, { adopt, ...options } = {}) =>
  new sdk.DnsRecord(resource, { domain: "example.com", name, type: "A", values: [value], adopt }, options);
const forEach = (declare) => (sdk) => NUMBERS.forEach((n) => declare(sdk, n));

test("claims hold when Pulumi diffs in parallel", async () => {
  const sandbox = await sandboxWith({ latencyMs: 20 });
  const served = (prefix) => NUMBERS.map((n) => sandbox.zone.values(`${prefix}${n}`, "A"));
  const all = (value) => NUMBERS.map(() => [value]);
  const first = forEach((sdk, n) => record(sdk, `a${n}`, `old${n}`, "192.0.2.1"));
  const stack = await stackFor(sandbox, "dynamic", first, { env: { PULUMI_PARALLEL_DIFF: "true" } });
  await stack.up();

  // Each record moves away, and leaves its name to a new resource.
  stack.program = forEach((sdk, n) => {
    const dependsOn = record(sdk, `a${n}`, `new${n}`, "192.0.2.1");
    record(sdk, `b${n}`, `old${n}`, "192.0.2.2", { dependsOn });
  });
  await stack.up();
  expect([served("new"), served("old")]).toEqual([all("192.0.2.1"), all("192.0.2.2")]);

  // Two resources would undo each other.
  stack.program = forEach((sdk, n) => {
    record(sdk, `a${n}`, `new${n}`, "192.0.2.1");
    record(sdk, `b${n}`, n === 5 ? "new5" : `old${n}`, "192.0.2.2", { adopt: true });
  });
  expect((await stack.attempt("preview")).text).toContain("would undo each other");

  // A rename without an alias keeps the records, while the others change.
  stack.program = forEach((sdk, n) => {
    record(sdk, `a${n}`, `new${n}`, "192.0.2.3");
    record(sdk, `renamed${n}`, `old${n}`, "192.0.2.2", { adopt: true });
  });
  await stack.up();
  expect([served("new"), served("old")]).toEqual([all("192.0.2.3"), all("192.0.2.2")]);
  expect((await stack.preview({ refresh: true })).steps).toEqual({});
});
