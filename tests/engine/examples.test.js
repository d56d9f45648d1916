const fs = require("node:fs");
const path = require("node:path");
const { runProgram } = require("../../scripts/lib/program");
const { ROOT } = require("../../scripts/lib/workspace");
const { configFor, stackFor, workspaceFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

const EXAMPLES = path.join(ROOT, "examples");
const run = (name) => runProgram(path.join(EXAMPLES, name, "index.ts"));

async function deploy(sandbox, name, config) {
  const stack = await stackFor(sandbox, "dynamic", () => run(name), { config: { ...configFor(sandbox), ...config } });
  await stack.preview();
  const { outputs } = await stack.up();
  expect((await stack.preview({ refresh: true })).steps).toEqual({});
  return outputs;
}

const CHECKS = {
  async site(sandbox) {
    const outputs = await deploy(sandbox, "site", { domain: { value: "example.com" }, sshKeyId: { value: "1" } });
    expect(sandbox.zone.values("@", "A")).toEqual([outputs.ipv4Address]);
    expect(outputs.fullChainPem).toContain("BEGIN CERTIFICATE");
  },

  async zone(sandbox) {
    sandbox.zone.add("home", "A", "192.0.2.77");
    await deploy(sandbox, "zone");
    expect(sandbox.zone.values("key._domainkey", "TXT")).toEqual(["v=DKIM1; k=rsa; p=c2FtcGxlIGtleQ=="]);
    expect(sandbox.zone.records).toHaveLength(10);
  },

  async domain(sandbox) {
    await deploy(sandbox, "domain");
    expect(sandbox.account.zone("shop.example").records.map(({ type }) => type)).toEqual(["TXT", "A"]);
    expect(sandbox.account.domain("example.com").nameservers).toHaveLength(2);
  },

  async "two-accounts"(sandbox) {
    const { zone } = sandbox.addAccount("customer-key").addDomain("example.org");
    const outputs = await deploy(sandbox, "two-accounts", { customerKey: { value: "customer-key", secret: true } });
    expect(outputs.customerDomains).toEqual(["example.org"]);
    expect(zone.values("app", "A")).toEqual([sandbox.account.servers[0].addresses[0].ip]);
  },

  async yaml(sandbox) {
    const { folder, pulumi } = workspaceFor(sandbox);
    fs.copyFileSync(path.join(EXAMPLES, "yaml/Pulumi.yaml"), path.join(folder, "Pulumi.yaml"));
    await pulumi("stack", "init", "dev");
    expect((await pulumi("up", "--yes")).stdout).toMatch(/Vps web .*€13.00 a month[^]*https:\/\/www.example.com/);
    await pulumi("preview", "--refresh", "--expect-no-changes");
    expect(sandbox.zone.values("www", "A")).toEqual([sandbox.account.servers[0].addresses[0].ip]);
  },

  async client(sandbox) {
    const server = sandbox.account.addServer("web.example.com");
    const environment = jest.replaceProperty(process, "env", { ...process.env, ...sandbox.env });
    const { backedUp } = run("client");
    environment.restore();
    expect(await backedUp).toEqual(["web.example.com"]);
    expect(server.backups).toHaveLength(1);
  },
};

const folders = fs.readdirSync(EXAMPLES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
test.each(folders.map(({ name }) => name))("the %s example runs", async (name) => CHECKS[name](await sandboxWith()));

test("pulumi schema check passes, and the plugin serves that schema", async () => {
  const { pulumi } = workspaceFor(await sandboxWith());
  expect((await pulumi("schema", "check", path.join(ROOT, "schema.json"))).stderr).toBe("");
  const served = JSON.parse(
    (await pulumi("package", "get-schema", path.join(ROOT, "bin/pulumi-resource-mijnhost"))).stdout,
  );
  // The CLI drops keys that it does not know, so this finds a misspelt one.
  const { resources, functions, types } = require("../../schema.json");
  const withoutEmptyLists = (value) =>
    JSON.parse(JSON.stringify(value), (key, item) =>
      item?.length === 0 ? undefined : key.startsWith("required") ? item.sort() : item,
    );
  expect(withoutEmptyLists(served)).toMatchObject(withoutEmptyLists({ resources, functions, types }));
});
