// The steps of docs/recipes.md and docs/plugin.md that no example covers. manual.test.js type-checks their code.
const { X509Certificate } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");
const { tempFolder } = require("../support/cli");
const { stackFor } = require("../support/engine");
const { VPS, record } = require("../support/inputs");
const { codeBlocks } = require("../support/manual");
const { javascript, openProject } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

test("moving to a bigger server", async () => {
  const sandbox = await sandboxWith();
  const SERVERS = { small: VPS, big: { ...VPS, hostname: "big.example.com", product: "VPS M" } };
  const declaring =
    (...names) =>
    (mijnhost) => {
      const servers = names.map((name) => new mijnhost.Vps(name, SERVERS[name]));
      new mijnhost.DnsRecord("www", record("www", "A", servers.at(-1).ipv4Address));
    };
  const stack = await stackFor(sandbox, "dynamic", declaring("small"));
  await stack.up();
  stack.program = declaring("small", "big");
  await stack.up();
  stack.program = declaring("big");
  expect((await stack.up()).text).toMatch(/is billed, until the end of its period/);
  const { servers } = sandbox.account;
  expect(servers.map(({ cancelled }) => cancelled)).toEqual([true, false]);
  expect(sandbox.zone.values("www", "A")).toEqual([servers[1].addresses[0].ip]);
});

test("naming the plugin's folder in Pulumi.yaml, instead of putting it on PATH", async () => {
  const sandbox = await sandboxWith();
  const [[plugins], [launcher]] = ["yaml", "sh"].map((language) => codeBlocks("docs/plugin.md", language));
  const resources = { www: { type: "mijnhost:index:DnsRecord", properties: record("www", "A", "192.0.2.1") } };
  const files = { "Pulumi.yaml": `name: project\nruntime: yaml\n${plugins}resources: ${JSON.stringify(resources)}\n` };
  const project = openProject(sandbox);
  project.write({ ...files, "plugin/pulumi-resource-mijnhost": launcher });
  fs.chmodSync(path.join(project.folder, "plugin/pulumi-resource-mijnhost"), 0o755);
  await project.createStack();
  await project.pulumi("up", "--yes");
  expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.1"]);
});

test("`pulumi install` gets past the plugin's folder in a fresh `init --plugin` project", async () => {
  const project = openProject(await sandboxWith(), { folder: tempFolder() });
  await project.mijnhost(["init", ".", "--plugin"]);
  // Our stand-in for the language host cannot install packages.
  const install = () => project.attempt("install", "--no-dependencies");
  expect(await install()).toMatchObject({ code: 0 });
  fs.rmSync(path.join(project.folder, "plugin"), { recursive: true });
  expect((await install()).text).toContain("no folder at path");
});

test("staging beside production", async () => {
  const sandbox = await sandboxWith();
  const [source] = codeBlocks("docs/recipes.md", "ts", "Staging beside production");
  const project = openProject(sandbox);
  project.write(javascript(ts.transpile(source, { module: "commonjs", target: "es2022" })));
  // Staging goes first, so that the zone is written while its record is there.
  for (const stack of ["staging", "production"]) {
    await project.pulumi("stack", "init", stack);
    await project.pulumi("up", "--yes", "--skip-preview");
  }
  const [staging, production] = sandbox.account.servers;
  const addresses = () => sandbox.zone.records.map(({ value }) => value).sort();
  expect(addresses()).toEqual([staging.addresses[0].ip, production.addresses[0].ip].sort());
  await project.pulumi("destroy", "--yes", "--skip-preview", "--stack", "staging");
  await project.pulumi("preview", "--refresh", "--expect-no-changes", "--stack", "production");
  expect([addresses(), staging.cancelled, production.cancelled]).toEqual([[production.addresses[0].ip], true, false]);
});

