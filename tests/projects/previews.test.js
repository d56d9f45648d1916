// What a reviewer sees, in the real CLI's output. Each test goes on from the one before.
const { ADAPTERS } = require("../support/engine");
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

const STEERING = "a <{% b \u202e ``` @team <b>";
const SECRET = "token-of-the-program";

const program = (adapter, { stopped, fewer, later, broken, size = 10 } = {}) =>
  javascript(`
const pulumi = require("@pulumi/pulumi");
const mijnhost = require("pulumi-mijnhost${adapter === "plugin" ? "/plugin" : ""}");
const { stopped, fewer, later, broken } = ${JSON.stringify({ stopped, fewer, later, broken })};
const server = (name, inputs) => new mijnhost.Vps(name, { hostname: name + ".example.com", product: "VPS S", image: "debian-12", sshKeyId: "1", ...inputs });
console.log("printed ${SECRET}");
pulumi.log.debug("debug ${SECRET}");

const web = server("web", { powerState: stopped ? "stopped" : "running", reinstallCount: later ? 1 : 0 });
const spare = later ? server("large", { product: "VPS M", customizations: { cores: 5 } }) : server("spare");
const hosts = Array.from({ length: ${size} }, (_, n) => ({ name: "h" + n, type: "A", values: ["192.0.2.1"] }));
if (fewer) hosts.reverse().splice(-4, 1);
const mail = { name: "@", type: "MX", values: [later ? "10 b.example.net." : "10 a.example.net."] };
new mijnhost.DnsZone("com", { domain: "example.com", records: [mail, { name: "www", type: "A", values: [web.ipv4Address] }, { name: "db", type: "A", values: [spare.ipv4Address] }, ...hosts] });

const lines = ["@ 300 A 192.0.2.1", "z 300 A 192.0.2.2", ...(later ? [] : ["old 300 A 192.0.2.3"])];
new mijnhost.DnsZone("org", { domain: "example.org", zonefile: (fewer ? lines.reverse() : lines).join("\\n") });
const values = ["first", "second", ...(later ? [] : [${JSON.stringify(STEERING)}, "zebra"])];
new mijnhost.DnsRecord("notes", { domain: "example.net", name: "@", type: "TXT", values: fewer ? values.reverse() : values });
const template = [{ name: "@", type: "MX", values: ["10 mail"] }, { name: "www", type: "CNAME", values: [later ? "shop" : "@"] }];
new mijnhost.DnsTemplate("standard", { alias: "standard", records: fewer ? template.reverse() : template });
new mijnhost.DnsRecord("token", { domain: "example.net", name: "key", type: "TXT", values: [pulumi.secret("${SECRET}" + !!later)] });
new mijnhost.DnsRecord(later ? "renamed" : "named", { domain: "example.net", name: "www", type: "A", values: [web.ipv4Address], adopt: true });
if (later) new mijnhost.Domain("shop", { domainName: "shop.example", orderType: "register" });
else new mijnhost.DnsRecord("gone", { domain: "example.net", name: "gone", type: "A", values: ["192.0.2.9"] });
if (broken === "inputs") server("bad", { product: "VPS X", image: "debian-1", sshKeyId: "x" });
if (broken === "program") throw new Error("thrown ${SECRET}");
`);

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  let sandbox, project;
  const declare = (edits) => project.write(program(adapter, edits));
  const LATER = { later: true };

  beforeAll(async () => {
    sandbox = await sandboxWith({ domains: ["example.com", "example.org", "example.net"] });
    project = await projectFor(sandbox, { files: program(adapter) });
    await project.pulumi("up", "--yes", "--skip-preview");
  });

  test("stopping a server is one update, although records hold its address", async () => {
    declare({ stopped: true });
    const { stdout } = await project.review([], ["--json", "--fail-on", "loss,charge"]);
    expect(JSON.parse(stdout).changes).toEqual([
      { resource: "Vps web", domain: null, operations: ["update"], lines: ["~ powerState running -> stopped"] },
    ]);
  });

  test("the engine's diff holds only what changes, and says what a delete does", async () => {
    declare(LATER);
    const { stdout, stderr } = await project.pulumi("preview", "--diff");
    for (const changed of ["10 b.example.net.", "old A", "zebra", "Cancels the server"])
      expect(stdout).toContain(changed);
    expect(stdout).not.toMatch(/h9|"z A"|z 300|first|10 mail/);
    expect(stdout + stderr).toMatch(/- @ TXT a <\{\\% b .*<b>\n+.*- @ TXT zebra/);
    expect(stdout + stderr).not.toMatch(/\u202e|token-of-the-program(true|false)/);
  });

  test("the review lists losses, totals and changes, and no secret", async () => {
    const { code, stdout, input } = await project.review(["--debug"], ["--fail-on", "loss"]);
    expect(code).toBe(3);
    expect(input).toContain(SECRET);
    expect(stdout).not.toContain(SECRET);
    // The servers are ordered at once, so either may get the first address.
    expect(stdout.replace(/203\.0\.113\.\d+/g, "(address)")).toMatchSnapshot();
  });

  test("a saved plan holds, with an address that was not known", async () => {
    await project.pulumi("preview", "--save-plan", "plan.json");
    await project.pulumi("up", "--yes", "--skip-preview", "--plan", "plan.json");
    expect(sandbox.account.zone("example.com").values("db", "A")).toEqual([sandbox.account.servers[2].addresses[0].ip]);
    expect(sandbox.account.zone("example.net").values("www", "A")).toHaveLength(1);
  });

  test("drift reads like a change, and a server that has gone is no cancellation", async () => {
    sandbox.account.zone("example.com").remove("h7", "A").add("stray", "TXT", "x");
    sandbox.account.servers.pop();
    const { stdout: input } = await project.pulumi("refresh", "--preview-only", "--json");
    const { drift, losses } = JSON.parse((await project.mijnhost(["review", "--json"], input)).stdout);
    expect(drift.map(({ text }) => text).sort()).toEqual([
      expect.stringMatching(/^It is no longer in the account/),
      expect.stringMatching(/^To undo that, run `pulumi up --refresh`/),
      "example.com: + stray TXT x",
      "example.com: - h7 A 192.0.2.1",
    ]);
    expect(losses).toEqual([]);
  });

  test.each([
    ["inputs", /sshKeyId: must be[^]*image: "debian-1"[^]*product: "VPS X"/],
    ["program", /Run the preview without --json to read this error/],
  ])("a preview that fails in its %s is never shown as no changes", async (broken, errors) => {
    declare({ ...LATER, broken });
    const { code, stdout } = await project.review();
    expect(code).toBe(1);
    expect(stdout).toMatch(/^## The preview failed/);
    expect(stdout).toMatch(errors);
    expect(stdout).not.toMatch(new RegExp(`No changes|${SECRET}`));
  });

  test("one record less among 1,000 is a short diff, and a new order shows nothing", async () => {
    sandbox.account.zone("example.com").remove("stray", "TXT");
    declare({ ...LATER, size: 1000 });
    await project.pulumi("up", "--yes", "--skip-preview", "--refresh");
    declare({ ...LATER, size: 1000, fewer: true });
    const { text } = await project.pulumi("preview", "--diff");
    const lines = text.split("\n").filter((line) => line.trim() && !line.includes(SECRET));
    expect(lines.length).toBeLessThanOrEqual(25);
    expect(text).toMatch(/warning: .*example\.com: - h3 A 192\.0\.2\.1\n/);
    expect(text).toContain("1 to update");
    expect(text).not.toMatch(/h4|h999|example\.org|zebra|mail/);
  });
});
