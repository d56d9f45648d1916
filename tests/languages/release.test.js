// One release, used as other languages use it. Only pip and Go themselves reach out here, to their registries.
const { execFile, execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const tar = require("tar");
const { version } = require("../../package.json");
const { GO_ENV, GO_FLAGS } = require("../../scripts/lib/go");
const { proxies } = require("../../scripts/lib/loopback-only");
const { findCli } = require("../../scripts/lib/pulumi-cli");
const { ROOT } = require("../../scripts/lib/workspace");
const { SYSTEM } = require("../../scripts/release/executables");
const { tempFolder } = require("../support/cli");
const { fillAccount } = require("../support/full-account");
const { PUBLIC_KEY, VPS } = require("../support/inputs");
const { codeBlocks } = require("../support/manual");
const { javascript, openProject, projectFor, typescript } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

jest.setTimeout(1_800_000);

const ACTIONLINT = "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12";

const online = { env: { ...process.env, ...proxies, ...GO_ENV } };
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, ...online })).stdout;
const release = (out, ...args) => run(ROOT, process.execPath, "scripts/release/main.js", "--out", out, ...args);

const [out, tools] = [tempFolder(), tempFolder()];
const released = (file) => path.join(out, file);
const archiveOf = (program) => released(`${program}-v${version}-${SYSTEM}.tar.gz`);
const [MIJNHOST, PYTHON] = [path.join(tools, "mijnhost"), path.join(tools, "venv/bin/python")];

beforeAll(async () => {
  await release(out);
  await tar.extract({ file: archiveOf("mijnhost"), cwd: tools });
  await run(tools, "python3", "-m", "venv", "venv");
  await run(tools, PYTHON, "-m", "pip", "install", released(`pulumi_mijnhost-${version}-py3-none-any.whl`));
});

const installPlugin = (project) =>
  project.pulumi("plugin", "install", "resource", "mijnhost", version, "--file", archiveOf("pulumi-resource-mijnhost"));

/** A project in a folder of its own. Its PATH holds only Pulumi, so it has neither Node nor the npm package. */
async function withoutNode(sandbox, folder, env) {
  // Pulumi's own folder may hold Node too.
  const PATH = tempFolder();
  for (const file of fs.readdirSync(findCli()).filter((name) => name.startsWith("pulumi")))
    fs.symlinkSync(path.join(findCli(), file), path.join(PATH, file));
  const project = openProject(sandbox, { folder, env: { PATH, ...env } });
  await expect(project.exec("node", ["--version"])).rejects.toThrow(/ENOENT/);
  await installPlugin(project);
  return project;
}

function copyOfExample(name) {
  const folder = tempFolder();
  fs.cpSync(path.join(ROOT, "examples", name), folder, { recursive: true });
  return folder;
}

/** Each prepares its example, and gives the command that runs `up` or `destroy`. */
const LANGUAGES = {
  python: () => (verb) => [PYTHON, ["main.py", verb]],

  async go({ folder }) {
    await tar.extract({ file: released(`pulumi-mijnhost-go-v${version}.tar.gz`), cwd: folder });
    // With the library versions of the SDK generator, Go finds Pulumi's SDK in its cache.
    const [versions] = /^require \([^)]*\)\n/m.exec(
      fs.readFileSync(path.join(ROOT, "scripts/pulumi-cli/go.mod"), "utf8"),
    );
    fs.appendFileSync(path.join(folder, "go.mod"), versions);
    await run(folder, "go", "mod", "tidy");
    await run(folder, "go", "build", ...GO_FLAGS, "-o", "example");
    return (verb) => [path.join(folder, "example"), [verb]];
  },

  async yaml(project) {
    await project.createStack();
    const { stdout: input } = await project.pulumi("preview", "--json");
    expect(await project.exec(MIJNHOST, ["review", "--fail-on", "charge"], { input })).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/\+€13.00 a month[^]*\+ www A \(not known yet\)/),
    });
    return (verb) => [project.workspace.cli, [verb, "--yes", "--refresh", "--non-interactive"]];
  },
};

