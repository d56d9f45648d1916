// `zone scan` and `zone check --live`.
const fs = require("node:fs");
const path = require("node:path");
const packets = require("dns-packet");
const { LiveDns } = require("../../provider/dns/live");
const { CHANNELS } = require("../../provider/dns/live/query");
const { scanZone } = require("../../provider/dns/live/scan");
const { SCAN_LIMITS } = require("../../provider/dns/live/scan-reader");
const { standsFor } = require("../../provider/dns/records/dnssec");
const { parseZonefile } = require("../../provider/dns/zonefile/parse");
const { dsOf, keyOf } = require("../../sandbox/dns/keys");
const { mijnhost, tempFolder } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");
const { withVirtualSandbox } = require("../support/virtual-sandbox");

const NAME = "customer.example";
const SITE = [
  ["@", "A", "192.0.2.1"],
  ["@", "MX", "10 post.customer.example."],
  ["@", "TXT", "v=spf1 mx include:_senders.customer.example -all"],
  ["_senders", "TXT", "v=spf1 include:spf.example.com ip4:192.0.2.3"],
  ["post", "AAAA", "2001:db8::25"],
  ["_25._tcp.post", "TLSA", "3 1 1 ab12"],
  ["www", "CNAME", "edge.customer.example."],
  ["edge", "A", "192.0.2.2"],
  ["selector1._domainkey", "CNAME", "selector1.example.net."],
  ["google._domainkey", "TXT", `v=DKIM1; p=${"k".repeat(1400)}`],
  ["_sip._tls", "SRV", "10 5 443 sip.example.net."],
  ["dev", "NS", "ns.example.net."],
  ["dev", "NS", "ns.dev.customer.example."],
  ["ns.dev", "A", "192.0.2.53"],
];
const WILD = [
  ["*", "A", "192.0.2.9"],
  ["*.edge", "A", "192.0.2.9"],
  ["staging", "A", "192.0.2.9"],
  ["*.staging", "A", "192.0.2.9"],
  ["api.staging", "A", "192.0.2.8"],
  ["app", "CNAME", "api.staging.customer.example."],
  ["*.test", "CNAME", "elsewhere.example.net."],
];

function host(sandbox, rows, options) {
  const outside = sandbox.addOutsideDomain(NAME, options);
  for (const row of rows) outside.zone.add(...row, 1234);
  return outside;
}

const keysOf = (rows) =>
  rows.map(({ name, type, value, ttl }) => `${name.replace(/\.$/, "")} ${ttl} ${type} ${value}`).sort();
const withoutKey = (sandbox) => ({ env: { ...sandbox.env, MIJNHOST_API_KEY: "" } });

test.each([
  ["a site", SITE],
  ["a site with wildcards", [...SITE, ...WILD]],
])("a scan of %s prints just its records, as a program takes them", async (_, rows) => {
  const sandbox = await sandboxWith();
  const { zone } = host(sandbox, [...rows, ["crm", "A", "192.0.2.4"]], { signed: true });
  const expected = keysOf(zone.records);
  zone.add("_acme-challenge", "TXT", "spent").add("unguessable", "A", "192.0.2.5");
  const { code, stdout, stderr } = await mijnhost(withoutKey(sandbox), [
    "zone",
    "scan",
    " Customer.Example. ",
    "--name",
    "CRM",
  ]);
  expect([code, keysOf(parseZonefile(stdout, NAME).rows)]).toEqual([0, expected]);
  for (const text of [stdout, stderr]) expect(text).toMatch(/can miss names.*export[^]*uses DNSSEC/);
  expect(stderr.includes("has a wildcard")).toBe(rows !== SITE);
  expect(sandbox.requests).toEqual([]);
});

test("what DNS serves stays text in a program", async () => {
  const sandbox = await sandboxWith();
  host(sandbox, [["@", "TXT", '"`${process.exit(9)}\\"\\010\\027[31m"']]);
  const { stdout } = await mijnhost(sandbox, ["zone", "scan", NAME, "--format", "ts"]);
  const declared = [];
  const library = {
    DnsZone: function (_, inputs) {
      declared.push(inputs);
    },
  };
  new Function("mijnhost", stdout.replace(/^import .*/m, ""))(library);
  expect(declared).toMatchObject([{ domain: NAME, records: [{ type: "TXT" }] }]);
  expect(stdout).not.toContain("\x1b");
});

