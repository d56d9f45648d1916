// The DNSSEC guards and the scan, against NSD and a validating Unbound. The sandbox is only the API here.
const dns = require("node:dns");
const fs = require("node:fs");
const path = require("node:path");
const { parseZonefile } = require("../../provider/dns/zonefile/parse");
const { mijnhost } = require("../support/cli");
const { managed, newRun } = require("../support/direct");
const { sandboxWith } = require("../support/sandbox");
const { DnsTree, HOST } = require("./dns-tree");

// The API is on loopback, which would otherwise turn the default way of asking off.
jest.mock("../../provider/shared/settings", () => ({
  ...jest.requireActual("../../provider/shared/settings"),
  isRehearsal: () => false,
}));

const tree = new DnsTree();
const { resolver, host, subHost } = tree.addresses;
const keys = {};
const WILD_ROWS = ["* A 192.0.2.9", "dev A 192.0.2.9", "api.dev A 192.0.2.8", "api CNAME api.dev"];
const CUT_ROWS = [
  "dev NS ns.dev",
  `ns.dev A ${subHost}`,
  `shop NS ${HOST}.`,
  `k8s NS ${HOST}.`,
  "app CNAME gone.k8s",
  "old DNAME wild.example.",
];

beforeAll(async () => {
  const keyFor = (name, domain, flags) => (keys[name] = tree.newKey(`${domain}.example`, flags));
  const [ksk, zsk] = [keyFor("ksk", "split"), keyFor("zsk", "split", 256)];
  keyFor("stranger", "split");
  tree.addDomain("split.example", { signers: [ksk, zsk], rows: [keyFor("standby", "split").line] });
  tree.addDomain("single.example", { signers: [keyFor("only", "single", 256)] });
  tree.addDomain("unsigned.example", { rows: [keyFor("idle", "unsigned").line] });
  tree.addDomain("signed.example", { signers: [keyFor("signed", "signed")], ds: keys.signed });
  tree.addDomain("broken.example", { signers: [keyFor("new", "broken")], ds: keyFor("old", "broken") });
  tree.addDomain("wild.example", { rows: WILD_ROWS });
  tree.addDomain("cut.example", { rows: CUT_ROWS });
  tree.addSubdomain("dev.cut.example", ["@ NS ns", `ns A ${subHost}`, "@ A 192.0.2.7"]);
  tree.addSubdomain("shop.cut.example", [`@ NS ${HOST}.`, "@ A 192.0.2.6"], "host");
  tree.addSubdomain("k8s.cut.example", [`@ NS ${HOST}.`], "host");
  tree.addDomain("leaving.example", {
    signers: [keyFor("leaving", "leaving")],
    ds: keys.leaving,
    hosts: ["ns.next.example"],
  });
  await tree.start();
});

/** A Domain whose provider asks DNS in this way. With `held`, the account has it, on the tree's DNS host. */
async function domainResource(name, { dnsServer, resolvers = [resolver] }, { held = true } = {}) {
  const sandbox = await sandboxWith({ domains: held ? [name] : [], availabilityPerSecond: Infinity });
  if (held) sandbox.account.domain(name).nameservers = [HOST];
  else sandbox.addOutsideDomain(name);
  const resource = managed(sandbox, "Domain");
  const up = (inputs) => (
    dns.setServers(resolvers),
    resource.up({ domainName: name, ...inputs }, newRun(sandbox, { dnsServer }))
  );
  return { sandbox, resource, up, registered: () => sandbox.account.domain(name).dnssec };
}

const withKey = (pubKey) => ({ dnssec: { enabled: true, pubKey } });
const TRANSFER = { orderType: "transfer", transferCode: "code" };
const tokenIn = ({ message }) => /change-\w+/.exec(message)[0];

function command({ dnsServer = "", resolvers = [resolver] }, ...args) {
  const NODE_OPTIONS = `--require ${JSON.stringify(require.resolve("./system-resolvers"))}`;
  return mijnhost({ env: { NODE_OPTIONS, TEST_RESOLVERS: resolvers.join(), MIJNHOST_DNS_SERVER: dnsServer } }, args);
}

function checkLive(way, domain) {
  const file = path.join(tree.folder, "checked.zone");
  fs.writeFileSync(file, "@ A 192.0.2.1\n");
  return command(way, "zone", "check", file, "--domain", domain, "--live");
}

test("Unbound validates the tree", () => {
  const verdicts = ["signed", "split", "broken"].map((name) => tree.verdictOn(`${name}.example`));
  expect(verdicts).toEqual(["secure", "insecure", "down"]);
});

const WAYS = [
  ["by default", {}],
  ["by default, when the first resolver refuses", { resolvers: [subHost, resolver] }],
  ["with a resolver as dnsServer", { dnsServer: resolver }],
];
const OWN_NAMESERVER = ["with the domain's own nameserver as dnsServer", { dnsServer: host }];