test("a stack for each pull request", async () => {
  const sandbox = await sandboxWith();
  const from = (language) => codeBlocks("docs/recipes.md", language, "A stack for each pull request");
  const [opening, closing] = from("sh");
  const project = openProject(sandbox);
  project.write(javascript(ts.transpile(from("ts")[0], { module: "commonjs", target: "es2022" })));
  async function run(script, stack) {
    const commands = `CLI=$1; pulumi() { "$CLI" "$@"; }\n${script.replaceAll("pr-12", stack)}`;
    const { code, text } = await project.exec("bash", ["-ec", commands, "bash", project.workspace.cli]);
    expect([code, text]).toEqual([0, expect.not.stringContaining("PRIVATE KEY")]);
  }
  for (const stack of ["production", "base", "pr-12", "pr-13"]) await run(opening, stack);
  const { address, pem } = await project.outputs();
  expect(new X509Certificate(pem).checkHost("pr-13.preview.example.com")).toBe("*.preview.example.com");
  await project.pulumi("preview", "--refresh", "--expect-no-changes", "--stack", "production");
  await run(closing, "pr-12");
  expect(["pr-12", "pr-13"].map((name) => sandbox.zone.values(`${name}.preview`, "A"))).toEqual([[], [address]]);
  expect([sandbox.ledger.length, sandbox.acme.certificates.length]).toEqual([1, 1]);
});

test.each([
  ["pulumi-mijnhost", "that is in use", true],
  ["pulumi-mijnhost/plugin", "that is new", false],
])("moving resources of %s to another stack %s", async (entry, _, isInUse) => {
  const sandbox = await sandboxWith();
  const serverIn = (stack) =>
    javascript(`const stack = require("@pulumi/pulumi").getStack();
      const mijnhost = require("${entry}");
      if (stack === "old" || ${isInUse})
        new mijnhost.DnsRecord("own", { domain: "example.com", name: stack, type: "A", values: ["192.0.2.1"] });
      if (stack === "${stack}") {
        const server = new mijnhost.Vps("web", ${JSON.stringify({ ...VPS, rootPassword: "first-password" })});
        new mijnhost.DnsRecord("www", { domain: "example.com", name: "www", type: "A", values: [server.ipv4Address] });
      }`);
  const config = { "mijnhost:apiKey": { value: sandbox.apiKey, secret: true } };
  const project = openProject(sandbox, { env: { MIJNHOST_API_KEY: "" } });
  const source = (project.stack = "old");
  project.write(serverIn(source));
  await project.createStack(config);
  await project.pulumi("up", "--yes", "--skip-preview");
  const { resources } = JSON.parse(project.stateText).checkpoint.latest;
  const urns = resources.map(({ urn }) => urn).filter((urn) => /::(web|www)$/.test(urn));
  const move = ["state", "move", "--source", source, "--dest", "new", "--yes", ...urns];

  project.stack = "new";
  await project.createStack(isInUse ? { ...config, "mijnhost:requestsPerMinute": "6000" } : config);
  if (isInUse) {
    await project.pulumi("up", "--yes", "--skip-preview");
    expect((await project.attempt(...move)).text).toMatch(/provider .* already exists in destination stack/);
    await project.pulumi("config", "rm", "mijnhost:requestsPerMinute");
    await project.pulumi("up", "--yes", "--skip-preview");
  }
  sandbox.requests.length = 0;
  await project.pulumi(...move);
  expect(sandbox.requests).toEqual([]);
  expect(project.stateText).not.toMatch(/first-password|sandbox-key/);
  expect((await project.attempt("preview", "--stack", source)).text).toMatch(/already has the hostname/);

  project.write(serverIn("new"));
  await project.pulumi("preview", "--expect-no-changes", "--stack", source);
  await project.pulumi("preview", "--expect-no-changes", "--refresh", "--stack", "new");
  expect(sandbox.writes()).toEqual([]);
  // A destroy runs no program, so it has only the provider that was moved.
  await project.pulumi("destroy", "--yes", "--skip-preview", "--stack", "new");
  expect(sandbox.zone.records.map(({ name }) => name)).toEqual(["old.example.com."]);
  expect([sandbox.account.servers[0].cancelled, sandbox.ledger.length]).toEqual([true, 1]);
});
