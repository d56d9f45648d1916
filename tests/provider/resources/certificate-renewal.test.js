// Expiry, reissue, keys and the checks before a charge. tests/model/nights.test.js has the long run.
const { createPrivateKey, X509Certificate } = require("node:crypto");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { UNKNOWN } = require("../../../provider/framework/format/wire");
const { created, managed, newRun } = require("../../support/direct");
const { FastStack } = require("../../support/fast-stack");
const { certificateInputs, csrFor, DOMAIN } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");
const { setToday } = require("../../support/today");
const { withVirtualSandbox } = require("../../support/virtual-sandbox");

beforeAll(() => setToday("2027-06-15"));

async function declared(more, options, names) {
  const sandbox = await sandboxWith(options);
  const inputs = { ...(await certificateInputs(sandbox, names)), ...more };
  return { sandbox, inputs, certificate: managed(sandbox, "Certificate") };
}

/** A certificate with this many days left. Its successors are new. */
async function expiring(days, more) {
  const all = await declared(more, { certificateAgeDays: 199 - days });
  await all.certificate.up(all.inputs);
  all.sandbox.behaviour.certificateAgeDays = 0;
  all.certificate.messages = [];
  return { ...all, id: all.certificate.outputs.certificateId, pem: all.certificate.outputs.certificatePem };
}

async function saidBy(resource, command) {
  resource.messages = [];
  await command();
  return resource.said;
}

const pairOf = ({ outputs: { csrPem, privateKeyPem } }) => ({ csrPem, privateKeyPem });
const fits = ({ certificatePem, matchingPrivateKeyPem }) =>
  new X509Certificate(certificatePem).checkPrivateKey(createPrivateKey(matchingPrivateKeyPem));

describe("expiry", () => {
  test.each([
    [22, false],
    [21, true],
    [-3, true],
  ])("with %i days left, an adopted certificate warns: %s", async (days, warns) => {
    const { sandbox, id: adoptId } = await expiring(days);
    const adopted = managed(sandbox, "Certificate");
    const [up, preview] = [() => adopted.up({ adoptId }), () => adopted.preview({ adoptId })];
    for (const command of [up, preview, up, () => adopted.refresh()])
      expect(/expire[sd] on.*Nothing renews it/.test(await saidBy(adopted, command))).toBe(warns);
  });

  test("a certificate that is issued with few days left warns in that same run", async () => {
    const { certificate, inputs } = await declared({}, { certificateDays: 10 });
    expect(await saidBy(certificate, () => certificate.up(inputs))).toMatch(/expires on .*, in 10 days/);
  });

  test("renewBeforeDays alone warns with both remedies, and from 7 days up fails until one is taken", async () => {
    const early = await expiring(8, { renewBeforeDays: 30 });
    await early.certificate.expectSettled(early.inputs);
    expect(early.certificate.said).toMatch(/reissue it in the control panel.*renewByPurchase: true/);

    const { sandbox, certificate, inputs, pem } = await expiring(7);
    await expect(certificate.up({ ...inputs, renewBeforeDays: 3 })).rejects.toThrow(/^The certificate expires.*7 days/);
    expect(sandbox.ledger).toHaveLength(1);
    expect((await certificate.up({ ...inputs, renewByPurchase: true })).certificatePem).not.toBe(pem);
    await certificate.expectSettled({ ...inputs, renewByPurchase: true });
    expect(sandbox.ledger).toHaveLength(2);
  });

  test("renewByPurchase is held against maxPrice, and needs what an order needs", async () => {
    const { certificate, inputs } = await expiring(20, { renewByPurchase: true });
    await expect(certificate.up({ ...inputs, maxPrice: 5 })).rejects.toThrow(/above the maxPrice/);
    await expect(certificate.up({ ...inputs, csrPem: undefined })).rejects.toThrow(/renewByPurchase needs csrPem/);
  });

  test("a certificate whose status became EXP is renewed, with or without its PEM", async () => {
    for (const keepsPem of [true, false]) {
      const { sandbox, certificate, inputs, pem } = await expiring(-1, { renewByPurchase: true });
      Object.assign(sandbox.account.certificates[0], { rejected: "EXP" }, keepsPem ? {} : { issued: undefined });
      await certificate.refresh();
      expect((await certificate.up(inputs)).certificatePem).not.toBe(pem);
    }
  });
});

