// The resources that a history draws from: how each starts, and the edits that a user makes to it.
const { FastStack } = require("../support/fast-stack");
const { acmeAccountKey } = require("../support/inputs");
const { withVirtualSandbox } = require("../support/virtual-sandbox");
/** Fixed, as the names of validation records follow from them. Their private keys were thrown away. */
const csrs = require("./csrs.json");

/** No value is part of another, so finding one in a message means that it was named. */
const THEIRS = { A: "198.51.100.77", TXT: "their-token", MX: "30 their-mail.example.net." };
/** The sandbox refuses this value, so a record that holds it passes the preview and fails the run. */
const REFUSED = "refused-value";
const CONTACT_ID = "1003";

const set = (name, type, ...values) => ({ name, type, values });

const server = (host) => ({
  kind: "Vps",
  mayBeUnknown: ["hostname", "product", "image", "reinstallCount"],
  inputs: () => ({ hostname: `${host}.example.com`, product: "VPS S", image: "debian-12", sshKeyId: "1" }),
  edits: {
    "another hostname": () => ({ hostname: `${host}-two.example.com` }),
    stopped: () => ({ powerState: "stopped" }),
    running: () => ({ powerState: "running" }),
    "reverse DNS": () => ({ reverseDns: "mail.example.com" }),
    "another image": () => ({ image: "ubuntu-24-04" }),
    "a reinstall": ({ reinstallCount = 0 }) => ({ reinstallCount: reinstallCount + 1 }),
    "a reinstall with another image": ({ reinstallCount = 0 }) => ({
      reinstallCount: reinstallCount + 1,
      image: "almalinux-9",
    }),
    "a reinstall after a backup": ({ reinstallCount = 0 }) => ({
      reinstallCount: reinstallCount + 1,
      backupBeforeReinstall: true,
    }),
    "another product": () => ({ product: "VPS M" }),
    "no product": ({ product }, outputs) => ({ product: outputs?.vpsId ? undefined : product }),
    "no adoptId": () => ({ adoptId: undefined }),
    retryOrder,
  },
});

function retryOrder(inputs) {
  return { retryOrder: `${inputs.retryOrder ?? "again"}!` };
}

const sharedRecord = (owner) => ({
  kind: "DnsRecord",
  mayBeUnknown: ["values", "name", "type", "shared"],
  inputs: () => ({ domain: "example.com", shared: true, ...set("@", "TXT", `${owner}-one`) }),
  edits: {
    "another value": () => ({ values: [`${owner}-two`] }),
    "two values": () => ({ values: [`${owner}-one`, `${owner}-three`] }),
    ...(owner === "first" && { "their value too": () => ({ values: [`${owner}-one`, THEIRS.TXT] }) }),
    "another name": () => ({ name: "notes" }),
    "no adopt": () => ({ adopt: undefined }),
  },
});

const certificate = () => ({
  kind: "Certificate",
  mayBeUnknown: ["csrPem", "product", "allowRepurchase"],
  inputs: () => ({
    product: "Domain SSL",
    csrPem: csrs["example.com"],
    contactProfileId: CONTACT_ID,
    validationZone: "example.com",
  }),
  edits: {
    "another CSR": () => ({ csrPem: csrs["shop.example.com"] }),
    "another CSR, with consent": (_, outputs) => ({
      csrPem: csrs["shop.example.com"],
      allowRepurchase: outputs?.certificateId || undefined,
    }),
    "a renewal policy": () => ({ renewBeforeDays: 30, renewByPurchase: true }),
    "another product, with consent": (_, outputs) => ({
      product: "Wildcard SSL",
      allowRepurchase: outputs?.certificateId || undefined,
    }),
    "no adoptId": () => ({ adoptId: undefined }),
    retryOrder,
  },
});

const freeCertificate = () => ({
  kind: "AcmeCertificate",
  mayBeUnknown: ["dnsNames", "accountKeyPem"],
  inputs: () => ({ accountKeyPem: acmeAccountKey(), dnsNames: ["example.com", "*.example.com"] }),
  edits: {
    "a name in another zone": () => ({ dnsNames: ["www.example.com", "example.org"], csrPem: undefined }),
    "one name": () => ({ dnsNames: ["shop.example.com"], csrPem: undefined }),
    "a CSR": () => ({ dnsNames: undefined, keyType: undefined, csrPem: csrs["example.com"] }),
    "another kind of key": ({ csrPem }) => ({ keyType: csrPem ? undefined : "p384" }),
    revokeOnDelete: () => ({ revokeOnDelete: true }),
  },
});

const APEX = set("@", "A", "192.0.2.41");
const MAIL = set("@", "MX", "10 mail.example.net.");

const EDGE = set("edge", "A", "192.0.2.51");
/** What the DnsRecords and the bystander have in example.com. */
const BESIDE = [...["www", "site", "notes", "bystander"].map((name) => ({ name })), { name: "@", type: "TXT" }];

