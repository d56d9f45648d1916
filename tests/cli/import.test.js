const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");
const { mijnhost, tempFolder } = require("../support/cli");
const { managed } = require("../support/direct");
const { fillAccount } = require("../support/full-account");
const { sandboxWith } = require("../support/sandbox");

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .sort();
const textIn = (folder) =>
  filesIn(folder)
    .filter((file) => !file.endsWith(".tgz"))
    .map((file) => fs.readFileSync(path.join(folder, file), "utf8"))
    .join("\n");

test("it only reads, shows progress, writes no secret, and says what it leaves out", async () => {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox);
  const { account } = sandbox;
  account.addServer("old.example.com", { cancelled: true });
  account.addCertificate();
  account.addContact("broken\nprocess.exit(1)", { email: "none" });
  account.addDomain("outside.example", { nameservers: ["ns.example.net"] });
  const folder = tempFolder();
  const { code, stdout, stderr } = await mijnhost(sandbox, ["import", "--out", folder]);
  expect(stderr).toContain("Reading DnsZone example.com");
  expect(stdout).toMatch(/broken[^]*must be an email address[^]*old.example.com is left out[^]*unused/);
  expect(textIn(folder)).not.toMatch(/sandbox-key|passport|^process\.exit|DnsZone\("outside/m);
  expect([code, sandbox.writes()]).toEqual([0, []]);
});

test("--domain takes only the named domains, however they are typed", async () => {
  const sandbox = await sandboxWith({ domains: ["a.example", "b.example", "c.example", "xn--bcher-kva.example"] });
  sandbox.account.addServer("web.example.com");
  const folder = tempFolder();
  await mijnhost(sandbox, ["import", "--out", folder, "--domain", "A.example.,b.example", "Bücher.example"]);
  expect(filesIn(path.join(folder, "domains"))).toEqual([
    "a.example.domain.ts",
    "b.example.domain.ts",
    "xn--bcher-kva.example.domain.ts",
  ]);
  expect(textIn(folder)).not.toContain("Vps");
});

test.each(["index.ts", "domains/example.com.domain.ts"])("it writes nothing when %s is there", async (file) => {
  const folder = tempFolder();
  fs.mkdirSync(path.join(folder, "domains"));
  fs.writeFileSync(path.join(folder, file), "mine");
  expect(await mijnhost(await sandboxWith(), ["import", "--out", folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`already has ${file}`),
  });
  expect(textIn(folder)).toBe("mine");
});

test.each([
  [["--domain", "typo.example"], /no domain typo.example/],
  [["--format", "hcl"], /Choose from: typescript, import-file/],
  [["--force"], /mijnhost --help/],
  [["--format", "--domain", "example.com"], /--format <format>' needs a value/],
  [["example.com"], /put --domain before it/],
])("%j is refused, and nothing is written", async (args, message) => {
  const folder = tempFolder();
  const { code, stderr } = await mijnhost(await sandboxWith(), ["import", "--out", folder, ...args]);
  expect(stderr).toMatch(message);
  expect([code > 0, filesIn(folder)]).toEqual([true, []]);
});

describe("an account with something of every setting", () => {
  let sandbox, folder, stdout;
  const DNSSEC = { flags: 257, alg: 13, pubKey: Buffer.alloc(64, 1).toString("base64") };

  /** The program's declarations, with each server's outputs as the account has them. */
  function declarations() {
    const declared = {};
    const classFor = (kind) =>
      function (name, inputs) {
        declared[`${kind} ${name}`] = inputs;
        const addresses = sandbox.account.servers.find(({ id }) => String(id) === inputs.adoptId)?.addresses;
        Object.assign(this, { ipv4Address: addresses?.[0].ip, ipv6Address: addresses?.[1].ip });
      };
    const sdk = Object.fromEntries(Object.keys(require("pulumi-mijnhost")).map((kind) => [kind, classFor(kind)]));
    const loaded = {};
    const load = (file) => {
      if (loaded[file]) return loaded[file];
      const compilerOptions = { module: "commonjs", target: "es2022" };
      const { outputText } = ts.transpileModule(fs.readFileSync(`${file}.ts`, "utf8"), { compilerOptions });
      const find = (name) => (name.startsWith(".") ? load(path.resolve(path.dirname(file), name)) : sdk);
      new Function("require", "exports", outputText)(find, (loaded[file] = {}));
      return loaded[file];
    };
    load(path.join(folder, "index"));
    return declared;
  }

  beforeAll(async () => {
    sandbox = await sandboxWith();
    await fillAccount(sandbox, { servers: 0 });
    const { account, zone } = sandbox;
    const owner = account.contacts[0].id;
    account.addDomain("moved.example", { contacts: { owner }, forwarder: { type: 302, url: "https://example.com/" } });
    account.addDomain("outside.example", { nameservers: ["ns1.example.net"], dnssec: DNSSEC });
    account.addDomain("elsewhere.example", { nameservers: ["ns.other.example"] });
    account.addDomain("hosted.example", { hasHosting: true });
    account.addDomain("odd.example", { forwarder: { type: 307, url: "\u001b[2Jx" }, tags: ["two words"] });
    const web = account.addServer("web1.example.com", { productId: 12, imageId: 2 });
    web.addresses[0].reverse = "mail.example.com";
    for (const address of account.addServer("static.example.com", { productId: 99 }).addresses)
      address.reverse = "static.example.com";
    const several = account.addServer("1.example.com");
    several.addresses.push({ ip: "192.0.2.200", reverse: "" });
    for (const name of ["db.example.com", "db.example.org"]) account.addServer(name);
    zone.add("www", "A", web.addresses[0].ip).add("www", "A", "192.0.2.200").add("www", "TXT", web.addresses[0].ip);
    zone.add("www", "AAAA", web.addresses[1].ip.toUpperCase().replace("::", ":0::"));
    folder = tempFolder();
    ({ stdout } = await mijnhost(sandbox, ["import", "--out", folder]));
  });

  test("declares all that can be read", () => {
    expect(declarations()).toMatchObject({
      "Domain example.com": { nameserverProfile: "default-mijnhost", forwarder: { enabled: false } },
      "Domain moved.example": {
        contacts: { owner: String(sandbox.account.contacts[0].id) },
        forwarder: { enabled: true, type: 302, url: "https://example.com/" },
      },
      "Domain outside.example": { nameserverProfile: "external", dnssec: { enabled: true, ...DNSSEC } },
      "DnsZone example.com": { undeclaredRecords: "refuse" },
      "Domain odd.example": { autoRenew: true },
      "Vps web1.example.com": {
        product: "VPS M",
        image: "ubuntu-24-04",
        reverseDnsByAddress: [{ name: "mail.example.com" }],
      },
      "Vps static.example.com": { product: "99", reverseDns: "static.example.com" },
    });
  });

  test.each([
    /nameservers of elsewhere.example \(ns.other.example\) are left out/,
    /records of outside.example are left out/,
    /forwarder of hosted.example is left out, as a hosting package/,
    /forwarder of odd.example \(307 to \\u001b\[2Jx\) is left out/,
    /odd.example is declared without its tags/,
    /ContactProfile profile "0" is declared without its secret inputs/,
    /SSH key, root password, customizations/,
    /no certificate is renewed/,
    /IPv4 addresses of the server 1.example.com as text/,
  ])("notes %s", (note) => expect(stdout).toMatch(note));

  test("binds each server to a name, which the zones use", () => {
    const text = textIn(folder);
    expect(text.match(/(?<=export const )\w+/g)).toEqual([
      "web1",
      "staticExampleCom",
      "server1",
      "dbExampleCom",
      "dbExampleOrg",
    ]);
    expect(text).toMatch(/type: "A", values: \[("192.0.2.200", web1.ipv4Address|web1.ipv4Address, "192.0.2.200")\]/);
    expect(text).toContain('type: "AAAA", values: [web1.ipv6Address]');
    expect(text).toMatch(/type: "TXT", values: \["203.0.113/);
  });

  test("is adopted without a write or a warning, and then shows what others change", async () => {
    const resources = {};
    for (const [key, inputs] of Object.entries(declarations())) {
      const resource = managed(sandbox, key.split(" ")[0]);
      await resource.up(inputs);
      await resource.expectSettled(inputs);
      expect(resource.said.split("\n").filter((line) => !/^(Adopts |\[(paid )?takeover\] |$)/.test(line))).toEqual([]);
      resources[key] = { resource, inputs };
    }
    expect(sandbox.writes()).toEqual([]);

    const { account } = sandbox;
    account.domain("moved.example").contacts.owner = account.addContact("stranger").id;
    account.domain("example.com").forwarder = { type: 301, url: "https://other.example/" };
    account.domain("hosted.example").nameservers = ["ns.other.example"];
    account.servers[0].addresses[0].reverse = "other.example";
    for (const key of ["Domain moved.example", "Domain example.com", "Vps web1.example.com"]) {
      const { resource, inputs } = resources[key];
      await resource.refresh();
      expect([key, await resource.preview(inputs)]).toEqual([key, "update"]);
    }
    // Moving it back is a move too, and it was taken over less than a day ago.
    const { resource, inputs } = resources["Domain hosted.example"];
    await resource.refresh();
    await expect(resource.preview(inputs)).rejects.toThrow(/took the domain over[^]*confirmChange/);
  });
});

test("a part that the key may not read gets a note, and the rest is written", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ path: /^\/vps/, times: Infinity, answer: { status: 403 } });
  const { code, stdout } = await mijnhost(sandbox, ["import", "--out", tempFolder()]);
  expect(stdout).toMatch(/The servers are left out, as the API key may not read them[^]*Wrote 2 resources/);
  expect(code).toBe(0);
});
