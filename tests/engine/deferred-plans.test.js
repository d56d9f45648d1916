// The plugin lets a zone's plan go on after its check. A refusal must still stop the run, and say why.
const { stackFor } = require("../support/engine");
const { VPS } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

const REFUSAL = "example.org holds records that this would remove or alter";
const zone = (sdk, name, domain) =>
  new sdk.DnsZone(name, { domain, records: [{ name: "www", type: "A", values: ["192.0.2.1"] }] });

/** The zone example.org holds someone's record, and is slow to read. `reading` resolves when its plan has begun. */
async function withRefusedZone() {
  const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
  sandbox.account.zone("example.org").add("theirs", "A", "192.0.2.9");
  const reading = new Promise((begun) => {
    const onHit = () => (begun(), new Promise((resolve) => setTimeout(resolve, 2000)));
    sandbox.inject({ path: "/domains/example.org/dns", onHit });
  });
  return { sandbox, reading };
}

test("a zone that is held up by another's refusal gives that refusal's text", async () => {
  const { sandbox } = await withRefusedZone();
  const stack = await stackFor(sandbox, "plugin", (sdk) => {
    zone(sdk, "first", "example.com");
    zone(sdk, "second", "example.org");
  });
  const { error, text } = await stack.attempt("up", { parallel: 1 });
  expect(error).toBeDefined();
  expect(text).toContain(REFUSAL);
  expect(sandbox.writes().filter(({ path }) => path.includes("example.org"))).toEqual([]);
});

test.each([
  ["a second Provider", (sdk) => [sdk, { provider: new sdk.Provider("other") }]],
  ["the dynamic provider", () => [require("pulumi-mijnhost"), {}]],
])("a server on %s is not ordered while a zone's plan is open or refused", async (_, secondProvider) => {
  const { sandbox, reading } = await withRefusedZone();
  const stack = await stackFor(sandbox, "plugin", async (sdk) => {
    const [other, options] = secondProvider(sdk);
    zone(sdk, "refused", "example.org");
    await reading;
    new other.Vps("web", VPS, options);
  });
  const { text } = await stack.attempt("up");
  expect(text).toContain(REFUSAL);
  expect([sandbox.writes(), sandbox.ledger]).toEqual([[], []]);
});