test.each(Object.keys(LANGUAGES))("the %s example deploys, mends drift and is destroyed", async (language) => {
  const sandbox = await sandboxWith();
  const project = await withoutNode(sandbox, copyOfExample(language));
  const commandFor = await LANGUAGES[language](project);
  async function deploy(verb) {
    const { code, text } = await project.exec(...commandFor(verb));
    expect({ code, text }).toEqual({ code: 0, text: expect.not.stringContaining("PRIVATE KEY") });
    return text;
  }

  expect(await deploy("up")).toMatch(/privateKeyPem *: \[secret\]/);
  const [server] = sandbox.account.servers;
  expect(sandbox.zone.values("www", "A")).toEqual([server.addresses[0].ip]);
  expect(project.stateText).toContain(JSON.stringify(sandbox.acme.certificates[0].chainPem));
  for (const secret of ["PRIVATE KEY", sandbox.apiKey]) expect(project.stateText).not.toContain(secret);

  const writes = sandbox.writes().length;
  expect(await deploy("up")).not.toMatch(/\d (created|updated|deleted)/);
  expect(sandbox.writes()).toHaveLength(writes);

  sandbox.zone.remove("www", "A").add("www", "A", "192.0.2.99");
  await deploy("up");
  expect(sandbox.zone.values("www", "A")).toEqual([server.addresses[0].ip]);

  await deploy("destroy");
  expect([server.cancelled, sandbox.ledger.length, sandbox.acme.certificates.length]).toEqual([true, 1, 1]);
});

test("a stack of the npm package's plugin goes on under the archive, with no change", async () => {
  const sandbox = await sandboxWith();
  const files = javascript(`
const mijnhost = require("pulumi-mijnhost/plugin");
const { ipv4Address } = new mijnhost.Vps("web", ${JSON.stringify(VPS)});
new mijnhost.DnsZone("zone", { domain: "example.com", records: [{ name: "www", type: "A", values: [ipv4Address] }] });
const { privateKeyPem } = new mijnhost.AcmeAccount("acme", { acceptTerms: true });
new mijnhost.AcmeCertificate("site", { accountKeyPem: privateKeyPem, dnsNames: ["example.com"] });`);
  const project = await projectFor(sandbox, { files });
  await project.pulumi("up", "--yes", "--skip-preview");
  const writes = sandbox.writes().length;

  project.write({ "Pulumi.yaml": JSON.stringify({ ...JSON.parse(files["Pulumi.yaml"]), plugins: undefined }) });
  expect((await project.attempt("preview")).code).not.toBe(0);
  await installPlugin(project);
  await project.pulumi("up", "--yes", "--refresh", "--expect-no-changes");
  expect(sandbox.writes()).toHaveLength(writes);
});

/** Runs `init`, and then the steps that it prints for the sandbox, except for the last, which is `pulumi up`. */
async function initialised(sandbox, language) {
  const project = await withoutNode(sandbox, tempFolder(), { MIJNHOST_API_KEY: "" });
  const { stdout } = await project.exec(MIJNHOST, ["init", ".", "--language", language]);
  const [steps] = /^ {2}pulumi stack init sandbox\n( {2}pulumi .*\n)+/m.exec(stdout);
  const ours = steps
    .replaceAll("127.0.0.1:8484", new URL(sandbox.url).host)
    .replace("127.0.0.1:8453", sandbox.dnsServer);
  for (const step of ours.trim().split(/\n +/).slice(0, -1)) {
    const [command, file] = step.split(" < ");
    const input = file && `${PUBLIC_KEY}\n`;
    expect(await project.exec(project.workspace.cli, command.split(" ").slice(1), { input })).toMatchObject({
      code: 0,
    });
  }
  return project;
}

