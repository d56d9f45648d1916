// `pulumi-mijnhost/testing`, as a user's jest loads it.
const { createPrivateKey, X509Certificate } = require("node:crypto");
const pulumi = require("@pulumi/pulumi");
const { mocks } = require("pulumi-mijnhost/testing");
const { PUBLIC_KEY } = require("../support/inputs");
const { CustomerSite } = require("../../examples/customer-site/customer-site");
const schema = require("../../schema.json");
const { DATA_SOURCES } = require("../../provider/functions");
const { KINDS, resourceOf } = require("../../provider/resources");

const valueOf = (output) => new Promise((resolve) => pulumi.output(output).apply(resolve));
const RECORD = { domain: "example.com", name: "www", type: "A", values: ["192.0.2.1"] };

async function mocked(options) {
  const mock = mocks(options);
  await pulumi.runtime.setMocks(mock, "project", "stack", false);
  return mock;
}

test("a customer's site points at its server, and its certificate fits its key", async () => {
  const mock = await mocked();
  const site = new CustomerSite("bakery", { domain: "bakery.example", contactProfileId: "1", sshKeyId: "1" });
  const resources = await mock.settled();
  expect(resources.find(({ name }) => name === "bakery-ipv4").inputs).toEqual({
    domain: "bakery.example",
    name: "@",
    type: "A",
    values: [await valueOf(site.ipv4Address)],
  });
  const certificate = new X509Certificate(await valueOf(site.fullChainPem));
  expect(certificate.checkHost("www.bakery.example")).toBeDefined();
  expect(certificate.checkPrivateKey(createPrivateKey(await valueOf(site.privateKeyPem)))).toBe(true);
  expect(await pulumi.isSecret(site.privateKeyPem)).toBe(true);
});

describe.each(["pulumi-mijnhost", "pulumi-mijnhost/plugin"])("%s", (entry) => {
  const mijnhost = require(entry);

  test.each([
    [[{ ...RECORD, values: ["not-an-ip"] }], /DnsRecord "r0": .*not-an-ip/],
    [[{ ...RECORD, tll: 60 }], /tll/],
    [[RECORD, { ...RECORD, type: "CNAME", values: ["example.net"] }], /CNAME/],
  ])("refuses what a preview refuses: %#", async (records, message) => {
    const mock = await mocked();
    records.forEach((record, n) => new mijnhost.DnsRecord(`r${n}`, record));
    await expect(mock.settled()).rejects.toThrow(message);
  });

  test("a test that does not wait for settled() gets the refusal from the mock itself", () => {
    const type = entry.endsWith("plugin") ? "mijnhost:index:DnsRecord" : "pulumi-nodejs:dynamic/mijnhost:DnsRecord";
    const inputs = { ...RECORD, values: ["not-an-ip"] };
    return expect(mocks().newResource({ type, name: "www", inputs })).rejects.toThrow(/not-an-ip/);
  });

  test("a program that takes its time is refused in the same way", async () => {
    const mock = await mocked();
    const program = async () => {
      new mijnhost.DnsRecord("www", { ...RECORD, values: ["not-an-ip"] });
      await new Promise((resolve) => setTimeout(resolve, 100));
    };
    await expect(mock.settled(program)).rejects.toThrow(/not-an-ip/);
  });

  test("a mocked preview takes values that are not known", async () => {
    const mock = mocks();
    await pulumi.runtime.setMocks(mock, "project", "stack", true);
    const { ip } = new pulumi.CustomResource("cloud:index:Server", "web", { ip: undefined });
    new mijnhost.DnsRecord("www", { ...RECORD, values: [ip] });
    new mijnhost.DnsRecord("other", { ...RECORD, name: "other", domain: ip });
    expect(await mock.settled()).toHaveLength(2);
  });

  test("a validation gives the certificate that it waits for", async () => {
    await mocked();
    const { csrPem, privateKeyPem } = new mijnhost.Csr("csr", { commonName: "shop.nl" });
    const inputs = { product: "Domain SSL", csrPem, contactProfileId: "1", validationZone: "shop.nl" };
    const { certificateId } = new mijnhost.Certificate("it", inputs);
    const { certificatePem } = new mijnhost.CertificateValidation("it", { certificateId });
    const key = createPrivateKey(await valueOf(privateKeyPem));
    expect([key.asymmetricKeyType, new X509Certificate(await valueOf(certificatePem)).checkPrivateKey(key)]).toEqual([
      "rsa",
      true,
    ]);
  });

  test("lists a check's finding", async () => {
    const mock = await mocked();
    new mijnhost.DnsRecord("spf", { ...RECORD, type: "TXT", values: ["v=spf1 +all"] });
    expect(await mock.settled()).toMatchObject([{ kind: "DnsRecord", warnings: [expect.stringContaining("+all")] }]);
  });

  test.each(KINDS)("%s gets every output that the schema promises", async (kind) => {
    const mock = await mocked();
    const csr = new mijnhost.Csr("csr", { commonName: "example.com" });
    const account = new mijnhost.AcmeAccount("acme", { acceptTerms: true });
    const inputs = {
      Certificate: { product: "Domain SSL", csrPem: csr.csrPem, contactProfileId: "1", validationZone: "example.com" },
      CertificateValidation: { certificateId: "1" },
      VpsSetup: { vpsId: "1", rootPassword: "password" },
      SshKey: { name: "laptop", publicKey: PUBLIC_KEY },
      AcmeCertificate: { accountKeyPem: account.privateKeyPem, dnsNames: ["example.com"] },
    };
    const resource = new mijnhost[kind]("it", inputs[kind] ?? resourceOf(kind).example);
    await mock.settled();
    for (const name of ["id", ...schema.resources[`mijnhost:index:${kind}`].required])
      expect([name, await valueOf(resource[name])]).toEqual([name, expect.anything()]);
  });

  test.each(DATA_SOURCES)("$name is answered in its own shape", async ({ name, example = {}, result }) => {
    await mocked();
    const answer = await mijnhost[name](example);
    expect(Object.keys(answer).sort()).toEqual(Object.keys(result.shape).sort());
  });

  test("takes the test's own values, and passes other providers on", async () => {
    const mock = await mocked({
      outputs: ({ kind }) => (kind === "Vps" ? { ipv4Address: "192.0.2.9" } : undefined),
      results: () => ({ status: "Cancelled" }),
      others: { newResource: () => ({ id: "theirs", state: {} }), call: () => ({ region: "eu" }) },
    });
    const server = new mijnhost.Vps("web", resourceOf("Vps").example);
    const bucket = new pulumi.CustomResource("cloud:index:Bucket", "logs");
    expect(await valueOf([server.ipv4Address, bucket.id])).toEqual(["192.0.2.9", "theirs"]);
    expect(await mijnhost.getDomain({ domain: "a.nl" })).toMatchObject({ domain: "a.nl", status: "Cancelled" });
    expect(await pulumi.runtime.invoke("cloud:index:getRegion", {})).toEqual({ region: "eu" });
    expect((await mock.settled()).map(({ name }) => name)).toEqual(["web"]);
    await expect(mijnhost.getDomain({ domain: "not a name" })).rejects.toThrow(/domain/);
  });
});
