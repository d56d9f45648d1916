// The life of a free certificate under the real CLI. Each test goes on from the one before.
const { once } = require("node:events");
const tls = require("node:tls");
const { pebble, sandboxAuthority } = require("../support/authorities");
const { stackFor } = require("../support/engine");
const { record } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

/** An adapter knows nothing of authorities, so each gets one. */
const PAIRS = [
  ["Pebble", "dynamic", pebble],
  ["the sandbox's authority", "plugin", sandboxAuthority],
];
const NAMES = ["example.com", "*.example.com", "shop.customer.example"];

const program =
  ({ email, ...more } = {}) =>
  (mijnhost) => {
    const account = new mijnhost.AcmeAccount("acme", { acceptTerms: true, email });
    const inputs = { accountKeyPem: account.privateKeyPem, dnsNames: NAMES, ...more };
    const { certificatePem, fullChainPem, privateKeyPem } = new mijnhost.AcmeCertificate("site", inputs);
    new mijnhost.DnsRecord(
      "dependant",
      record(
        "tail",
        "TXT",
        certificatePem.apply((pem) => pem.replace(/\W/g, "").slice(-60)),
      ),
    );
    return { certificatePem, fullChainPem, privateKeyPem };
  };

async function expectHandshake({ fullChainPem: cert, privateKeyPem: key }, ca, servername) {
  const server = tls.createServer({ cert, key }, (socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const client = tls.connect({ host: "127.0.0.1", port: server.address().port, servername, ca });
  await once(client, "secureConnect").finally(() => server.close());
  expect(client.authorized).toBe(true);
  client.destroy();
}

describe.each(PAIRS)("%s and the %s adapter", (_, adapter, startAuthority) => {
  let sandbox, authority, stack, first;
  const challengeRows = () =>
    sandbox.account.domains.flatMap(({ zone }) => zone.records).filter((row) => !row.name.startsWith("tail."));

  beforeAll(async () => {
    sandbox = await sandboxWith({ domains: ["example.com", "example.org"], publishMs: 300 });
    sandbox
      .addOutsideZone("customer.example")
      .add("_acme-challenge.shop", "CNAME", "_acme-challenge.customer.example.org.");
    authority = await startAuthority(sandbox);
    stack = await stackFor(sandbox, adapter, program(), {
      env: { ...authority.env, MIJNHOST_POLL_INTERVAL: "0.02" },
    });
  });

  test("a certificate is issued across zones with no PUT, and serves TLS", async () => {
    expect((await stack.preview()).text).toMatch(/accepts the terms of \S+ at \S+/);
    first = (await stack.up()).outputs;
    for (const host of ["www.example.com", "shop.customer.example"])
      await expectHandshake(first, authority.rootPem, host);
    expect([sandbox.sent("PUT"), challengeRows()]).toEqual([[], []]);
    expect(stack.stateText + stack.transcript).not.toContain("PRIVATE KEY");
    expect((await stack.preview({ refresh: true })).steps).toEqual({});
  });

  test("an open window is no drift, and the renewal updates what depends on it", async () => {
    await authority.openWindow(first.certificatePem);
    await stack.refresh({ expectNoChanges: true });
    const { steps, outputs } = await stack.up();
    expect(steps).toEqual({ site: "update", dependant: "update" });
    expect(outputs.privateKeyPem).not.toBe(first.privateKeyPem);
    await expectHandshake(outputs, authority.rootPem, "example.com");
  });

  test("other names get a new certificate, and a destroy revokes it when asked", async () => {
    stack.program = program({
      email: "ops@example.com",
      dnsNames: ["example.org"],
      keyType: "rsa2048",
      revokeOnDelete: true,
    });
    await expectHandshake((await stack.up()).outputs, authority.rootPem, "example.org");
    expect((await stack.destroy()).text).toContain("Revokes the certificate with the serial");
    expect([stack.state, challengeRows()]).toEqual([{}, []]);
  });
});
