const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const tar = require("tar");
const { version } = require("../../package.json");
const { scaffold } = require("../../cli/scaffold");
const { ROOT } = require("../../scripts/lib/workspace");
const { mijnhost, tempFolder } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

const init = async (...args) => mijnhost(await sandboxWith(), ["init", ...args]);

test("it writes the main example, the files that npm packs, and a `cd` that works for any name", async () => {
  const folder = path.join(tempFolder(), "new/Jan's $ite");
  const { code, stdout } = await init(folder);
  expect(code).toBe(0);
  const read = (...file) => fs.readFileSync(path.join(...file), "utf8");
  expect(read(folder, "index.ts")).toBe(read(ROOT, "examples/site/index.ts"));
  expect(execFileSync("sh", ["-c", `${/cd .*/.exec(stdout)[0]} && pwd`], { encoding: "utf8" }).trim()).toBe(folder);

  const vendored = [];
  const file = path.join(folder, `vendor/pulumi-mijnhost-${version}.tgz`);
  tar.list({ file, sync: true, onReadEntry: (entry) => vendored.push(entry.path) });
  const listing = ["pack", "--dry-run", "--json", "--ignore-scripts", "--offline", "--no-update-notifier"];
  const [{ files }] = Object.values(JSON.parse(execFileSync("npm", listing, { cwd: ROOT, stdio: "pipe" })));
  expect(vendored.sort()).toEqual(files.map((each) => `package/${each.path}`).sort());
});

test("--free-certificate writes that site, and the settings that point it at the sandbox", async () => {
  const folder = tempFolder();
  const { stdout } = await init(folder, "--free-certificate", "--plugin");
  expect(fs.readFileSync(path.join(folder, "index.ts"), "utf8")).toMatch(/mijnhost\/plugin[^]*AcmeCertificate/);
  expect(stdout).toMatch(/mijnhost:acmeDirectory http:.*\n.*mijnhost:dnsServer 127/);
  expect(stdout).not.toContain("certificateProduct");
});

test.each([
  ["package.json", /already has package.json/],
  ["Pulumi.yml", /already has Pulumi.yml/],
  ["vendor", /vendor is a file/],
])("it writes nothing beside a file %s", async (file, message) => {
  const folder = tempFolder();
  fs.writeFileSync(path.join(folder, file), "mine");
  expect(await init(folder)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect([fs.readdirSync(folder), fs.readFileSync(path.join(folder, file), "utf8")]).toEqual([[file], "mine"]);
});

test.each([
  ["My Site.nl/", "my-site-nl"],
  ["2026", "mijnhost-project"],
  ["pulumi", "pulumi-project"],
  ["x".repeat(200), "x".repeat(100)],
])("the folder %s gives a name that Pulumi and npm take", (folder, name) => {
  expect(JSON.parse(scaffold(folder, { description: "" })["package.json"]).name).toBe(name);
});
