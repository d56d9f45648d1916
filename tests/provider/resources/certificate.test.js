const { createPrivateKey, X509Certificate } = require("node:crypto");
const { UNKNOWN } = require("../../../provider/framework/format/wire");
const { created, managed, newRun } = require("../../support/direct");
const { ALIEN_LISTS, certificateInputs, csrFor } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

/** A certificate and its package that both end in 15 days. */
const NEARLY_OVER = { certificateDays: 365, certificateAgeDays: 350 };

async function declared(more, options, names) {
  const sandbox = await sandboxWith(options);
  return {
    sandbox,
    certificate: managed(sandbox, "Certificate"),
    inputs: { ...(await certificateInputs(sandbox, names)), ...more },
  };
}

async function issued(...args) {
  const all = await declared(...args);
  await all.certificate.up(all.inputs);
  return all;
}

test("it is issued for the Csr's key, with a chain that verifies", async () => {
  const { sandbox, certificate, inputs } = await declared();
  const csr = await created(sandbox, "Csr", {
    commonName: "Example.com.",
    dnsNames: ["www.example.com"],
    organization: 'A "B", #C',
    country: "nl",
  });
  const { certificatePem, intermediatePem, rootPem, fullChainPem } = await certificate.up({
    ...inputs,
    csrPem: csr.outputs.csrPem,
  });
  const [leaf, intermediate, root] = [certificatePem, intermediatePem, rootPem].map((pem) => new X509Certificate(pem));
  expect(leaf.checkPrivateKey(createPrivateKey(csr.outputs.privateKeyPem))).toBe(true);
  expect([leaf.verify(intermediate.publicKey), intermediate.verify(root.publicKey)]).toEqual([true, true]);
  expect(leaf.subjectAltName).toBe("DNS:example.com, DNS:www.example.com");
  expect(leaf.toLegacyObject().subject.O).toBe('A "B", #C');
  expect(fullChainPem).toBe(certificatePem + intermediatePem);
  expect(certificate.said).toContain("€12.50");
});

test.each([
  [{ product: "EV" }, /Choose from: Domain SSL \(61\)/],
  [{ durationYears: 3 }, /Choose from: 1, 2/],
  [{ durationYears: 2, maxPrice: 20 }, /costs €25.00, above the maxPrice/],
  [{ csrPem: "hello" }, /not a CSR/],
  [{ csrPem: "-----BEGIN PRIVATE KEY-----" }, /holds a private key/],
  [{ contactProfileId: "9" }, /no contact profile 9/],
  [{ validationZone: "example.org" }, /lies outside example.org/],
  [{ validationMethod: "http" }, /validationZone is for DNS validation/],
])("%j is refused at preview", async (change, message) => {
  const { certificate, inputs } = await declared(change);
  await expect(certificate.preview(inputs)).rejects.toThrow(message);
});

test("wildcard and apex share one record, in a stable order", async () => {
  const { sandbox, certificate, inputs } = await issued({}, {}, ["example.com", "*.example.com", "www.example.com"]);
  expect(certificate.outputs.validations.map(({ hostName }) => hostName)).toEqual(["example.com", "www.example.com"]);
  expect(sandbox.zone.records).toHaveLength(2);
  sandbox.behaviour.reverseLists = true;
  await certificate.expectSettled(inputs);
  await certificate.destroy();
  expect(sandbox.zone.records).toEqual([]);
});

test.each(["plain", "nested", "dutch"])("several at once on %s each get their own package", async (dialect) => {
  const sandbox = await sandboxWith({ dialect });
  const run = newRun(sandbox);
  const hosts = ["a", "b", "c", "d"].map((label) => `${label}.example.com`);
  const all = await Promise.all(
    hosts.map(async (host) => managed(sandbox, "Certificate").up(await certificateInputs(sandbox, [host]), run)),
  );
  expect(all.map(({ certificatePem }) => new X509Certificate(certificatePem).subject)).toEqual(
    hosts.map((host) => `CN=${host}`),
  );
  expect(sandbox.ledger).toHaveLength(4);
});