describe("a reissue in the control panel", () => {
  test.each([
    ["in the window", 25, { renewBeforeDays: 30 }, false],
    ["when a purchase is due", 25, { renewByPurchase: true }, false],
    ["of a certificate that nothing renews", 5, {}, false],
    ["long before the expiry, after a refresh", 150, {}, true],
  ])("%s is followed by up, for nothing", async (_, days, policy, refreshes) => {
    const { sandbox, certificate, inputs, id, pem } = await expiring(days, policy);
    const [spent] = sandbox.zone.records;
    const reissued = sandbox.account.reissueCertificate(id);
    if (refreshes) expect((await certificate.refresh()).certificatePem).toBe(pem);
    expect(await certificate.preview(inputs)).toBe("update");
    expect(certificate.said).toContain(spent.value);
    expect(certificate.said).not.toContain("€");
    expect((await certificate.up(inputs)).certificatePem.trim()).toBe(reissued.issued.certificate.trim());
    await certificate.expectSettled(inputs);
    expect([sandbox.ledger.length, sandbox.zone.records.length]).toEqual([1, 1]);
  });

  test("that is validated elsewhere gives new validations, and its CertificateValidation waits again", async () => {
    const byFile = { validationMethod: "http", validationZone: undefined, waitForIssuance: false, renewBeforeDays: 30 };
    const { sandbox, certificate, inputs } = await declared(byFile, { certificateAgeDays: 190 });
    const { certificateId, validations } = await certificate.up(inputs);
    sandbox.account.certificates[0].approved = true;
    const validation = await created(sandbox, "CertificateValidation", { certificateId });
    await certificate.refresh();
    sandbox.behaviour.certificateAgeDays = 0;
    const reissued = sandbox.account.reissueCertificate(certificateId);
    expect((await certificate.up(inputs)).validations).not.toEqual(validations);
    await certificate.expectSettled(inputs);
    sandbox.inject({ path: /certificates\/\d/, skip: 3, onHit: () => (reissued.approved = true) });
    const { certificatePem } = await validation.up({ certificateId });
    expect(certificatePem.trim()).toBe(reissued.issued.certificate.trim());
    expect((await certificate.up(inputs)).certificatePem).toBe(certificatePem);
  });

  test("for another key is an error, and the old PEM stays", async () => {
    const { sandbox, certificate, inputs, id, pem } = await expiring(20);
    sandbox.account.reissueCertificate(id, await csrFor(["example.com"], 1)).approved = true;
    await expect(certificate.up(inputs)).rejects.toThrow(/issued for another key/);
    expect(certificate.outputs.certificatePem).toBe(pem);
  });
});