describe.each([...WAYS, OWN_NAMESERVER])("%s", (_, way) => {
  test.each([
    ["stranger", "split", /which the nameservers do not serve/],
    ["zsk", "split", /zone-signing key/],
    ["standby", "split", /do not sign with/],
    ["idle", "unsigned", /do not sign with|did not show whether/],
  ])("the key %s is refused", async (key, name, message) => {
    const { up, sandbox } = await domainResource(`${name}.example`, way);
    const error = await up(withKey(keys[key].line)).catch((refusal) => refusal);
    expect([error.message, sandbox.writes()]).toEqual([expect.stringMatching(message), []]);
    if (name === "split") expect(error.message).toContain(`They sign with the key ${keys.ksk.tag}.`);
  });

  test.each([
    ["the key-signing key", "split", () => keys.ksk.line],
    ["both lines of dig", "split", () => `${keys.zsk.line}\n${keys.ksk.line}`],
    [
      "all that dig prints of a zone's only key, with the flags 256",
      "single",
      () => tree.dig("+dnssec", "+multi", "single.example", "DNSKEY"),
    ],
  ])("%s is registered, and Unbound still resolves the domain", async (_, name, text) => {
    const domain = `${name}.example`;
    const { up, registered } = await domainResource(domain, way);
    await up(withKey(text()));
    await tree.publish(domain, registered());
    const verdict = tree.verdictOn(domain);
    await tree.publish(domain, undefined);
    expect(verdict).toBe("secure");
  });

  test("a signed domain's transfer is refused", async () => {
    const { up, sandbox } = await domainResource("signed.example", way, { held: false });
    await expect(up(TRANSFER)).rejects.toThrow(way.dnsServer === host ? /did not show whether/ : /shows a DS record/);
    expect(sandbox.ledger).toEqual([]);
  });

  test("so is that of one whose own zone names the next nameservers already", async () => {
    const { up, sandbox } = await domainResource("leaving.example", way, { held: false });
    sandbox.account.nameserverProfiles.push({
      alias: "next",
      nameservers: [{ hostname: "ns.next.example", ipv4: "" }],
      isDefault: false,
    });
    await expect(up({ ...TRANSFER, nameserverProfile: "next" })).rejects.toThrow(/a DS record/);
  });

  test("a domain that was just taken over does not move", async () => {
    const { up } = await domainResource("unsigned.example", way);
    await expect(up({ nameserverProfile: "default-mijnhost" })).rejects.toThrow(/Take it over first/);
  });

  test("a live check of a domain whose DS fits no key never passes", async () => {
    const { code, stdout } = await checkLive(way, "broken.example");
    const finding =
      way.dnsServer === host ? "DNS did not show whether" : `the DS record for the key ${keys.old.tag} fits no key`;
    expect([code, stdout]).toEqual([1, expect.stringContaining(`error: ${finding}`)]);
  });

  test.each([
    ["a name that has the wildcard's address and a name below it", "wild.example", WILD_ROWS],
    ["delegations, their glue and a DNAME", "cut.example", CUT_ROWS],
  ])("a scan keeps %s", async (_, domain, rows) => {
    const keysIn = (text) =>
      parseZonefile(text, domain)
        .rows.map(({ name, type, value }) => `${name} ${type} ${value}`)
        .sort();
    const { code, stdout } = await command(way, "zone", "scan", domain);
    expect([code, keysIn(stdout)]).toEqual([0, keysIn(["@ A 192.0.2.1", ...rows].join("\n"))]);
  });
});

describe.each(WAYS)("%s", (_, way) => {
  test("an unsigned domain's transfer is ordered", async () => {
    const { up, sandbox } = await domainResource("wild.example", way, { held: false });
    await up(TRANSFER);
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("a live check of a sound, signed domain passes", async () => {
    expect(await checkLive(way, "signed.example")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("0 errors"),
    });
  });
});

test("the token for a transfer that could not be checked does not pass the DS that a resolver then shows", async () => {
  const blind = await domainResource("signed.example", { dnsServer: host }, { held: false });
  const confirmChange = tokenIn(await blind.up(TRANSFER).catch((error) => error));
  const seeing = await domainResource("signed.example", {}, { held: false });
  await expect(seeing.up({ ...TRANSFER, confirmChange })).rejects.toThrow(/shows a DS record/);
  await blind.up({ ...TRANSFER, confirmChange });
});

test("where port 53 is closed, a key is refused", async () => {
  const { up } = await domainResource("split.example", { resolvers: ["127.53.0.250"] });
  await expect(up(withKey(keys.ksk.line))).rejects.toThrow(/did not show whether the nameservers/);
});

test("the keys that are refused would take their domains down", async () => {
  for (const [name, domain] of Object.entries({
    stranger: "split",
    zsk: "split",
    standby: "split",
    idle: "unsigned",
  })) {
    const [flags, , alg, pubKey] = keys[name].line.split(/DNSKEY\s+/)[1].split(/\s+/);
    await tree.publish(`${domain}.example`, { flags, alg, pubKey });
    expect([name, tree.verdictOn(`${domain}.example`)]).toEqual([name, "down"]);
  }
});
