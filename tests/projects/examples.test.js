const fs = require("node:fs");
const path = require("node:path");
const { runProgram } = require("../../scripts/lib/program");
const { ROOT } = require("../../scripts/lib/workspace");
const { configFor } = require("../support/engine");
const { javascript, openProject, projectFor, typescript } = require("../support/project");
const { PUBLIC_KEY, VPS } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

const EXAMPLES = path.join(ROOT, "examples");

/** Takes a project of the checkout, where it is, through its life. `check` looks at the account while it is deployed. */
async function live(sandbox, folder, config, check) {
  const pluginOnPath = folder.endsWith("yaml-site");
  // Lint checks the types of all examples. One shows that they also pass Pulumi's check, which takes seconds.
  const env = folder === ROOT ? {} : { PULUMI_NODEJS_TRANSPILE_ONLY: "true" };
  const project = await projectFor(sandbox, {
    folder,
    pluginOnPath,
    env,
    config: { ...configFor(sandbox), ...config },
  });
  const [preview] = (await project.pulumi("up", "--yes")).stdout.split(/^Updating \(/m);
  check({ preview, outputs: await project.outputs() });
  const writes = sandbox.writes().length;
  await project.pulumi("preview", "--refresh", "--expect-no-changes");
  expect(sandbox.writes()).toHaveLength(writes);
  await project.pulumi("destroy", "--yes", "--skip-preview", "--exclude-protected");
}

const example = (name) => path.join(EXAMPLES, name);

const CHECKS = {
  // The root project runs this one.
  async site(sandbox) {
    await live(sandbox, ROOT, { domain: "example.com", sshKeyId: "1", protect: "false" }, ({ preview, outputs }) => {
      expect(preview).toMatch(/€10.00 a month/);
      expect(sandbox.zone.values("@", "A")).toEqual([outputs.ipv4Address]);
      expect(outputs.fullChainPem).toContain("BEGIN CERTIFICATE");
    });
    expect(sandbox.ledger).toHaveLength(2);
    expect([sandbox.zone.records, sandbox.account.servers[0].cancelled]).toEqual([[], true]);
  },

  async "free-site"(sandbox) {
    await live(
      sandbox,
      example("free-site"),
      { domain: "example.com", sshPublicKey: PUBLIC_KEY, protect: "false" },
      ({ outputs }) => expect(sandbox.acme.certificates).toMatchObject([{ chainPem: outputs.fullChainPem }]),
    );
    expect([sandbox.ledger.length, sandbox.zone.records]).toEqual([1, []]);
  },

  async zone(sandbox) {
    sandbox.zone.add("home", "A", "192.0.2.77");
    await live(sandbox, example("zone"), {}, () => {
      expect(sandbox.zone.values("key._domainkey", "TXT")).toEqual([
        "v=DKIM1; k=ed25519; p=UybrcpVvJ1nzAPBvr3h07x/In1DiLAI4Ta18Jx/ig94=",
      ]);
      expect(sandbox.zone.records).toHaveLength(10);
    });
    expect(sandbox.zone.values("main.preview", "CNAME")).toEqual([]);
  },

  async domain(sandbox) {
    const types = () => sandbox.account.zone("shop.example").records.map(({ type }) => type);
    await live(sandbox, example("domain"), {}, () => {
      expect(types()).toEqual(["TXT", "A"]);
      expect(sandbox.account.domain("blog.example").nameservers).toHaveLength(2);
    });
    expect(types()).toEqual(["TXT"]);
  },

  async "two-accounts"(sandbox) {
    const { zone } = sandbox.addAccount("customer-key").addDomain("example.org");
    const config = { customerKey: { value: "customer-key", secret: true } };
    await live(sandbox, example("two-accounts"), config, ({ outputs }) => {
      expect(outputs.customerDomains).toEqual(["example.org"]);
      expect(zone.values("app", "A")).toEqual([sandbox.account.servers[0].addresses[0].ip]);
    });
    expect([zone.records, sandbox.account.servers[0].cancelled]).toEqual([[], false]);
  },

  async "customer-site"(sandbox) {
    const { account } = sandbox;
    const zones = ["bakery.example", "florist.example"].map((name) => account.addDomain(name).zone);
    const config = { contactProfileId: String(account.addContact("agency").id), sshKeyId: "1", protect: "false" };
    await live(sandbox, example("customer-site"), config, ({ preview, outputs }) => {
      expect(preview).toMatch(/agency:index:CustomerSite +bakery/);
      expect(zones.map((zone) => zone.values("@", "A"))).toEqual([[outputs.sites.bakery], [outputs.sites.florist]]);
      expect(account.certificates.filter(({ issued }) => issued)).toHaveLength(2);
    });
    expect(sandbox.ledger).toHaveLength(4);
    expect([zones.flatMap(({ records }) => records), account.servers.map(({ cancelled }) => cancelled)]).toEqual([
      [],
      [true, true],
    ]);
  },

  async "yaml-site"(sandbox) {
    const config = { domain: "example.com", sshPublicKey: PUBLIC_KEY, protect: "false" };
    await live(sandbox, example("yaml-site"), config, ({ preview, outputs }) => {
      expect(preview).toMatch(/Vps web .*€10.00 a month/);
      expect(sandbox.zone.values("web", "A")).toEqual([outputs.ipv4Address]);
      expect(sandbox.acme.certificates).toMatchObject([{ chainPem: outputs.fullChainPem }]);
    });
    expect(sandbox.zone.records).toEqual([]);
  },

  async client(sandbox) {
    const server = sandbox.account.addServer("web.example.com");
    const environment = jest.replaceProperty(process, "env", { ...process.env, ...sandbox.env });
    const { backedUp } = runProgram(path.join(example("client"), "index.ts"));
    environment.restore();
    expect(await backedUp).toEqual(["web.example.com"]);
    expect(server.backups).toHaveLength(1);
  },
};

/** These need a release, so tests/languages runs them. */
const LANGUAGES = ["go", "python", "python-site", "yaml"];
const folders = fs
  .readdirSync(EXAMPLES, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !LANGUAGES.includes(entry.name));
test.each(folders.map(({ name }) => name))("the %s example runs", async (name) => CHECKS[name](await sandboxWith()));

test("a program with a type error orders nothing", async () => {
  const sandbox = await sandboxWith();
  const args = JSON.stringify({ ...VPS, sshKeyId: 1 });
  const files = typescript(`import { Vps } from "pulumi-mijnhost";\nnew Vps("web", ${args});`);
  const project = await projectFor(sandbox, { files });
  const { code, text } = await project.attempt("up", "--yes", "--skip-preview");
  expect(text).toMatch(/index.ts.*error TS2322/);
  expect([code > 0, sandbox.requests]).toEqual([true, []]);
});

test("a project that has the package only through a library is told to add it", async () => {
  const sandbox = await sandboxWith();
  const project = await projectFor(sandbox, { files: javascript('require("library");') });
  // As pnpm lays it out: each package finds only what it depends on.
  const modules = path.join(project.folder, "node_modules");
  fs.unlinkSync(modules);
  project.write({
    "Pulumi.yaml": "name: project\nruntime: nodejs\n",
    "node_modules/library/index.js": `new (require("pulumi-mijnhost").Vps)("web", ${JSON.stringify(VPS)});`,
  });
  fs.mkdirSync(path.join(modules, "library/node_modules"));
  fs.symlinkSync(ROOT, path.join(modules, "library/node_modules/pulumi-mijnhost"));
  fs.symlinkSync(path.join(ROOT, "node_modules/@pulumi"), path.join(modules, "@pulumi"));
  expect((await project.attempt("up", "--yes", "--skip-preview")).text).toContain("Add it as a direct dependency");
  expect(sandbox.requests).toEqual([]);

  fs.symlinkSync(ROOT, path.join(modules, "pulumi-mijnhost"));
  await project.pulumi("up", "--yes", "--skip-preview");
  expect(sandbox.ledger).toHaveLength(1);
});

test("pulumi schema check passes, and the plugin serves that schema", async () => {
  const project = openProject(await sandboxWith());
  expect((await project.pulumi("schema", "check", path.join(ROOT, "schema.json"))).stderr).toBe("");
  const served = JSON.parse(
    (await project.pulumi("package", "get-schema", path.join(ROOT, "bin/pulumi-resource-mijnhost"))).stdout,
  );
  // The CLI drops keys that it does not know, so this finds a misspelt one.
  const { resources, functions, types } = require("../../schema.json");
  const withoutEmptyLists = (value) =>
    JSON.parse(JSON.stringify(value), (key, item) =>
      item?.length === 0 ? undefined : key.startsWith("required") ? item.sort() : item,
    );
  expect(withoutEmptyLists(served)).toMatchObject(withoutEmptyLists({ resources, functions, types }));
});