test.each([
  [["www.example.com"], {}, /shows no zone www.example.com.*without www/],
  [[NAME, "--name", "a.example.org."], {}, /lies outside/],
  [[NAME], { MIJNHOST_DNS_SERVER: "" }, /no default DNS server/],
  [[NAME], { MIJNHOST_DNS_SERVER: "127.0.0.1:1" }, /DNS did not answer/],
])("a scan of %j with %j is refused", async (args, env, message) => {
  const result = await mijnhost({ env: { ...(await sandboxWith()).env, ...env } }, ["zone", "scan", ...args]);
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
});

test("a scan of a zone that leads on and on stops at its limit, and names what it left", () =>
  withVirtualSandbox({}, async (sandbox) => {
    host(
      sandbox,
      Array.from({ length: 600 }, (_, n) => [n ? `h${n}` : "@", "MX", `10 h${n + 1}.${NAME}.`]),
    );
    const dns = LiveDns.at({ host: "127.0.0.1", port: 1 });
    const read = jest.spyOn(dns.resolver, "read");
    const { unanswered } = await scanZone(dns, NAME, []);
    expect(unanswered).not.toEqual([]);
    expect(read.mock.calls.length).toBeLessThanOrEqual(SCAN_LIMITS.queries + 1);
  }));

/** Scans through a server whose replies `alter` may change. It gets each as a packet, with its question. */
async function scanAltered(alter) {
  for (const [transport, channel] of Object.entries(CHANNELS))
    CHANNELS[transport] = (server, query, receive) =>
      channel(server, query, (message) => {
        const reply = packets.decode(message);
        receive(packets.encode({ ...reply, ...alter(reply.questions[0], reply) }));
      });
  return scanZone(LiveDns.at({ host: "127.0.0.1", port: 1 }), NAME, []);
}

const NOT_IMPLEMENTED = 4;

test("a type that the server does not implement costs only that type", () =>
  withVirtualSandbox({}, async (sandbox) => {
    const { zone } = host(sandbox, SITE);
    const scan = await scanAltered(
      ({ type }) => type === "TLSA" && { flags: NOT_IMPLEMENTED, answers: [], questions: [] },
    );
    expect(scan).toMatchObject({ unsupported: ["TLSA"], unanswered: [] });
    expect(scan.zone.sets.flatMap(({ rows }) => rows)).toHaveLength(zone.records.length - 1);
  }));

test("a server that fails for NS records loses no name, and those are named", () =>
  withVirtualSandbox({}, async (sandbox) => {
    host(sandbox, [SITE[0], ["www", "A", "192.0.2.2"]]);
    const scan = await scanAltered(({ name, type }) => type === "NS" && name !== NAME && { flags: 2, answers: [] });
    expect([scan.zone.sets.length, scan.unanswered]).toEqual([2, [`www.${NAME}`]]);
  }));

test("a TXT value that is not UTF-8 is named, and not mangled", () =>
  withVirtualSandbox({}, async (sandbox) => {
    host(sandbox, [SITE[0], ["www", "TXT", '"caf\\233"'], ["www", "TXT", "café"]]);
    const scan = await scanAltered(() => {});
    expect([scan.binary, scan.zone.valuesOf({ name: `www.${NAME}`, type: "TXT" })]).toEqual([
      [`www.${NAME} TXT`],
      ["café"],
    ]);
  }));

test("a scan stops at its limits when each MX answer names 700 new hosts", () =>
  withVirtualSandbox({}, async (sandbox) => {
    host(sandbox, [SITE[0], WILD[0]]);
    let [made, queries] = [0, 0];
    const record = (name) => ({ name, type: "MX", data: { preference: 10, exchange: `h${++made}.${NAME}` } });
    const scan = await scanAltered(
      ({ name, type }) => (queries++, type === "MX" && { answers: Array.from({ length: 700 }, () => record(name)) }),
    );
    expect(scan.unanswered).not.toEqual([]);
    expect(queries).toBeLessThanOrEqual(SCAN_LIMITS.queries + 1);
    // The answers that are under way when the limit is reached still count.
    expect(made).toBeLessThanOrEqual(SCAN_LIMITS.records + 8 * 700);
  }));

test("an answer to another question is not believed", () =>
  withVirtualSandbox({}, async (sandbox) => {
    host(sandbox, [SITE[0], ["www", "A", "192.0.2.2"]]);
    const other = { questions: [{ name: "other.example", type: "A" }], answers: [] };
    const scan = await sandbox.clock.run(scanAltered(({ name }) => name === `www.${NAME}` && other));
    expect(scan.unanswered).toEqual([`www.${NAME}`]);
  }));

