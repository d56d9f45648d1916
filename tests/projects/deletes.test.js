// What a review says of a delete, held against what `up` then does, with plain commands.
const { ADAPTERS } = require("../support/engine");
const { VPS, record } = require("../support/inputs");
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

const WWW = record("www", "A", "192.0.2.1");
const declare = (kind, name, inputs, options = "{}") =>
  `new mijnhost.${kind}("${name}", ${JSON.stringify(inputs)}, ${options});`;
const ORIGINALS = declare("Vps", "web", VPS) + declare("DnsRecord", "www", WWW);
const renamed = (adoptId, options) =>
  declare("Vps", "web2", { ...VPS, adoptId }, options) + declare("DnsRecord", "www2", { ...WWW, adopt: true }, options);

const program = (adapter, source) =>
  javascript(`
      const mijnhost = require("pulumi-mijnhost${adapter === "plugin" ? "/plugin" : ""}");
      const otherEntry = require("pulumi-mijnhost${adapter === "plugin" ? "" : "/plugin"}");
      ${source}`);

async function deployed(adapter, source) {
  const sandbox = await sandboxWith();
  const project = await projectFor(sandbox, { files: program(adapter, source) });
  const up = (...args) => project.pulumi("up", "--yes", "--skip-preview", ...args);
  await up();
  const { servers } = sandbox.account;
  const reviewed = ({ stdout }) => JSON.parse(stdout);
  return {
    ...{ sandbox, project, up, servers, reviewed },
    idOf: (name) => String(servers.find(({ hostname }) => hostname.startsWith(name)).id),
    edit: (edited) => project.write(program(adapter, edited)),
    review: async (...args) => reviewed(await project.review(args, ["--json"])),
  };
}
const losers = ({ losses, errors }) => [...errors, ...losses.map(({ resource }) => resource)];

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  test("a rename that moves to an explicit Provider, or to the other entry, keeps the server and the record", async () => {
    const db = { ...VPS, hostname: "db.example.com" };
    const api = record("api", "A", "192.0.2.2");
    const others = declare("Vps", "db", db) + declare("DnsRecord", "api", api);
    const { edit, review, up, sandbox, servers, idOf } = await deployed(adapter, ORIGINALS + others);
    const moved =
      declare("Vps", "db2", { ...db, adoptId: idOf("db") }) + declare("DnsRecord", "api2", { ...api, adopt: true });
    edit(`
      const provider = new mijnhost.Provider("own");
      ${renamed(idOf("web"), "{ provider }")}
      ${moved.replaceAll("mijnhost.", "otherEntry.")}`);
    expect(losers(await review())).toEqual([]);
    await up();
    expect(servers).toMatchObject([{ cancelled: false }, { cancelled: false }]);
    expect(["www", "api"].map((name) => sandbox.zone.values(name, "A"))).toEqual([WWW.values, api.values]);
  });

  test("a domain whose name is not known may be a charge and a loss", async () => {
    const domain = (name) =>
      `new mijnhost.Domain("shop", { domainName: ${name}, orderType: "register", cancelOnDelete: true });`;
    const { edit, review } = await deployed(adapter, domain('"shop.example"'));
    edit(domain('new mijnhost.Csr("csr", { commonName: "example.com" }).csrPem.apply(() => "store.example")'));
    const { losses, unknown, cost } = await review();
    expect(losses).toMatchObject([{ resource: "Domain shop", text: expect.stringMatching(/Cancels shop.example/) }]);
    expect(cost.charges).toMatchObject([{ resource: "Domain shop", euros: null }]);
    expect(unknown).toContainEqual(losses[0]);
  });
});

// The cases below turn on the engine and the review, and not on the adapter, so the adapters take turns.
test("a rename in two runs with --target is reported as the loss that it is", async () => {
  const { edit, review, up, servers, idOf } = await deployed("dynamic", ORIGINALS);
  const targets = (...names) => names.flatMap((name) => ["--target", `**::${name}`]);
  edit(renamed(idOf("web")));
  await up(...targets("web2", "www2"));
  expect(losers(await review(...targets("web", "www")))).toEqual(["DnsRecord www", "Vps web"]);
  await up(...targets("web", "www"));
  expect(servers).toMatchObject([{ cancelled: true }]);
});

test("an adoptId that is ignored hides no loss", async () => {
  const both = declare("Vps", "web", VPS) + declare("Vps", "db", { ...VPS, hostname: "db.example.com" });
  const { edit, review, idOf } = await deployed("plugin", both);
  edit(declare("Vps", "web", { ...VPS, adoptId: idOf("db") }));
  expect(losers(await review())).toEqual(["Vps db"]);
});

test("a destroy beside a get of the same server warns that it stays billed", async () => {
  const source = `mijnhost.Vps.get("look", new mijnhost.Vps("web", ${JSON.stringify(VPS)}).vpsId);`;
  const { project, servers } = await deployed("plugin", source);
  const { text } = await project.pulumi("destroy", "--yes", "--skip-preview", "--run-program");
  expect(text).toMatch(/warning: .*Leaves the server \d+ in place.*it stays billed/);
  expect(servers).toMatchObject([{ cancelled: false }]);
});

test("the review of a server that becomes a get warns that it stays billed", async () => {
  const { edit, review, idOf } = await deployed("dynamic", declare("Vps", "web", VPS));
  edit(`mijnhost.Vps.get("look", "${idOf("web")}");`);
  expect(await review()).toMatchObject({ losses: [], warnings: [{ text: expect.stringMatching(/stays billed/) }] });
});

test("a server that vanishes after a rename by alias is drift", async () => {
  const { edit, up, servers, project, review, reviewed } = await deployed("plugin", declare("Vps", "web", VPS));
  edit(declare("Vps", "site", VPS, '{ aliases: [{ name: "web" }] }'));
  await up();
  servers.pop();
  const { stdout } = await project.pulumi("refresh", "--preview-only", "--json");
  for (const result of [reviewed(await project.mijnhost(["review", "--json"], stdout)), await review("--refresh")]) {
    expect([losers(result), result.cost.cancellations]).toEqual([[], []]);
    expect(result.drift).toMatchObject([{ text: expect.stringMatching(/^It is no longer in the account/) }]);
  }
});

test("--replace on a record names its cause, and a remedy that works", async () => {
  const { edit, up, project, sandbox } = await deployed("dynamic", declare("DnsRecord", "www", WWW));
  const { text } = await project.attempt("up", "--yes", "--replace", "**::www");
  expect(text).toMatch(/If it is this stack's.*--replace.*set adopt: true/);
  edit(declare("DnsRecord", "www", { ...WWW, adopt: true }));
  await up("--replace", "**::www");
  expect(sandbox.zone.values("www", "A")).toEqual(WWW.values);
});
