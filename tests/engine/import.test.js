const fs = require("node:fs");
const path = require("node:path");
const { mijnhost } = require("../support/cli");
const { stackFor, workspaceFor } = require("../support/engine");
const { fillAccount } = require("../support/full-account");
const { VPS, certificateInputs } = require("../support/inputs");
const { openProject } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

test("the project from `mijnhost import` deploys a large account with no write, and then previews empty", async () => {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox, { domains: 40, recordsEach: 50, servers: 6, certificates: 3, profiles: 3 });
  const project = openProject(sandbox);
  expect(await mijnhost(sandbox, ["import", "--out", project.folder])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Wrote 94 resources"),
  });
  await project.createStack();

  await project.pulumi("up", "--yes", "--skip-preview");
  const { resources } = JSON.parse(project.stateText).checkpoint.latest;
  expect(resources.filter(({ protect }) => protect)).toHaveLength(94);
  expect(resources.flatMap(({ inputs }) => inputs?.records ?? []).flatMap(({ values }) => values)).toHaveLength(2001);
  await project.pulumi("preview", "--expect-no-changes");
  await project.pulumi("preview", "--refresh", "--expect-no-changes");
  expect(sandbox.writes()).toEqual([]);
  expect(sandbox.ledger).toEqual([]);
});

test("`pulumi import` takes every readable kind, and the code that it writes previews empty", async () => {
  const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
  await fillAccount(sandbox);
  const { folder, pulumi } = workspaceFor(sandbox);
  await mijnhost(sandbox, ["import", "--out", folder, "--format", "import-file"]);
  const file = path.join(folder, "import.json");
  // A record needs a zone that no DnsZone owns.
  const resources = JSON.parse(fs.readFileSync(file, "utf8")).resources.filter(
    ({ name }) => name !== "dnszone-example.org",
  );
  resources.push({ type: "mijnhost:index:DnsRecord", name: "mx", id: "Example.org/@/mx" });
  resources.push({
    type: "mijnhost:index:CertificateValidation",
    name: "issued",
    id: String(sandbox.account.certificates[0].id),
  });
  expect(new Set(resources.map(({ type }) => type)).size).toBe(9);
  fs.writeFileSync(file, JSON.stringify({ resources }));
  const header = "name: project\nruntime: yaml\n";
  fs.writeFileSync(path.join(folder, "Pulumi.yaml"), header);
  await pulumi("stack", "init", "dev");
  const { stdout } = await pulumi("import", "--file", file, "--yes", "--out", "code.yaml");
  expect(stdout).toContain("10 imported");
  expect(stdout).not.toMatch(/failed to validate|passport-0/);
  fs.writeFileSync(path.join(folder, "Pulumi.yaml"), header + fs.readFileSync(path.join(folder, "code.yaml"), "utf8"));
  await pulumi("preview", "--expect-no-changes");
  expect(sandbox.writes()).toEqual([]);
});

test("an import neither reinstalls nor buys, whatever the program's inputs", async () => {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox);
  const { servers, certificates } = sandbox.account;
  const certificate = { ...(await certificateInputs(sandbox, ["secure0.example.com"])), renewBeforeDays: 30 };
  const stack = await stackFor(sandbox, "plugin", (mijnhost) => {
    const server = {
      ...VPS,
      hostname: servers[0].hostname,
      product: "VPS M",
      image: "ubuntu-24-04",
      rootPassword: "secret",
      reinstallCount: 1,
    };
    new mijnhost.Vps("web", server, { import: String(servers[0].id) });
    new mijnhost.Certificate("site", certificate, { import: String(certificates[0].id) });
    new mijnhost.Domain("main", { domainName: "example.com", orderType: "register" }, { import: "example.com" });
  });
  expect((await stack.up()).text).not.toMatch(/Orders|Reinstalls|Registers/);
  expect((await stack.preview()).steps).toEqual({});
  expect(sandbox.writes()).toEqual([]);
});