test("file validation is awaited by a CertificateValidation", async () => {
  const { sandbox, certificate, inputs } = await issued({
    validationMethod: "HTTP",
    validationZone: undefined,
    waitForIssuance: false,
  });
  expect(certificate.outputs).toMatchObject({
    certificateStatus: "REQ",
    certificatePem: "",
    validations: [{ fileLocation: expect.stringContaining("/.well-known/") }],
  });
  await certificate.expectSettled(inputs);
  sandbox.inject({ path: /certificates\/\d/, skip: 2, onHit: () => (sandbox.account.certificates[0].approved = true) });
  const validation = await created(sandbox, "CertificateValidation", {
    certificateId: certificate.outputs.certificateId,
  });
  expect(validation.outputs.certificatePem).toContain("BEGIN CERTIFICATE");
});

test.each([
  ["CRLF and no last newline", (pem) => pem.trim().replaceAll("\n", "\r\n")],
  ["a BOM and indentation", (pem) => `\uFEFF${pem.replace(/^/gm, "  ")}`],
  ["escaped line breaks", (pem) => pem.replaceAll("\n", "\\n")],
  ["the NEW label", (pem) => pem.replaceAll("CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST")],
])("the same CSR with %s is no change", async (_, respell) => {
  const { certificate, inputs } = await issued();
  await certificate.expectSettled({ ...inputs, csrPem: respell(inputs.csrPem), product: "61" });
});

test.each([
  ["key", async () => ({ csrPem: await csrFor(["example.com"], 1) })],
  ["name", async () => ({ csrPem: await csrFor(["example.com", "shop.example.com"]) })],
  ["product", () => ({ product: "Wildcard SSL" })],
])("another %s needs allowRepurchase, which counts once", async (_, changeOf) => {
  const { sandbox, certificate, inputs } = await issued();
  const { certificateId } = certificate.outputs;
  const changed = { ...inputs, ...(await changeOf()) };
  await expect(certificate.preview(changed)).rejects.toThrow(`set allowRepurchase: "${certificateId}"`);
  const allowed = { ...changed, allowRepurchase: certificateId };
  await certificate.up(allowed);
  expect(certificate.outputs.certificateId).not.toBe(certificateId);
  await certificate.expectSettled(allowed);
  await expect(certificate.up({ ...inputs, allowRepurchase: certificateId })).rejects.toThrow(/allowRepurchase/);
  expect(sandbox.ledger).toHaveLength(2);
});

test("a consented repurchase shows its price while the new CSR is still unknown", async () => {
  const { certificate, inputs } = await issued();
  certificate.messages = [];
  await certificate.preview({ ...inputs, csrPem: UNKNOWN, allowRepurchase: certificate.outputs.certificateId });
  expect(certificate.said).toMatch(/If the CSR or product turns out to change, orders .*€12.50/);
});

test("an adopted certificate that gets a CSR for a new key needs consent, and shows its price", async () => {
  const { sandbox, certificate, inputs } = await issued();
  const adoptId = certificate.outputs.certificateId;
  const adopted = await created(sandbox, "Certificate", { adoptId });
  const rekeyed = { ...inputs, adoptId, csrPem: await csrFor(["example.com"], 1), renewBeforeDays: 30 };
  await expect(adopted.preview(rekeyed)).rejects.toThrow(`set allowRepurchase: "${adoptId}"`);
  await adopted.up({ ...rekeyed, allowRepurchase: adoptId });
  expect(adopted.said).toContain("€12.50");
  await adopted.expectSettled({ ...rekeyed, allowRepurchase: adoptId });
  expect(sandbox.ledger).toHaveLength(2);
});

test("a certificate issued for another key is an error, and its PEM is not given out", async () => {
  const { sandbox, certificate, inputs } = await declared();
  const other = await csrFor(["example.com"], 1);
  const swapKey = () => (Object.assign(sandbox.account.certificates[0], { approved: true }).request.csr = other);
  sandbox.inject({ path: /request$/, afterEffect: true, onHit: swapKey });
  await expect(certificate.up(inputs)).rejects.toThrow(/issued for another key/);
  expect(certificate.outputs.certificatePem).toBe("");
});

