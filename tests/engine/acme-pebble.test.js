// What only others' software can show of the ACME client. `PEBBLE_RUNS=10` makes the sixteen certificates ten times.
const { X509Certificate } = require("node:crypto");
const { pebble } = require("../support/authorities");
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

const RUNS = Number(process.env.PEBBLE_RUNS ?? 1);

const certificates = (inputs) => (mijnhost) => {
  const { privateKeyPem: accountKeyPem } = new mijnhost.AcmeAccount("acme", { acceptTerms: true });
  const made = inputs.map((each, n) => new mijnhost.AcmeCertificate(`site${n}`, { accountKeyPem, ...each }));
  return {
    chains: made.map(({ fullChainPem }) => fullChainPem),
    issuers: made.map(({ intermediatePem }) => intermediatePem),
  };
};

async function start(options, inputs) {
  const sandbox = await sandboxWith({ domains: ["example.com"] });
  const authority = await pebble(sandbox, options);
  const env = { ...authority.env, MIJNHOST_POLL_INTERVAL: "0.25" };
  return { sandbox, authority, stack: await stackFor(sandbox, "dynamic", certificates(inputs), { env }) };
}

test("two names take at most 18 requests; another chain can be chosen; a leaked key revokes itself", async () => {
  const dnsNames = ["example.com", "www.example.com"];
  const { authority, stack } = await start({ badNonces: 0 }, [{ dnsNames }]);
  await stack.up();
  expect(authority.requests()).toBeGreaterThan(10);
  expect(authority.requests()).toBeLessThanOrEqual(18);

  const otherRoot = new X509Certificate(authority.otherRootPem);
  const preferredChain = otherRoot.subject.replace("CN=", "");
  stack.program = certificates([{ dnsNames, preferredChain, revokeOnDelete: true, revocationReason: "keyCompromise" }]);
  const { chains, issuers } = (await stack.up()).outputs;
  expect(new X509Certificate(issuers[0]).verify(otherRoot.publicKey)).toBe(true);
  await stack.destroy();
  expect(await authority.statusOf(chains[0])).toMatchObject({ Status: "Revoked", Reason: 1 });
});

test.each(Array.from({ length: RUNS }, (_, n) => n + 1))(
  "sixteen certificates at once get through a front with the habits of public authorities, in run %i",
  async () => {
    const names = Array.from({ length: 16 }, (_, n) => `n${n}.example.com`);
    const { sandbox, authority, stack } = await start(
      { behindFront: true },
      names.map((name) => ({ dnsNames: [name] })),
    );
    const { chains } = (await stack.up({ parallel: 16 })).outputs;
    expect(chains.map((pem, n) => new X509Certificate(pem).checkHost(names[n]))).toEqual(names);
    expect([sandbox.zone.records, sandbox.sent("PUT")]).toEqual([[], []]);
    expect(authority.played).toMatchObject({ validation: 16, lookUp: 0 });
    expect(Math.min(authority.played.lag, authority.played.bareLimit)).toBeGreaterThan(0);
  },
);
