const { created } = require("./direct");
const { PUBLIC_KEY, certificateInputs } = require("./inputs");

const AWKWARD_TEXTS = [
  `say "hi" \\ and \`run\` \${process.exit(1)} ${"x".repeat(600)}`,
  "*/ ' \u2028 é; (not a comment)",
];

/** Fills the sandbox's account with something of everything, and then forgets the requests and charges that took. */
async function fillAccount(
  sandbox,
  { domains = 1, recordsEach = 5, servers = 1, certificates = 1, profiles = 1 } = {},
) {
  const { account } = sandbox;
  for (let n = 0; n < profiles; n++)
    account.addContact(`profile "${n}"`, { passport_number: `passport-${n}`, phone_area: n === 1 ? "" : "20" });
  for (let n = 1; n < domains; n++)
    account.addDomain(`site${n}.${n % 2 ? "nl" : "example"}`, { tags: ["imported"], locked: n % 4 === 0 });
  for (const { zone } of account.domains) {
    zone
      .add("@", "TXT", AWKWARD_TEXTS[0], 60)
      .add("@", "TXT", AWKWARD_TEXTS[1], 300)
      .add("@", "MX", "10 Mail.Example.net")
      .add("*", "CNAME", "example.net.");
    for (let n = 4; n < recordsEach; n++) zone.add(`host${n}`, "A", `192.0.2.${n}`, 300);
  }
  for (let n = 0; n < servers; n++)
    account.addServer(`server${n}.example.com`, { running: n !== 1 }).addresses[0].reverse =
      n === 2 ? "mail.example.com" : "";
  for (let n = 0; n < certificates; n++)
    await created(sandbox, "Certificate", await certificateInputs(sandbox, [`secure${n}.example.com`]));
  account.nameserverProfiles.push({
    alias: "external",
    isDefault: false,
    nameservers: [{ hostname: "ns1.example.net", ipv4: "192.0.2.53", ipv6: "" }],
  });
  account.sshKeys.push({ id: account.nextId(), name: "laptop", publicKey: PUBLIC_KEY });
  account.templates.push({
    id: account.nextId(),
    alias: "mail",
    isDefault: false,
    records: [{ name: "", type: "MX", value: "mail", priority: 10, ttl: 900 }],
  });
  sandbox.requests.length = 0;
  sandbox.ledger.length = 0;
}

module.exports = { fillAccount };
