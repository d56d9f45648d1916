const fs = require("node:fs");
const path = require("node:path");
const { mijnhost } = require("../support/cli");
const { stackFor, workspaceFor } = require("../support/engine");
const { fillAccount } = require("../support/full-account");
const { VPS, certificateInputs } = require("../support/inputs");
const { openProject } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

test.each([
  ["dynamic providers", [], { domains: 40, recordsEach: 50, servers: 6, certificates: 3, profiles: 3 }, 95, 2001],
  ["the plugin", ["--plugin"], { domains: 4, recordsEach: 5, servers: 3, certificates: 1, profiles: 1 }, 16, 21],
])(
  "the project from `mijnhost import` for %s deploys with no write, and then previews empty",
  async (_, flags, size, count, values) => {
    const sandbox = await sandboxWith();
    await fillAccount(sandbox, size);
    const { account, zone } = sandbox;
    const [ipv4, ipv6] = account.servers[0].addresses.map(({ ip }) => ip);
    zone.add("www", "A", ipv4).add("www", "AAAA", ipv6);
    Object.assign(account.domains[1], {
      contacts: { owner: account.contacts[0].id },
      forwarder: { type: 302, url: "https://example.com/shop" },
    });
    const project = openProject(sandbox);
    expect(await mijnhost(sandbox, ["import", "--out", project.folder, ...flags])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Wrote ${count} resources`),
    });
    await project.createStack();

    // Without --skip-preview, so that the text holds the preview too.
    expect((await project.pulumi("up", "--yes")).text).not.toMatch(/warning|error/i);
    const { resources } = JSON.parse(project.stateText).checkpoint.latest;
    const declared = resources.filter(({ protect }) => protect);
    expect(declared).toHaveLength(count);
    expect(declared.every(({ type }) => type.startsWith("mijnhost:"))).toBe(flags.length > 0);
    expect(resources.flatMap(({ inputs }) => inputs?.records ?? []).flatMap(({ values }) => values)).toHaveLength(
      values + 2,
    );
    await project.pulumi("preview", "--expect-no-changes");
    await project.pulumi("preview", "--refresh", "--expect-no-changes");
    expect(sandbox.writes()).toEqual([]);
    expect(sandbox.ledger).toEqual([]);
  },
);

test("`pulumi import` takes every readable kind, and the code that it writes previews empty", async () => {
  const sandbox = await sandboxWith({ domains: ["example.com", "example.org"] });
  await fillAccount(sandbox);
  sandbox.account.domains[0].forwarder = { type: 302, url: "https://example.org/shop" };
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
  expect(new Set(resources.map(({ type }) => type)).size).toBe(10);
  fs.writeFileSync(file, JSON.stringify({ resources }));
  const header = "name: project\nruntime: yaml\n";
  fs.writeFileSync(path.join(folder, "Pulumi.yaml"), header);
  await pulumi("stack", "init", "dev");
  const { stdout } = await pulumi("import", "--file", file, "--yes", "--out", "code.yaml");
  expect(stdout).toContain("11 imported");
  expect(stdout).not.toMatch(/failed to validate|passport-0/);
  const code = fs.readFileSync(path.join(folder, "code.yaml"), "utf8");
  expect(code).toMatch(/url: https:..example.org.shop[^]*image: debian-12[^]*product: VPS S/);
  fs.writeFileSync(path.join(folder, "Pulumi.yaml"), header + code);
  await pulumi("preview", "--expect-no-changes");
  expect(sandbox.writes()).toEqual([]);
});

test("an import neither reinstalls nor buys, whatever the program's inputs", async () => {
  const sandbox = await sandboxWith();
  await fillAccount(sandbox);
  const { servers, certificates } = sandbox.account;
  const certificate = { ...(await certificateInputs(sandbox, ["secure0.example.com"])), renewBeforeDays: 30 };
  let product = "VPS M";
  const stack = await stackFor(sandbox, "plugin", (mijnhost) => {
    const server = {
      ...VPS,
      hostname: servers[0].hostname,
      product,
      image: "ubuntu-24-04",
      rootPassword: "secret",
      reinstallCount: 1,
    };
    new mijnhost.Vps("web", server, { import: String(servers[0].id) });
    new mijnhost.Certificate("site", certificate, { import: String(certificates[0].id) });
    new mijnhost.Domain("main", { domainName: "example.com", orderType: "register" }, { import: "example.com" });
  });
  expect((await stack.attempt("preview")).error.message).toMatch(/product cannot change/);
  product = "VPS S";
  expect((await stack.up()).text).not.toMatch(/Orders|Reinstalls|Registers/);
  expect((await stack.preview()).steps).toEqual({});
  expect(sandbox.writes()).toEqual([]);
});
