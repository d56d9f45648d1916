const fs = require("node:fs");
const path = require("node:path");
const { mijnhost, tempFolder } = require("../support/cli");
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