describe("packages that were there before", () => {
  test("an unused one stops the order until it is adopted or passed over", async () => {
    const { sandbox, certificate, inputs } = await declared();
    const id = String(sandbox.account.addCertificate().id);
    await expect(certificate.up(inputs)).rejects.toThrow(
      `Set adoptId: "${id}" to use it, or add ${id} to mijnhost:ignoreOrders`,
    );
    expect((await certificate.up(inputs, newRun(sandbox, { ignoreOrders: id }))).certificateId).not.toBe(id);
    const adopted = await created(sandbox, "Certificate", {
      ...(await certificateInputs(sandbox, ["b.example.com"])),
      adoptId: id,
    });
    expect(adopted.outputs).toMatchObject({ certificateId: id, certificateStatus: "ACT" });
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("one that is issued for our CSR is offered for adoption, as another resource may hold it", async () => {
    const { sandbox, certificate, inputs } = await issued();
    const adoptId = certificate.outputs.certificateId;
    await expect(created(sandbox, "Certificate", inputs)).rejects.toThrow(`set adoptId: "${adoptId}"`);
    expect((await created(sandbox, "Certificate", { ...inputs, adoptId })).outputs.certificatePem).toBe(
      certificate.outputs.certificatePem,
    );
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("an import buys nothing, whatever its inputs", async () => {
    const { sandbox, certificate, inputs } = await issued({}, NEARLY_OVER);
    const { certificateId } = certificate.outputs;
    const imported = managed(sandbox, "Certificate");
    await imported.import(certificateId);
    await imported.up({ ...inputs, product: "Wildcard SSL", renewBeforeDays: 30, allowRepurchase: certificateId });
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("on a dialect that cannot be read, it ends unfinished and adoptId settles it", async () => {
    const { sandbox, certificate, inputs } = await declared({}, { dialect: "alien" });
    sandbox.settings.responseMap = ALIEN_LISTS;
    await expect(certificate.up(inputs)).rejects.toThrow(/its keys are: ref.*set adoptId/);
    const settled = { ...inputs, adoptId: String(sandbox.account.certificates[0].id), renewBeforeDays: 30 };
    await certificate.up(settled);
    await certificate.expectSettled(settled);
    expect(sandbox.ledger).toHaveLength(1);
  });
});

describe("renewal", () => {
  test("buys once, and keeps the old PEM while validation fails", async () => {
    const { sandbox, certificate, inputs } = await issued({ renewBeforeDays: 30 }, NEARLY_OVER);
    const old = certificate.outputs.certificatePem;
    Object.assign(sandbox.behaviour, { certificateAgeDays: 0, holdValidation: true });
    expect(await certificate.preview(inputs)).toBe("update");
    expect(certificate.said).toMatch(/Renews the certificate that expires on .*€12.50/);
    for (let rerun = 0; rerun < 2; rerun++) {
      await expect(certificate.up(inputs, newRun(sandbox, { timeout: 2 }))).rejects.toThrow(/Timed out/);
      expect((await certificate.refresh()).certificatePem).toBe(old);
    }
    sandbox.behaviour.holdValidation = false;
    expect((await certificate.up(inputs)).certificatePem).not.toBe(old);
    await certificate.expectSettled(inputs);
    expect([sandbox.ledger.length, sandbox.zone.records.length]).toEqual([2, 1]);
  });

  test("a window longer than the lifetime does not buy on every run", async () => {
    const { certificate, inputs } = await issued({ renewBeforeDays: 1000 });
    await certificate.expectSettled(inputs);
    expect(certificate.said).toMatch(/more than half the certificate's lifetime/);
  });

  test("a package that is paid well past the expiry warns instead", async () => {
    const { certificate, inputs } = await issued({ renewBeforeDays: 30, durationYears: 2 }, NEARLY_OVER);
    await certificate.expectSettled(inputs);
    expect(certificate.said).toMatch(/The API has no reissue/);
  });

  test("is held against maxPrice", async () => {
    const { certificate, inputs } = await issued({ renewBeforeDays: 30 }, NEARLY_OVER);
    await expect(certificate.preview({ ...inputs, maxPrice: 5 })).rejects.toThrow(/above the maxPrice/);
  });
});

test("a Csr keeps its key through edits, and an undone edit gives the same request", async () => {
  const csr = await created(await sandboxWith(), "Csr", { commonName: "example.com" });
  const { privateKeyPem, csrPem } = csr.outputs;
  expect((await csr.up({ commonName: "example.com", dnsNames: ["*.bücher.example"] })).csrPem).not.toBe(csrPem);
  expect(await csr.up({ commonName: "example.com" })).toMatchObject({ privateKeyPem, csrPem });
  expect((await csr.up({ commonName: "example.com", keyVersion: "2" })).privateKeyPem).not.toBe(privateKeyPem);
});
