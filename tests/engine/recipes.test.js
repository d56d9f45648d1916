// The steps of docs/recipes.md and docs/plugin.md that no example covers.
const fs = require("node:fs");
const { configFor, stackFor } = require("../support/engine");
const { VPS, record } = require("../support/inputs");
const { projectFor } = require("../support/project");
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

test("handing a domain over", async () => {
  const sandbox = await sandboxWith();
  sandbox.account.domain("example.com").locked = true;
  const program = (mijnhost) => {
    new mijnhost.Domain("main", { domainName: "example.com", locked: false });
    new mijnhost.DnsRecord("www", record("www", "A", "192.0.2.1"), { retainOnDelete: true });
    return { transferCode: mijnhost.getDomainAuthCodeOutput({ domain: "example.com" }).authCode };
  };
  const stack = await stackFor(sandbox, "dynamic", program, { config: configFor(sandbox) });
  expect((await stack.up()).outputs.transferCode).toMatch(/^code-/);
  stack.program = () => undefined;
  expect((await stack.up()).text).toMatch(/stays registered/);
  expect(sandbox.account.domain("example.com")).toMatchObject({
    status: "active",
    locked: false,
    zone: { records: [{ type: "A" }] },
  });
});

test("naming the plugin's folder in Pulumi.yaml, instead of putting it on PATH", async () => {
  const sandbox = await sandboxWith();
  const [, plugins] = /```yaml\n(plugins:[^`]*)```/.exec(
    fs.readFileSync(require.resolve("../../docs/plugin.md"), "utf8"),
  );
  const resources = { www: { type: "mijnhost:index:DnsRecord", properties: record("www", "A", "192.0.2.1") } };
  const files = { "Pulumi.yaml": `name: project\nruntime: yaml\n${plugins}resources: ${JSON.stringify(resources)}\n` };
  const project = await projectFor(sandbox, { files, pluginOnPath: false });
  await project.pulumi("up", "--yes");
  expect(sandbox.zone.values("www", "A")).toEqual(["192.0.2.1"]);
});