test("`init --language python` writes a site that deploys, with its server protected", async () => {
  const sandbox = await sandboxWith();
  const project = await initialised(sandbox, "Python");
  expect(fs.existsSync(released(fs.readFileSync(path.join(project.folder, "requirements.txt"), "utf8").trim()))).toBe(
    true,
  );
  await project.pulumi("config", "rm", "protect");
  // There is no Python language host here, so the Automation API runs the program.
  const program = `
import runpy
from pulumi import automation
workspace = automation.LocalWorkspace(work_dir=".", program=lambda: runpy.run_path("__main__.py"))
stack = automation.Stack.select("sandbox", workspace)
stack.up(on_output=print)
stack.preview(refresh=True, expect_no_changes=True)`;
  const { code, text } = await project.exec(PYTHON, ["-c", program]);
  expect([code, text]).toEqual([0, expect.stringContaining("nothing is set up")]);
  expect([sandbox.zone.records.length, sandbox.acme.certificates.length]).toEqual([5, 1]);
  const { resources } = JSON.parse(project.stateText).checkpoint.latest;
  expect(resources.filter(({ protect }) => protect).map(({ type }) => type)).toEqual(["mijnhost:index:Vps"]);
  expect(project.stateText).not.toContain("PRIVATE KEY");
});

test("in Python, a zone's records go through Output.all and json_dumps, and keep their values", async () => {
  const program = `
import copy, pulumi, pulumi_mijnhost as mijnhost
class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs
    def call(self, args):
        return {}
pulumi.runtime.set_mocks(Mocks())
@pulumi.runtime.test
def declare():
    zone = mijnhost.DnsZone("zone", domain="example.com", records=[{"name": "@", "type": "A", "values": ["192.0.2.1"]}])
    twin = mijnhost.DnsZone("twin", domain="example.org", records=zone.records)
    values = twin.records.apply(lambda records: copy.deepcopy(records[0].values) + records[0]["values"])
    return pulumi.Output.json_dumps([pulumi.Output.all(zone.records), zone.records, values]).apply(print)
declare()`;
  const records = [{ name: "@", type: "A", values: ["192.0.2.1"] }];
  expect(JSON.parse(await run(tools, PYTHON, "-c", program))).toEqual([[records], records, ["192.0.2.1", "192.0.2.1"]]);
});

test("the TypeScript that `pulumi import` prints imports our module, and runs with no change", async () => {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox);
  const project = await projectFor(sandbox, { files: typescript("") });
  await project.mijnhost(["import", "--out", "found", "--format", "import-file"]);
  await project.pulumi("import", "--file", "found/import.json", "--yes", "--generate-code=false");
  const { stdout: input } = await project.pulumi("stack", "export", "--show-secrets");
  const args = ["run", ...GO_FLAGS, "./print-import", path.join(ROOT, "schema.json")];
  const code = execFileSync("go", args, { ...online, cwd: path.join(ROOT, "scripts/pulumi-cli"), input }).toString();
  expect(code).toMatch(/import \* as mijnhost from "pulumi-mijnhost\/plugin";[^]*mijnhost.VpsPowerState.Running/);
  project.write({ "index.ts": code });
  await project.pulumi("preview", "--expect-no-changes");
});

test("the executable's `init --language yaml` prints steps that deploy, and its `init` holds the tarball", async () => {
  const sandbox = await sandboxWith();
  const project = await initialised(sandbox, "YAML");
  const { folder } = project;
  await project.pulumi("up", "--yes");
  expect([sandbox.zone.records.length, sandbox.acme.certificates.length]).toEqual([5, 1]);

  expect((await project.exec(MIJNHOST, ["init", "typescript"])).code).toBe(0);
  const tarball = `pulumi-mijnhost-${version}.tgz`;
  expect(
    fs.readFileSync(path.join(folder, "typescript/vendor", tarball)).equals(fs.readFileSync(released(tarball))),
  ).toBe(true);
});

