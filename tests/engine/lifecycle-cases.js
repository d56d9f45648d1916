// One case for each kind of resource. `inputs` gets the resources before it, and `update` is laid over its result.
// `observe` reads the sandbox, and must give `created` and then `updated`. `drift` and `vanish` act as an outsider.
// `restore` makes room for a resource that has vanished, `destroyed` is what `observe` gives after a destroy if anything
// stays, and `charges` marks a create that costs money. A second case of a kind is named `Kind-suffix`.
const { CONTACT, PUBLIC_KEY, VPS, record } = require("../support/inputs");

const named = (items, key, value) => items.find((item) => item[key] === value);
const drop = (account, list, key, value) => (account[list] = account[list].filter((item) => item[key] !== value));

module.exports = {
  ContactProfile: {
    inputs: () => CONTACT,
    update: { city: "Utrecht" },
    observe: ({ contacts }) => named(contacts, "alias", "office")?.fields.city,
    created: "Amsterdam",
    updated: "Utrecht",
    drift: ({ contacts }) => (named(contacts, "alias", "office").fields.city = "Delft"),
    vanish: (account) => drop(account, "contacts", "alias", "office"),
  },
  Vps: {
    charges: true,
    inputs: () => ({ ...VPS, powerState: "running" }),
    update: { hostname: "www.example.com", powerState: "stopped" },
    observe: ({ servers }) =>
      servers.filter(({ cancelled }) => !cancelled).map(({ hostname, running }) => `${hostname} ${running}`)[0],
    created: "web.example.com true",
    updated: "www.example.com false",
    drift: ({ servers }) => (servers[0].running = true),
    vanish: (account) => (account.servers = []),
  },
  SshKey: {
    inputs: () => ({ name: "laptop", publicKey: PUBLIC_KEY }),
    update: { name: "desk" },
    observe: ({ sshKeys }) => sshKeys[0]?.name,
    created: "laptop",
    updated: "desk",
    drift: ({ sshKeys }) => (sshKeys[0].name = "theirs"),
    vanish: (account) => (account.sshKeys = []),
  },
  DnsRecord: {
    inputs: () => record("www", "A", "192.0.2.1"),
    update: { values: ["192.0.2.2", "192.0.2.3"], ttl: 300 },
    observe: (account) => account.zone("example.com").values("www", "A").join() || undefined,
    created: "192.0.2.1",
    updated: "192.0.2.2,192.0.2.3",
    drift: (account) => account.zone("example.com").remove("www", "A", "192.0.2.2").add("www", "A", "192.0.2.66", 300),
    vanish: (account) => account.zone("example.com").remove("www", "A"),
  },
  DnsZone: {
    inputs: () => ({ domain: "example.org", zonefile: "@ 300 IN A 192.0.2.1\n" }),
    update: { zonefile: "@ 300 IN A 192.0.2.1\nwww 300 IN CNAME @\n" },
    observe: (account) =>
      account
        .zone("example.org")
        .records.map(({ type }) => type)
        .sort()
        .join(),
    created: "A",
    updated: "A,CNAME",
    destroyed: "A,CNAME",
    drift: (account) => account.zone("example.org").remove("@", "A").add("@", "A", "192.0.2.66", 300),
    vanish: (account) => drop(account, "domains", "name", "example.org"),
    restore: (account) => account.addDomain("example.org"),
  },
  Csr: {
    inputs: () => ({ commonName: "example.com" }),
  },
  "Csr-spare": {
    inputs: () => ({ commonName: "example.org" }),
    update: { dnsNames: ["www.example.org"] },
  },
  Certificate: {
    charges: true,
    inputs: (made) => ({
      product: "Domain SSL",
      csrPem: made.Csr.csrPem,
      contactProfileId: made.ContactProfile.profileId,
      validationZone: "example.com",
    }),
    update: { renewBeforeDays: 30 },
    observe: ({ certificates }) => certificates.map(({ issued }) => issued !== undefined).join(),
    created: "true",
    updated: "true",
    destroyed: "true",
    vanish: (account) => (account.certificates = []),
  },
  CertificateValidation: {
    inputs: (made) => ({ certificateId: made.Certificate.certificateId }),
    vanish: (account) => (account.certificates = []),
  },
  AcmeAccount: {
    inputs: () => ({ acceptTerms: true }),
  },
  AcmeCertificate: {
    inputs: (made) => ({ accountKeyPem: made.AcmeAccount.privateKeyPem, dnsNames: ["free.example.com"] }),
    update: { dnsNames: ["free.example.com", "*.free.example.com"] },
  },
  NameserverProfile: {
    inputs: () => ({ alias: "outside", nameservers: [{ hostname: "ns1.example.net", ipv4: "192.0.2.53" }] }),
    update: { nameservers: [{ hostname: "ns2.example.net", ipv4: "192.0.2.54" }], isDefault: false },
    observe: ({ nameserverProfiles }) => nameserverProfiles[0]?.nameservers[0].hostname,
    created: "ns1.example.net",
    updated: "ns2.example.net",
    drift: ({ nameserverProfiles }) => (nameserverProfiles[0].nameservers[0].hostname = "ns9.example.net"),
    vanish: (account) => (account.nameserverProfiles = []),
  },
  DnsTemplate: {
    inputs: () => ({ alias: "mail", records: [{ name: "@", type: "MX", values: ["10 mail"] }] }),
    update: { records: [{ name: "@", type: "MX", values: ["20 mail"], ttl: 300 }] },
    observe: ({ templates }) => templates[0]?.records[0].priority,
    created: 10,
    updated: 20,
    drift: ({ templates }) => (templates[0].records[0].priority = 30),
    vanish: (account) => (account.templates = []),
  },
  Domain: {
    charges: true,
    inputs: () => ({ domainName: "shop.example", orderType: "register", tags: ["a"], cancelOnDelete: true }),
    update: { tags: ["b"], locked: true },
    observe: ({ domains }) =>
      domains
        .filter(({ name, status }) => name === "shop.example" && status === "active")
        .map(({ tags, locked }) => `${tags} ${locked}`)[0],
    created: "a false",
    updated: "b true",
    drift: (account) => (account.domain("shop.example").locked = false),
  },
};
