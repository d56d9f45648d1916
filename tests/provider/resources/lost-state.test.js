// What a create does with an object that is there already. tests/projects/lost-state.test.js runs a whole program.
const { UNKNOWN } = require("../../../provider/framework/format/wire");
const { publicKeyOf } = require("../../../provider/x509/certificate");
const { parseCsr } = require("../../../provider/x509/csr");
const { created, managed, newRun } = require("../../support/direct");
const { CONTACT, VPS, certificateInputs, record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const forThisRun = () => jest.replaceProperty(process, "env", { ...process.env, MIJNHOST_ADOPT_MATCHING: "true" });
afterEach(() => jest.restoreAllMocks());

const WWW = record("www", "A", "192.0.2.1");

test.each([
  ["Vps", VPS],
  ["DnsRecord", WWW],
  ["ContactProfile", CONTACT],
  ["Domain", { domainName: "shop.example", orderType: "register" }],
])("a %s says whose it may be and then the remedy, which writes nothing", async (kind, inputs) => {
  const sandbox = await sandboxWith();
  await created(sandbox, kind, inputs);
  const writes = sandbox.writes().length;
  const resource = managed(sandbox, kind);
  const { message } = await resource.up(inputs).catch((error) => error.cause);
  expect(message).toMatch(/already.*Another stack may own it\..*MIJNHOST_ADOPT_MATCHING=true/);
  expect(message.split(" ").length).toBeLessThan(70);
  const environment = forThisRun();
  await resource.up(inputs);
  environment.restore();
  await resource.expectSettled(inputs);
  expect(sandbox.writes()).toHaveLength(writes);
});

test("stack config takes no server, and the refusal says that it is cancelled", async () => {
  const sandbox = await sandboxWith();
  sandbox.account.addServer(VPS.hostname, { cancelled: true });
  await expect(managed(sandbox, "Vps").up(VPS, newRun(sandbox, { adoptMatching: true }))).rejects.toThrow(
    /and is cancelled.*MIJNHOST_ADOPT_MATCHING/,
  );
  expect(sandbox.writes()).toEqual([]);
});

test("a server of another product never enters state, also without a preview", async () => {
  const sandbox = await sandboxWith();
  sandbox.account.addServer(VPS.hostname, { productId: 12 });
  forThisRun();
  const vps = managed(sandbox, "Vps");
  const error = await newRun(sandbox)
    .create(vps, VPS)
    .catch((thrown) => thrown);
  expect([error.message, error.result]).toEqual([expect.stringMatching(/its product is not the declared/), undefined]);
  await vps.up({ ...VPS, product: "VPS M" });
  expect(sandbox.writes()).toEqual([]);
});

test("a record whose value turns out to differ is left as it is", async () => {
  const sandbox = await sandboxWith();
  sandbox.zone.add("www", "A", "192.0.2.9");
  forThisRun();
  const www = managed(sandbox, "DnsRecord");
  expect([await www.preview({ ...WWW, values: [UNKNOWN] }), www.said]).toEqual([
    "create",
    expect.not.stringContaining("[loss]"),
  ]);
  await expect(www.up(WWW)).rejects.toThrow(/If this stack should take it over, set adopt: true/);
  expect(sandbox.writes()).toEqual([]);
});

test("stack config takes no domain that it would change", async () => {
  const sandbox = await sandboxWith();
  const domain = { domainName: "example.com", orderType: "register" };
  const up = (inputs) => managed(sandbox, "Domain").up(inputs, newRun(sandbox, { adoptMatching: true }));
  await expect(up({ ...domain, autoRenew: false })).rejects.toThrow(/already in this account/);
  await up(domain);
  expect(sandbox.writes()).toEqual([]);
});

test("of two servers with one hostname, it takes neither, and offers the one that is not cancelled", async () => {
  const sandbox = await sandboxWith();
  const [old, live] = [true, false].map((cancelled) => sandbox.account.addServer(VPS.hostname, { cancelled }).id);
  forThisRun();
  await expect(managed(sandbox, "Vps").up(VPS)).rejects.toThrow(
    new RegExp(`${old} \\(cancelled\\).*adoptId: "${live}"`),
  );
});

test("a certificate for this very CSR is taken back, whatever consent or ceiling is left in the program", async () => {
  const sandbox = await sandboxWith();
  const inputs = await certificateInputs(sandbox, ["example.com"]);
  const { certificateId } = (await created(sandbox, "Certificate", inputs)).outputs;
  const later = { ...inputs, allowRepurchase: certificateId, maxPrice: 1 };
  await expect(managed(sandbox, "Certificate").up(later)).rejects.toThrow(/already covers/);
  forThisRun();
  expect((await created(sandbox, "Certificate", later)).outputs.certificateId).toBe(certificateId);
  expect(sandbox.ledger).toHaveLength(1);
});

describe("a certificate whose key is lost", () => {
  async function lost(names = ["example.com"]) {
    const sandbox = await sandboxWith();
    const old = await certificateInputs(sandbox, names);
    const { certificateId } = await created(sandbox, "Certificate", old).then(({ outputs }) => outputs);
    const { csrPem } = (await created(sandbox, "Csr", { commonName: names[0].replace("*", "www") })).outputs;
    return { sandbox, certificateId, inputs: { ...old, csrPem }, certificate: managed(sandbox, "Certificate") };
  }

  test.each([["example.com"], ["*.example.com"]])("is not bought again while %s is valid", async (name) => {
    const { sandbox, certificateId, inputs, certificate } = await lost([name]);
    forThisRun();
    await expect(certificate.up(inputs)).rejects.toThrow(
      new RegExp(
        `adoptId: "${certificateId}".*${name.includes("*") ? "own csrPem" : "reissue"}.*allowRepurchase: "${certificateId}"`,
      ),
    );
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("is kept until its renewal, or until it is reissued for the new key", async () => {
    const { sandbox, certificateId, inputs, certificate } = await lost();
    const keeping = { ...inputs, adoptId: certificateId, changesWaitForRenewal: true };
    await certificate.up(keeping);
    await certificate.expectSettled(keeping);
    expect([certificate.outputs.certificateId, sandbox.ledger.length]).toEqual([certificateId, 1]);

    sandbox.account.reissueCertificate(Number(certificateId), inputs.csrPem);
    await certificate.refresh();
    const { certificatePem } = await certificate.up(keeping);
    expect([publicKeyOf(certificatePem), sandbox.ledger.length]).toEqual([parseCsr(inputs.csrPem).publicKey, 1]);
    await certificate.expectSettled(keeping);
  });

  test("is bought once for allowRepurchase, and not after state is lost again", async () => {
    const { sandbox, certificateId, inputs, certificate } = await lost();
    const buying = { ...inputs, allowRepurchase: certificateId };
    const { certificateId: next } = await certificate.up(buying);
    await certificate.expectSettled(buying);
    const { csrPem } = (await created(sandbox, "Csr", { commonName: "example.com" })).outputs;
    await expect(managed(sandbox, "Certificate").up({ ...buying, csrPem })).rejects.toThrow(
      `allowRepurchase: "${next}"`,
    );
    expect(sandbox.ledger).toHaveLength(2);
  });
});

test("a refresh names a remedy that works although it saved nothing", async () => {
  const sandbox = await sandboxWith();
  const vps = await created(sandbox, "Vps", VPS);
  const www = await created(sandbox, "DnsRecord", WWW);
  const gone = await created(sandbox, "ContactProfile", CONTACT);
  sandbox.account.servers[0].cancelled = true;
  sandbox.zone.remove("www", "A").add("www", "A", "192.0.2.9");
  sandbox.account.contacts = [];
  for (const resource of [vps, www, gone]) {
    resource.messages.length = 0;
    await resource.refresh();
    expect(resource.said).toContain("`pulumi up --refresh`");
  }
});