describe("keys", () => {
  const NAME = { commonName: "example.com" };

  test.each([
    [{}, { keyVersion: "2" }],
    [{ keyVersion: "1" }, { keyVersion: "2" }],
    [{}, { rsaBits: 3072 }],
  ])("going back to %j from %j restores a request that the Certificate accepts", async (first, second) => {
    const { sandbox, certificate, inputs } = await declared();
    const csr = await created(sandbox, "Csr", { ...NAME, ...first });
    const pair = pairOf(csr);
    await certificate.up({ ...inputs, ...pair });
    expect(await saidBy(csr, () => csr.preview({ ...NAME, ...second }))).toMatch(/Makes a new private key/);
    await csr.up({ ...NAME, ...second });
    const newer = pairOf(csr);
    await expect(certificate.up({ ...inputs, ...newer })).rejects.toThrow(/allowRepurchase/);
    expect(await saidBy(csr, () => csr.up({ ...NAME, ...first }))).toMatch(/^Goes back to an earlier private key/);
    expect(pairOf(csr)).toEqual(pair);
    await csr.expectSettled({ ...NAME, ...first });
    await certificate.expectSettled({ ...inputs, ...pair });
    expect(await csr.up({ ...NAME, ...second })).toMatchObject(newer);
  });

  test("a Csr keeps five keys, says when one goes, and keeps its key when keyVersion is removed", async () => {
    const csr = managed(await sandboxWith(), "Csr");
    const keyOf = async (keyVersion) => (await csr.up({ ...NAME, keyVersion })).privateKeyPem;
    const keys = [];
    for (const version of "01234") keys.push(await keyOf(version));
    expect(csr.said).not.toMatch(/forgotten/);
    expect(await saidBy(csr, () => keyOf("5"))).toMatch(/oldest of the 5 kept keys is forgotten/);
    expect([await keyOf("1"), await keyOf(undefined)]).toEqual([keys[1], keys[1]]);
    expect(keys).not.toContain(await keyOf("0"));
  });

  test("the key of a version 1 Csr survives a new keyVersion", async () => {
    const { deployment, program } = require("../../engine/fixtures/state-v1-dynamic.json").finished;
    const goal = program.find(({ kind }) => kind === "Csr");
    const csr = managed(await sandboxWith(), "Csr");
    const stack = new FastStack(csr.sandbox);
    stack.load(deployment);
    csr.entries = [{ ...stack.entry(goal.name), name: csr.name }];
    const pair = pairOf(csr);
    expect((await csr.up({ ...goal.inputs, keyVersion: "new" })).privateKeyPem).not.toBe(pair.privateKeyPem);
    expect(await csr.up(goal.inputs)).toMatchObject(pair);
  });

  test("a change waits for the renewal, and the key fits the certificate at every moment", async () => {
    const csr = await created(await sandboxWith(), "Csr", NAME);
    const first = pairOf(csr);
    const { sandbox, certificate, inputs, pem } = await expiring(25, { ...first, changesWaitForRenewal: true });
    await csr.up({ ...NAME, keyVersion: "2" });
    const changed = { ...inputs, ...pairOf(csr), product: "Wildcard SSL" };
    await expect(certificate.preview({ ...changed, product: "Typo" })).rejects.toThrow(/not on offer/);
    const held = { certificatePem: pem, matchingPrivateKeyPem: first.privateKeyPem };
    expect(await certificate.up(changed)).toMatchObject(held);
    expect(certificate.said).toMatch(/used at the next renewal/);
    await certificate.expectSettled(changed);
    await expect(certificate.preview({ ...changed, changesWaitForRenewal: false })).rejects.toThrow(/allowRepurchase/);

    sandbox.behaviour.holdValidation = true;
    const renewing = { ...changed, renewByPurchase: true };
    await expect(certificate.up(renewing, newRun(sandbox, { timeout: 2 }))).rejects.toThrow(/Timed out/);
    expect(await certificate.refresh()).toMatchObject(held);
    // The key changes once more, while the certificate for the second is awaited.
    await csr.up({ ...NAME, keyVersion: "3" });
    sandbox.behaviour.holdValidation = false;
    const renewed = await certificate.up({ ...renewing, ...pairOf(csr) });
    expect([fits(renewed), renewed.matchingPrivateKeyPem]).toEqual([true, changed.privateKeyPem]);
    expect(sandbox.ledger.map(({ description }) => description)).toEqual(["Domain SSL", "Wildcard SSL"]);
  });

  test("a change that waits is bought at once with allowRepurchase, or comes free with a reissue", async () => {
    const { sandbox, certificate, inputs, id } = await expiring(20, { changesWaitForRenewal: true });
    const changed = { ...inputs, csrPem: await csrFor(["example.com"], 1) };
    await certificate.up(changed);
    sandbox.account.reissueCertificate(id, changed.csrPem);
    await certificate.up(changed);
    await certificate.up({ ...changed, changesWaitForRenewal: false });
    expect(sandbox.ledger).toHaveLength(1);
    await certificate.up(inputs);
    expect((await certificate.up({ ...inputs, allowRepurchase: id })).certificateId).not.toBe(id);
  });

  test("an adopted certificate comes under management at its renewal", async () => {
    const { sandbox, inputs, id: adoptId, pem } = await expiring(25);
    const adopted = managed(sandbox, "Certificate");
    const own = { ...inputs, ...pairOf(await created(sandbox, "Csr", NAME)), adoptId, renewByPurchase: true };
    await expect(adopted.preview(own)).rejects.toThrow(/set changesWaitForRenewal: true/);
    const waiting = { ...own, changesWaitForRenewal: true };
    expect(await adopted.up(waiting)).toMatchObject({ certificatePem: pem, matchingPrivateKeyPem: "" });
    expect(adopted.said).toMatch(/matchingPrivateKeyPem is empty/);
    expect(fits(await adopted.up(waiting))).toBe(true);
    await adopted.expectSettled(waiting);
    expect(sandbox.ledger).toHaveLength(2);
  });

  test("privateKeyPem is taken as pasted, must be the CSR's, and is never sent or shown", async () => {
    const { sandbox, certificate, inputs } = await declared();
    const { csrPem, privateKeyPem } = pairOf(await created(sandbox, "Csr", NAME));
    await expect(certificate.up({ ...inputs, privateKeyPem })).rejects.toThrow(/not the key of csrPem/);
    await expect(certificate.up({ ...inputs, privateKeyPem: csrPem })).rejects.toThrow(/not a private key/);
    const pasted = `\uFEFF${privateKeyPem.replaceAll("\n", "\\r\\n  ")}`;
    expect((await certificate.up({ ...inputs, csrPem, privateKeyPem: pasted })).matchingPrivateKeyPem).toBe(
      privateKeyPem,
    );
    expect(JSON.stringify([sandbox.requests, certificate.said])).not.toContain(privateKeyPem.split("\n")[9]);
  });

  test("a CSR that is not known yet says what may follow", async () => {
    const { certificate, inputs, id } = await expiring(199);
    const said = (more) => saidBy(certificate, () => certificate.preview({ ...inputs, csrPem: UNKNOWN, ...more }));
    expect(await said()).toMatch(new RegExp(`CSR is not known yet.*purchase.*refuse.*allowRepurchase: "${id}"`));
    expect(await said({ changesWaitForRenewal: true })).toMatch(/used at the next renewal/);
  });
});

