const { MijnHostClient } = require("pulumi-mijnhost/client");
const { invoke } = require("../../../provider/framework/resource/data-source");
const { DATA_SOURCES, dataSourceOf } = require("../../../provider/functions");
const { fillAccount } = require("../../support/full-account");
const { sandboxWith } = require("../../support/sandbox");

const some = (item) => expect.arrayContaining([expect.objectContaining(item)]);
const DOMAIN = { domain: " Example.COM. " };

/** By name: the arguments, and a part of the result. */
const casesFor = ({ servers: [server], certificates: [certificate], orders }) => ({
  getVpsProducts: [
    {},
    {
      products: some({ productId: "12", offerPrice: 15 }),
      extraSoftware: some({ id: "33", compatibleProductIds: ["12", "13"] }),
    },
  ],
  getVpsImages: [{}, { images: some({ id: "3", slug: "almalinux-9" }) }],
  getVpsInstances: [{}, { instances: [{ vpsId: String(server.id), hostname: server.hostname }] }],
  getVpsInstance: [
    { hostname: server.hostname },
    { powerState: "running", addresses: some({ ip: server.addresses[0].ip }) },
  ],
  getVpsBackups: [{ vpsId: server.id }, { backups: [{ key: "5" }] }],
  getSshKeys: [{}, { sshKeys: [{ name: "laptop", publicKey: expect.stringMatching(/^ssh-ed25519 /) }] }],
  getCertificateProducts: [{}, { products: some({ name: "Domain SSL", price: 12.5 }) }],
  getCertificates: [{}, { certificates: [{ hostNames: ["secure0.example.com"] }] }],
  getCertificate: [{ certificateId: certificate.id }, { certificateStatus: "ACT" }],
  getMailRecords: [
    { service: "none" },
    { records: expect.arrayContaining([{ name: "@", type: "MX", values: ["0 ."] }]) },
  ],
  getDomainExtensions: [{ search: "nl" }, { extensions: [{ extension: "nl", registerPrice: 8.5 }] }],
  getDomainExtension: [{ extension: ".NL" }, { raw: { dnssec_allowed: true } }],
  getDomainAvailability: [{ domain: "premium.example" }, { available: true, premiumPrice: { register: 450 } }],
  getDomains: [{}, { domains: [{ domain: "example.com" }] }],
  getDomain: [DOMAIN, { managedDns: true, renewalDate: expect.stringMatching(/^\d{4}-/) }],
  getDomainAuthCode: [DOMAIN, { authCode: expect.stringMatching(/^code-/) }],
  getDnsRecords: [
    { ...DOMAIN, name: "", type: "mx" },
    { records: [{ name: "@", fqdn: "example.com", values: ["10 mail.example.net."], ttl: 900 }] },
  ],
  getDnsZoneFile: [DOMAIN, { zonefile: expect.stringContaining("IN MX") }],
  getContactProfiles: [{}, { profiles: [{ alias: 'profile "0"' }] }],
  getContactProfile: [{ alias: 'Profile "0"' }, { postalCode: "1234 AB" }],
  getNameserverProfiles: [{}, { profiles: [{ alias: "external" }] }],
  getNameserverProfile: [{ alias: "External" }, { nameservers: [{ ipv4: "192.0.2.53" }] }],
  getDnsTemplates: [{}, { templates: [{ alias: "mail", isDefault: false }] }],
  getDnsTemplate: [{ alias: "mail" }, { records: [{ priority: 10 }] }],
  getCaller: [{}, { ip: "127.0.0.1", customerNumber: "70001" }],
  getOrders: [{}, { orders: [{ state: "open" }] }],
  getOrder: [{ orderId: orders.at(-1).id }, { state: "open" }],
  getAccountProfile: [{}, { raw: { city: "Amsterdam" } }],
  getPaymentMethods: [{}, { paymentMethods: some({ id: "1", isDefault: true }) }],
  getInvoices: [{ search: "20260001" }, { invoices: [{ paid: true }] }],
  getInvoice: [{ invoiceNr: 20260001 }, { totalPrice: 10 }],
  getUsers: [{}, { users: [{ id: "1", twoFactor: false }] }],
  getUser: [{ userId: "1" }, { raw: { permissions: { domains: true } } }],
});

describe.each(["plain", "nested", "dutch", "misleading"])("on the %s dialect", (dialect) => {
  let cases, read;
  beforeAll(async () => {
    const sandbox = await sandboxWith({ dialect });
    await fillAccount(sandbox);
    sandbox.account.servers[0].backups.push(5);
    sandbox.behaviour.orderMs = Infinity;
    await new MijnHostClient(sandbox.settings).certificates.order("61", 1);
    cases = casesFor(sandbox.account);
    read = (name, args) =>
      invoke(dataSourceOf(name), () => new MijnHostClient({ ...sandbox.settings, readOnly: true }), args);
  });

  test.each(DATA_SOURCES.map(({ name }) => name))("%s", async (name) => {
    const [args, expected] = cases[name];
    const result = await read(name, args);
    expect(result).toMatchObject(expected);
    expect(JSON.stringify(result)).not.toContain("passport-0");
  });

  test("what is missing or ambiguous is an error", async () => {
    await expect(read("getDomain", { domain: "example.org" })).rejects.toThrow(/no domain example.org/);
    await expect(read("getVpsInstance", {})).rejects.toThrow(/exactly one/);
    await expect(read("getDnsRecords", {})).rejects.toThrow(/domain is required/);
  });
});