/** An edit gets the inputs and the saved outputs, and gives the inputs that change. */
const RESOURCES = {
  web: server("web"),
  db: server("db"),
  www: {
    kind: "DnsRecord",
    mayBeUnknown: ["values", "name", "type", "shared"],
    inputs: () => ({ domain: "example.com", ...set("www", "A", "192.0.2.11") }),
    edits: {
      "another value": () => ({ type: "A", values: ["192.0.2.12"] }),
      "two values": () => ({ type: "A", values: ["192.0.2.11", "192.0.2.13"] }),
      "their value too": () => ({ type: "A", values: ["192.0.2.11", THEIRS.A] }),
      "a CNAME": () => ({ type: "CNAME", values: ["target.example.net."], shared: undefined }),
      "another name": () => ({ name: "site" }),
      "a TTL": () => ({ ttl: 330 }),
      shared: ({ type }) => ({ shared: type === "A" || undefined }),
      unshared: () => ({ shared: undefined }),
      "no adopt": () => ({ adopt: undefined }),
    },
  },
  first: sharedRecord("first"),
  second: sharedRecord("second"),
  zone: {
    kind: "DnsZone",
    mayBeUnknown: ["records", "domain"],
    inputs: () => ({ domain: "example.org", records: [APEX, MAIL, set("www", "A", "192.0.2.42")] }),
    edits: {
      "no MX": ({ records }) => ({ records: records.filter(({ type }) => type !== "MX") }),
      "another value": () => ({ records: [APEX, MAIL, set("www", "A", "192.0.2.43")] }),
      "two values": () => ({ records: [APEX, MAIL, set("www", "A", "192.0.2.42", "192.0.2.44")] }),
      "a CNAME": () => ({ records: [APEX, MAIL, set("www", "CNAME", "edge.example.net.")] }),
      "a TTL": () => ({ records: [{ ...APEX, ttl: 330 }, MAIL] }),
      "no adopt": () => ({ adopt: undefined }),
      refuse: () => ({ undeclaredRecords: "refuse" }),
    },
  },
  home: {
    kind: "DnsZone",
    mayBeUnknown: ["records", "domain"],
    inputs: () => ({ domain: "example.com", records: [EDGE], ignoreRecords: BESIDE }),
    edits: {
      "another value": () => ({ records: [set("edge", "A", "192.0.2.52")] }),
      "two values": () => ({ records: [set("edge", "A", "192.0.2.51", "192.0.2.53")] }),
      "no records": () => ({ records: [] }),
      keep: () => ({ ignoreRecords: undefined, undeclaredRecords: "keep" }),
    },
  },
  cert: certificate(),
  twin: certificate(),
  acme: {
    kind: "AcmeAccount",
    mayBeUnknown: ["email", "acceptTerms"],
    inputs: () => ({ acceptTerms: true }),
    edits: {
      "an email address": () => ({ email: "one@example.com" }),
      "another email address": () => ({ email: "two@example.com" }),
    },
  },
  free: freeCertificate(),
  spare: freeCertificate(),
  shop: {
    kind: "Domain",
    mayBeUnknown: ["domainName", "orderType", "tags"],
    inputs: () => ({ domainName: "shop.example", orderType: "register", tags: ["one"] }),
    edits: {
      "other tags": () => ({ tags: ["two"] }),
      locked: () => ({ locked: true, tags: ["one", "three"] }),
      "another name": () => ({ domainName: "store.example", orderType: "register" }),
      cancelOnDelete: () => ({ cancelOnDelete: true }),
      retryOrder,
    },
  },
  dns: {
    kind: "NameserverProfile",
    mayBeUnknown: ["alias", "nameservers"],
    inputs: () => ({ alias: "outside", nameservers: [{ hostname: "ns1.example.net", ipv4: "192.0.2.53" }] }),
    edits: {
      "another host": () => ({ nameservers: [{ hostname: "ns2.example.net", ipv4: "192.0.2.54" }] }),
      "another alias": () => ({ alias: "elsewhere" }),
      "no adopt": () => ({ adopt: undefined }),
    },
  },
};

/** A resource that fails the run after the others have started. */
const BROKEN = {
  kind: "DnsRecord",
  name: "broken",
  inputs: { domain: "example.net", ...set("broken", "TXT", REFUSED) },
};

/** The options of a sandbox that these resources fit. `furnish` completes its account. */
const SANDBOX = { domains: ["example.com", "example.org"], refuseValues: new RegExp(REFUSED) };

function furnish({ account, acme, acmeStaging }) {
  acmeAccountKey(acme, acmeStaging);
  account.addContact("office");
  account.addDomain("example.net").zone.add("@", "A", "198.51.100.21");
  account.zone("example.com").add("bystander", "A", "198.51.100.22");
}

/**
 * Await it once before histories are played. The provider checks a CSR's signature once in a process, and other resources
 * overtake the one that waits for that. So the first history with a CSR would go differently from a later one.
 */
const prepareCsrs = () =>
  withVirtualSandbox(SANDBOX, async (sandbox) => {
    furnish(sandbox);
    for (const csrPem of Object.values(csrs)) {
      const inputs = { ...RESOURCES.cert.inputs(), csrPem };
      await new FastStack(sandbox).preview([{ kind: "Certificate", name: "cert", inputs }]);
    }
  });

module.exports = { BROKEN, RESOURCES, SANDBOX, THEIRS, furnish, prepareCsrs };