describe("before the charge", () => {
  const BY_EMAIL = { validationMethod: "email", validationZone: undefined };

  test.each(["http", "https"])("a wildcard by %s is refused, by the sandbox too", async (validationMethod) => {
    const byFile = { validationMethod, validationZone: undefined };
    const { sandbox, certificate, inputs } = await declared(byFile, {}, ["example.com", "*.example.com"]);
    await expect(certificate.up(inputs)).rejects.toThrow(/No authority validates the wildcard/);
    expect(sandbox.ledger).toEqual([]);
    const request = {
      validationMethod,
      csr: inputs.csrPem,
      profileId: inputs.contactProfileId,
      approverEmail: "a@b.nl",
    };
    const { certificates } = new MijnHostClient(sandbox.settings);
    await expect(certificates.request(String(sandbox.account.addCertificate().id), request)).rejects.toThrow(
      /wildcard/,
    );
  });

  test.each([
    ["shop.eu.example.com", "admin@example.com"],
    ["*.example.org", "admin@example.org"],
    ["www.example.org", "admin@example.org"],
  ])("the approver for %s is %s", async (name, approver) => {
    const { sandbox, certificate, inputs } = await declared(BY_EMAIL, { approveValidation: true }, [name]);
    await certificate.up(inputs);
    expect(certificate.said).toContain(`ask ${approver} to approve`);
    expect(sandbox.account.certificates[0].request.approver).toBe(approver);
  });

  test.each(["owner@example.com", "admin@example.org"])(
    "the approver %s warns, and can be corrected",
    async (approverEmail) => {
      const { sandbox, certificate, inputs } = await declared(BY_EMAIL, { approveValidation: true });
      expect(await saidBy(certificate, () => certificate.preview({ ...inputs, approverEmail }))).toMatch(/not accept/);
      await expect(certificate.up({ ...inputs, approverEmail })).rejects.toThrow(/Invalid approver/);
      const corrected = { ...inputs, approverEmail: "Hostmaster@Example.com" };
      expect(await saidBy(certificate, () => certificate.up(corrected))).not.toMatch(/not accept/);
      expect([certificate.outputs.certificateStatus, sandbox.ledger.length]).toEqual(["ACT", 1]);
    },
  );

  test("a product that is sold by the month is refused", async () => {
    const { certificate, inputs } = await declared({}, { certificatePeriod: "month" });
    await expect(certificate.preview(inputs)).rejects.toThrow(/sold by the period "month"/);
  });

  test("a premium price in another currency is not read as euros", async () => {
    const sandbox = await sandboxWith();
    const premium_price = { currency: "USD", register: 450, renew: 90 };
    const data = { domain: "shop.example", available: true, status: "free", is_premium: true, premium_price };
    sandbox.inject({ path: /availability/, times: Infinity, answer: { status: 200, body: { status: 200, data } } });
    const [domain, inputs] = [managed(sandbox, "Domain"), { ...DOMAIN, acceptPremiumPrice: 450 }];
    await expect(domain.preview({ ...inputs, maxPrice: 500 })).rejects.toThrow(/450 USD, and maxPrice is in euros/);
    await domain.preview(inputs);
    expect(domain.said).toBe(
      "[+€? once] Registers shop.example for an estimated 450 USD, without VAT.\n[+€? a year] shop.example then renews every year.",
    );
  });

  test("EXP without a PEM ends the request, and allowRepurchase buys another", async () => {
    const { sandbox, certificate, inputs } = await declared();
    sandbox.inject({ path: /request$/, onHit: () => (sandbox.account.certificates[0].rejected = "EXP") });
    await expect(certificate.up(inputs)).rejects.toThrow(/status EXP and will not be issued/);
    const allowRepurchase = certificate.outputs.certificateId;
    expect((await certificate.up({ ...inputs, allowRepurchase })).certificateStatus).toBe("ACT");
  });
});