test("a check names what only works at Cloudflare, and DMARC reports that another domain has not agreed to", async () => {
  const sandbox = await sandboxWith();
  host(sandbox, [SITE[0]]);
  sandbox.zone.add(`${NAME}._report._dmarc`, "TXT", "v=DMARC1");
  const file = path.join(tempFolder(), "zone");
  fs.writeFileSync(
    file,
    `@ 1 IN A 192.0.2.1 ; cf_tags=cf-proxied:true
mail 1 IN A 192.0.2.2 ; cf_tags=cf-proxied:false
app 1 IN CNAME 0a1b.cfargotunnel.com.
go 1 IN AAAA 0100:0::0
_dmarc TXT "v=DMARC1; p=none; rua=mailto:a@example.com!10m, mailto:b@mail.${NAME}; ruf=mailto:c@Example.net"`,
  );
  const found = async (...flags) =>
    [
      ...(await mijnhost(sandbox, ["zone", "check", file, "--domain", NAME, ...flags])).stdout.matchAll(
        /:(\d+): (\w+).*?(?:reports to ([\w.]+).*)?\[([\w-]+)\]$/gm,
      ),
    ].map((match) => match.slice(1).filter(Boolean).join(" "));
  const always = ["1 warning cloudflare-proxy", "3 error cloudflare-only", "4 error cloudflare-only"];
  expect(await found()).toEqual([
    ...always,
    "5 warning example.com dmarc-reports",
    "5 warning example.net dmarc-reports",
  ]);
  expect(await found("--live")).toEqual([...always, "5 warning example.net dmarc-reports"]);
});

test("a wildcard whose addresses rotate is still one set", () =>
  withVirtualSandbox({}, async (sandbox) => {
    const { zone } = host(sandbox, [SITE[0], WILD[0]]);
    const dns = LiveDns.at({ host: "127.0.0.1", port: 1 });
    const { read } = dns.resolver;
    let queries = 0;
    dns.resolver.read = (question) => ((zone.records[1].value = `192.0.2.${++queries % 200}`), read(question));
    const scan = await scanZone(dns, NAME, []);
    expect([scan.zone.sets.length, scan.rotating[0]]).toEqual([2, expect.stringMatching(/^\*\./)]);
  }));

test("a live check lists what would be lost or changed, a DS without a key, and the true look-ups", async () => {
  const sandbox = await sandboxWith();
  const outside = host(sandbox, SITE, { signed: true });
  outside.dnssec = keyOf("a former host", NAME);
  sandbox.zone.add("spf", "TXT", `v=spf1 ${"a:example.com ".repeat(8)}-all`);
  const file = path.join(tempFolder(), "zone");
  const kept = SITE.filter(([name]) => name !== "_sip._tls" && name !== "edge");
  fs.writeFileSync(
    file,
    [...kept, ["edge", "A", "192.0.2.7"], ["edge", "MX", "10 mail.example.net."]]
      .map(([name, type, value]) => `${name} ${type} ${type === "TXT" ? `"${value}"` : value}`)
      .join("\n"),
  );
  const { code, stdout } = await mijnhost(withoutKey(sandbox), ["zone", "check", file, "--domain", NAME, "--live"]);
  expect(code).toBe(1);
  expect(stdout.match(/.*is served now.*/g)).toEqual([
    expect.stringMatching(/zone: warning: _sip._tls.customer.example SRV .* would be lost/),
    expect.stringMatching(/zone:13: warning: edge.customer.example A 192.0.2.2 .* would be changed/),
  ]);
  expect(stdout.match(/.*does not serve.*/g)).toEqual([
    expect.stringMatching(/zone:14: warning: edge.customer.example MX/),
  ]);
  expect(stdout).toMatch(/error: the DS record .* fits no key .* is down/);
  expect(stdout).toMatch(/zone:3: error: customer.example TXT needs 11 of the 10/);
});

test("the provider and the sandbox make the DS record of RFC 6605's example", () => {
  const pubKey = "GojIhhXUN/u4v54ZQqGSnyhWJwaubCvTmeexv7bR6edbkrSqQpF64cYbcB7wNcP+e+MAnLr+Wi9xMWyQLc8NAA==";
  const [key, digest] = [
    { flags: 257, alg: 13, pubKey },
    "b4c8c1fe2e7477127b27115656ad6256f424625bf5c1e2770ce6d6e37df61d17",
  ];
  expect(dsOf("example.net", key)).toMatchObject({ keytag: 55648, digest });
  const fits = (domain) => standsFor({ keytag: 55648, alg: 13, digestType: 2, digest }, key, domain);
  expect([fits("example.net"), fits("example.org")]).toEqual([true, false]);
});
