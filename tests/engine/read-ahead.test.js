// Previews of many zones on the dynamic entry. The benchmark has their time.
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

const DOMAINS = Array.from({ length: 24 }, (_, n) => `site${n}.example`);

test("it reads ahead only while zones need a plan, and reads each zone once", async () => {
  const sandbox = await sandboxWith({ domains: DOMAINS });
  for (const { zone } of sandbox.account.domains) zone.add("@", "A", "192.0.2.1");
  const changing = (isChanged) => (mijnhost) =>
    DOMAINS.forEach((domain, n) => {
      const records = [{ name: "@", type: "A", values: [isChanged(n) ? "192.0.2.2" : "192.0.2.1"] }];
      new mijnhost.DnsZone(domain, { domain: n === 9 ? ` ${domain.toUpperCase()}.` : domain, records });
    });
  const stack = await stackFor(
    sandbox,
    "dynamic",
    changing(() => false),
  );
  async function readsOf(isChanged) {
    stack.program = changing(isChanged);
    sandbox.requests.length = 0;
    const { text } = await stack.preview();
    return { text, reads: sandbox.requests.filter(({ path }) => path.endsWith("/dns")) };
  }

  expect((await readsOf(() => false)).reads).toHaveLength(DOMAINS.length);
  await stack.up();
  // The engine notes only its name, among the inputs' dependencies.
  expect(stack.stateText).not.toContain('"__mijnhostFollowing":"');
  await readsOf(() => false);
  expect(sandbox.requests).toEqual([]);
  await readsOf((n) => n === 5);
  expect(sandbox.requests).toHaveLength(1);

  const all = await readsOf(() => true);
  expect(all.reads).toHaveLength(DOMAINS.length);
  for (const domain of DOMAINS) expect(all.text).toContain(`${domain}: ~ @ A 192.0.2.1 -> 192.0.2.2`);
  // The last zones are unchanged, so only reading ahead can have asked for them.
  expect((await readsOf((n) => n < 16)).reads.length).toBeGreaterThan(16);

  sandbox.account.domains.pop();
  stack.program = changing(() => true);
  expect((await stack.attempt("preview")).error.message).toMatch(/site23.example is not in this account/);
});