test("the schema's Python examples fit the wheel", async () => {
  const { resources, functions } = require("../../schema.json");
  const examples = Object.values({ ...resources, ...functions }).map(
    ({ description }) => /```python\n([^]*?)```/.exec(description)[1],
  );
  const program = `
import pulumi, pulumi_mijnhost as mijnhost
declared = set()
class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        declared.add(args.typ)
        return args.name, args.inputs
    def call(self, args):
        return {}
pulumi.runtime.set_mocks(Mocks())
@pulumi.runtime.test
def declare():
    csr, account = mijnhost.Csr.get("c", "1"), mijnhost.AcmeAccount.get("a", "1")
    owner, certificate = mijnhost.ContactProfile.get("o", "1"), mijnhost.Certificate.get("c", "1")
    server, public_key = mijnhost.Vps.get("s", "1"), "ssh-ed25519 AAAA"
    for example in ${JSON.stringify(examples)}:
        exec(example, {**globals(), **locals()})
declare()
print(len(declared))`;
  expect(Number(await run(tools, PYTHON, "-c", program))).toBe(Object.keys(resources).length);
});

test("the checksums cover every file, and the archives hold the licences", async () => {
  const checked = await run(out, "shasum", "--algorithm", "256", "--check", "SHA256SUMS");
  expect(checked.match(/: OK$/gm)).toHaveLength(fs.readdirSync(out).length - 1);
  const notices = fs.readFileSync(path.join(tools, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["Node.js", "axios", "@pulumi/pulumi", "commander"])
    expect(notices).toMatch(new RegExp(`^${name} v?\\d`, "m"));
  expect(fs.readFileSync(released("schema.json"), "utf8")).not.toMatch(/github/i);
});

test("--repository gives its address to the plugin's schema, the tarball and both SDKs", async () => {
  const folder = tempFolder();
  await release(folder, "--repository", " https://github.com/example/provider.git ");
  const url = "github://api.github.com/example/provider";
  for (const file of fs.readdirSync(folder).filter((name) => /^pulumi-.*gz$/.test(name)))
    await tar.extract({ file: path.join(folder, file), cwd: folder });
  await run(folder, PYTHON, "-m", "zipfile", "--extract", `pulumi_mijnhost-${version}-py3-none-any.whl`, ".");
  const read = (file) => fs.readFileSync(path.join(folder, file), "utf8");
  for (const file of [
    "package/schema.json",
    "pulumi_mijnhost/pulumi-plugin.json",
    "sdk/go/mijnhost/pulumi-plugin.json",
  ])
    expect(read(file)).toContain(url);
  expect(read("sdk/go.mod")).toMatch(/^module github.com\/example\/provider\/sdk\n/);
  const project = openProject(await sandboxWith(), { folder });
  const { stdout } = await project.pulumi("package", "get-schema", "./pulumi-resource-mijnhost");
  expect(JSON.parse(stdout)).toMatchObject({ version, publisher: "example", pluginDownloadURL: url });
});

test.each([
  [["--repository", "no-owner"], /Write it as OWNER\/NAME/],
  [["--out", out], /not an empty folder/],
])("the release refuses %#, and writes nothing", async (args, message) => {
  const folder = path.join(tempFolder(), "new");
  await expect(release(folder, ...args)).rejects.toThrow(message);
  expect(fs.existsSync(folder)).toBe(false);
});

test("actionlint finds nothing in the release workflow", async () =>
  expect(await run(ROOT, "go", "run", ...GO_FLAGS, ACTIONLINT, ".github/workflows/release.yml")).toBe(""));

test("actionlint finds nothing in the manual's workflow", async () => {
  const file = path.join(tempFolder(), "infrastructure.yml");
  fs.writeFileSync(file, codeBlocks("docs/pipelines.md", "yaml")[0]);
  // This actionlint is older than GitHub's `queue`.
  expect(await run(ROOT, "go", "run", ...GO_FLAGS, ACTIONLINT, "-ignore", 'unexpected key "queue"', file)).toBe("");
});