test.each([
  ["issued", { approved: true }],
  ["still being validated", {}],
])(
  "beside 200 packages that are %s, 20 new certificates take at most 800 requests, and an idle preview 5",
  (_, state) =>
    withVirtualSandbox({}, async (sandbox) => {
      const request = { csr: await csrFor(["other.example.org"], 1), method: "dns", hostNames: ["other.example.org"] };
      for (let n = 0; n < 200; n++) sandbox.account.addCertificate({ request, ...state });
      const records = [{ name: "_dmarc", type: "TXT", values: ["v=DMARC1; p=reject"] }];
      const program = [{ kind: "DnsZone", name: "zone", inputs: { domain: "example.com", records } }];
      for (let n = 0; n < 20; n++) {
        const inputs = { ...(await certificateInputs(sandbox, [`n${n}.example.com`])), renewByPurchase: true };
        program.push({ kind: "Certificate", name: `n${n}`, inputs });
      }
      const stack = new FastStack(sandbox);
      const cost = async (command) => {
        sandbox.requests.length = 0;
        expect((await command()).errors).toEqual([]);
        return sandbox.requests.length;
      };
      expect(await cost(() => stack.preview(program))).toBeLessThanOrEqual(220);
      expect(await cost(() => stack.up(program))).toBeLessThanOrEqual(800);
      expect(sandbox.ledger).toHaveLength(20);
      expect(await cost(() => stack.preview(program))).toBeLessThanOrEqual(5);
    }),
);
