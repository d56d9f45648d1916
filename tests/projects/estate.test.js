// The review of changes to many domains, from the real CLI's previews.
const { setTimeout } = require("node:timers/promises");
const { VPS } = require("../support/inputs");
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

const DOMAINS = Array.from({ length: 10 }, (_, n) => `parked${n}.nl`);

async function estate(adapter) {
  const sandbox = await sandboxWith({ domains: DOMAINS });
  const program = (body) =>
    javascript(`
const mijnhost = require("pulumi-mijnhost${adapter === "plugin" ? "/plugin" : ""}");
const domains = ${JSON.stringify(DOMAINS)};
${body}`);
  const project = await projectFor(sandbox, { files: program("") });
  return { sandbox, project, declare: (body) => project.write(program(body)) };
}

test("parking ten domains is shown once, and a loss in one of them on its own", async () => {
  const { sandbox, project, declare } = await estate("plugin");
  sandbox.account.zone("parked7.nl").add("old", "A", "192.0.2.1");
  const records = 'mijnhost.mailRecords({ service: "none" })';
  declare(`for (const domain of domains) new mijnhost.DnsZone(domain, { domain, adopt: true, records: ${records} });`);
  const { code, stdout } = await project.review([], ["--fail-on", "error"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/cannot be undone\n\n.*parked7.nl: - old A 192.0.2.1/);
  expect(stdout).toMatch(/The same changes to 9 domains\n\n(`parked[^7].nl`(, |\n)){9}/);
  expect(stdout.match(/\+ @ MX 0 \./g)).toHaveLength(2);
  expect(stdout.split("\n").length).toBeLessThan(60);
});

// Each adapter has its own way to print a warning.
test.each([
  ["v=spf1 inculde:example.net -all", "dynamic", { error: 3 }],
  ["v=spf1 +all", "dynamic", { error: 0, warning: 3 }],
  ["v=spf1 +all", "plugin", { error: 0, warning: 3 }],
  ["v=spf1 -all", "plugin", { "warning,error": 0 }],
])("the review of %s on the %s adapter exits, by --fail-on, with %j", async (value, adapter, codes) => {
  const { project, declare } = await estate(adapter);
  declare(`new mijnhost.DnsRecord("spf", { domain: domains[0], name: "@", type: "TXT", values: ["${value}"] });`);
  const { stdout: preview } = await project.attempt("preview", "--json");
  for (const [gate, code] of Object.entries(codes))
    expect([gate, (await project.mijnhost(["review", "--fail-on", gate], preview)).code]).toEqual([gate, code]);
});

test("a review shows a changed record's TTL, and the yearly cost that starts or ends", async () => {
  const { project, declare } = await estate("dynamic");
  const declareWith = (address, autoRenew) =>
    declare(`
new mijnhost.DnsRecord("www", { domain: domains[0], name: "www", type: "A", values: ["${address}"], ttl: 3600 });
new mijnhost.Domain("shop", { domainName: "shop.nl", orderType: "register", autoRenew: ${autoRenew} });`);
  declareWith("192.0.2.1", true);
  expect((await project.review()).stdout).toMatch(/\*\*\+€\d+\.\d\d a year.*once\*\*/);
  await project.pulumi("up", "--yes", "--skip-preview");
  declareWith("192.0.2.2", false);
  const { stdout } = await project.review();
  expect(stdout).toContain("~ www A 192.0.2.1 -> 192.0.2.2 (TTL 3600)");
  expect(stdout).toMatch(/\*\*-€\d+\.\d\d a year\*\*[^]*Cancels shop.nl/);
  expect(stdout).not.toContain("Nothing is ordered");
});

test("the plugin plans zones side by side, with the lines and refusals of the dynamic entry", async () => {
  const outcomes = [];
  for (const entry of ["pulumi-mijnhost", "pulumi-mijnhost/plugin"]) {
    const sandbox = await sandboxWith({ domains: DOMAINS });
    for (const domain of DOMAINS) sandbox.account.zone(domain).add("old", "A", "192.0.2.9");
    const declaring = (value, more = "{}") =>
      javascript(`
const mijnhost = require("${entry}");
const records = [{ name: "www", type: "A", values: ["${value}"] }];
for (const domain of ${JSON.stringify(DOMAINS)})
  new mijnhost.DnsZone(domain, { domain, records, adopt: true, ...(domain === "parked9.nl" && ${more}) });`);
    const project = await projectFor(sandbox, { files: declaring("192.0.2.1") });
    async function reviewed(files) {
      project.write(files);
      sandbox.requests.length = 0;
      const { changes, losses, errors } = JSON.parse((await project.review([], ["--json"])).stdout);
      expect(sandbox.sent("GET", /\/dns$/).length).toBeLessThanOrEqual(DOMAINS.length);
      const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
      return errors.length > 0 ? errors[0].text : sorted([...changes, ...losses]);
    }
    const creates = [
      await reviewed(declaring("192.0.2.1", "{ adopt: false }")),
      await reviewed(declaring("192.0.2.1")),
    ];
    await project.pulumi("up", "--yes", "--skip-preview");
    sandbox.account.zone("parked9.nl").add("stray", "A", "192.0.2.9");
    const removing = declaring("192.0.2.2", '{ undeclaredRecords: "remove" }');
    outcomes.push([...creates, await reviewed(removing), await reviewed(declaring("192.0.2.2"))]);
    expect((await project.attempt("up", "--yes", "--skip-preview")).text).toContain("confirmChange");
    expect(sandbox.account.zone("parked9.nl").values("www", "A")).toEqual(["192.0.2.1"]);
  }
  expect(outcomes[0].map((outcome) => outcome.length > 0 && typeof outcome)).toEqual([
    "string",
    "object",
    "object",
    "string",
  ]);
  expect(outcomes[1]).toEqual(outcomes[0]);
});

describe("a zone's plan that outlasts the plugin's check", () => {
  const declaring = (body) =>
    javascript(`
const mijnhost = require("pulumi-mijnhost/plugin");
const records = [{ name: "www", type: "A", values: ["192.0.2.1"] }];
${body}`);
  let sandbox;

  beforeEach(async () => {
    sandbox = await sandboxWith({ domains: DOMAINS });
    sandbox.account.zone("parked0.nl").add("old", "A", "192.0.2.9");
  });

  test("stops the orders and writes after it when it is refused, even without a preview", async () => {
    const program = (adopt) =>
      declaring(`
new mijnhost.DnsZone("first", { domain: "parked0.nl", records, adopt: ${adopt} });
const waiting = setInterval(() => {
  if (!require("node:fs").existsSync("first-is-read")) return;
  clearInterval(waiting);
  new mijnhost.DnsZone("second", { domain: "parked1.nl", records, adopt: true });
  new mijnhost.Vps("web", ${JSON.stringify(VPS)});
}, 20);`);
    const project = await projectFor(sandbox, { files: program(false) });
    // The other resources come while the first zone's read hangs, so that they are ready to write before it is refused.
    const onHit = () => (project.write({ "first-is-read": "" }), setTimeout(3000));
    sandbox.inject({ method: "GET", path: "/domains/parked0.nl/dns", onHit });
    expect((await project.attempt("up", "--yes", "--skip-preview")).text).toContain("adopt: true");
    expect(sandbox.writes()).toEqual([]);

    project.write(program(true));
    await project.pulumi("up", "--yes", "--skip-preview");
    expect(sandbox.ledger).toHaveLength(1);
  });

  test("shows its loss when Pulumi is told to preview no create", async () => {
    const files = declaring('new mijnhost.DnsZone("zone", { domain: "parked0.nl", records, adopt: true });');
    const project = await projectFor(sandbox, { files, env: { PULUMI_DISABLE_PROVIDER_PREVIEW: "true" } });
    expect((await project.review([], ["--fail-on", "loss"])).code).toBe(3);
  });

  test("keeps a secret out of its error", async () => {
    sandbox.inject({ method: "GET", path: "/domains/parked0.nl/dns", answer: "reset", times: Infinity });
    const domain = 'require("@pulumi/pulumi").secret("parked0.nl")';
    const files = declaring(`new mijnhost.DnsZone("zone", { domain: ${domain}, records });`);
    const { text } = await (await projectFor(sandbox, { files })).attempt("preview");
    expect(text).toContain("/domains/[secret]/dns");
    expect(text).not.toContain("parked0.nl");
  });
});
