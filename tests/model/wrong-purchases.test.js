// With no option set, nothing wrong is bought, and no other stack's server is taken.
const { VPS, acmeAccountKey } = require("../support/inputs");
const { reviewed } = require("./rules/review");
const { certificate, goal, history, server } = require("./written");

const domain = (domainName, more) => goal("Domain", "domain", { domainName, orderType: "register", ...more });

describe("adoptId", () => {
  history("takes no server of another hostname, and the remedy works", async ({ attempt, up, account, sandbox }) => {
    const adoptId = String(account.addServer("web.example.com").id);
    const staging = server({ adoptId, hostname: "staging.example.com" });
    expect((await attempt([staging])).preview.error).toMatch(/is web\.example\.com, not staging.*in a later run/);
    expect(sandbox.writes()).toEqual([]);
    expect((await up([server({ adoptId })])).said).toContain("adoptId can go");
    await up([staging]);
    expect(account.servers).toMatchObject([{ hostname: "staging.example.com" }]);
  });

  describe.each([
    ["server", server(), ({ vpsId }) => ({ adoptId: vpsId })],
    ["certificate", undefined, ({ certificateId }) => ({ adoptId: certificateId })],
    ["domain", domain("shop.example"), () => ({ orderType: undefined })],
  ])("of a %s", (_, given, adopting) =>
    history("is a warning in a review, unless this stack gives the object up", async ({ up, preview, stack }) => {
      const resource = given ?? certificate();
      await up([resource]);
      const inputs = { ...resource.inputs, ...adopting(stack.entry(resource.name).outputs) };
      const renamed = [{ ...resource, name: "renamed", inputs }];
      const doubts = async () => reviewed(await preview(renamed)).warnings.filter(({ text }) => /gives up/.test(text));
      expect(await doubts()).toEqual([]);
      stack.entries = [];
      expect(await doubts()).toHaveLength(1);
    }),
  );
});

describe("a reinstall with another image whose answer is lost, where the API hides the image", () => {
  const HIDDEN = { dialect: "dutch" };
  const ubuntu = (reinstallCount) => server({ image: "ubuntu-24-04", reinstallCount });
  const lost = (afterEffect) => ({ method: "POST", path: /reinstall/, answer: "reset", afterEffect });

  describe.each([
    ["omitting the image", server({ image: undefined }), 1],
    ["another reinstall", server({ reinstallCount: 2 }), 2],
  ])("fails a revert", (remedy, mended, reinstalls) =>
    history(
      `until ${remedy}`,
      async ({ up, failingUp, attempt, account }) => {
        await up([server()]);
        await failingUp([ubuntu(1)], lost(true));
        expect((await attempt([server()])).error).toMatch(/image .* is not known.*omit image.*reinstallCount to 2/);
        await up([mended]);
        expect(account.servers[0].reinstalls).toBe(reinstalls);
      },
      HIDDEN,
    ),
  );

  history(
    "fails a revert to the first of two such reinstalls",
    async ({ up, failingUp, attempt }) => {
      await up([server()]);
      for (const count of [1, 2]) await failingUp([ubuntu(count)], lost(false));
      expect((await attempt([ubuntu(1)])).error).toMatch(/is not known/);
    },
    HIDDEN,
  );
});

describe("a name with a typographic hyphen", () => {
  const [PASTED, PUNYCODE] = ["my\u2011shop.example", "xn--myshop-cg0c.example"];

  describe.each([
    ["Domain", { domainName: PASTED, orderType: "register" }],
    ["Domain", { domainName: "example.com", forwarder: { url: `https://${PASTED}/` } }],
    ["Vps", { ...VPS, hostname: `web.${PASTED}` }],
    ["Vps", { ...VPS, reverseDns: PASTED }],
    ["DnsZone", { domain: PASTED, records: [] }],
    ["Csr", { commonName: "example.com", dnsNames: [`*.${PASTED}`] }],
    ["AcmeCertificate", { accountKeyPem: acmeAccountKey(), dnsNames: ["example.com", PASTED] }],
    ["NameserverProfile", { alias: "outside", nameservers: [{ hostname: `ns.${PASTED}` }] }],
  ])("in a %s", (kind, inputs) =>
    history("is refused", async ({ attempt, sandbox }) => {
      expect((await attempt([goal(kind, "it", inputs)])).error).toMatch(/typographic hyphen.*xn--myshop-cg0c/);
      expect(sandbox.writes()).toEqual([]);
    }),
  );

  history("stays what it was deployed as, until its resource changes", async ({ up, attempt, ledger }) => {
    await up([domain(PUNYCODE)]);
    expect((await up([domain(PASTED)], { refresh: true })).steps).toEqual([]);
    expect((await attempt([domain(PASTED, { tags: ["wrong"] })])).error).toContain(PUNYCODE);
    await up([domain(PUNYCODE, { tags: ["wrong"] })]);
    expect(ledger).toHaveLength(1);
  });

  test("is refused as a mail host", () => {
    const { mailRecords } = require("pulumi-mijnhost");
    expect(() => mailRecords({ service: "microsoft365", mxHost: `mx.${PASTED}` })).toThrow(/typographic hyphen/);
  });
});

describe("locked, where the registry has no lock", () => {
  history("is refused before a .nl is ordered", async ({ attempt, ledger }) => {
    expect((await attempt([domain("shop.nl", { locked: true })])).preview.error).toMatch(/no lock\. Omit locked/);
    expect(ledger).toEqual([]);
  });

  history("is refused where another domain of the extension shows that", async ({ attempt, account, ledger }) => {
    account.addDomain("first.example").lockable = false;
    expect((await attempt([domain("shop.example", { locked: true })])).preview.error).toMatch(/no lock/);
    expect(ledger).toEqual([]);
  });

  history("only warns once the domain is paid for, and settles", async ({ up, preview, account, stack }) => {
    const add = account.addDomain.bind(account);
    account.addDomain = (...args) => Object.assign(add(...args), { lockable: false });
    const program = [domain("shop.example", { locked: true, tags: ["shop"] })];
    expect((await up(program)).said).toContain("It stays unlocked");
    expect(account.domain("shop.example").tags).toEqual(["shop"]);
    expect(stack.entry("domain").outputs.locked).toBe(false);
    expect((await preview(program)).steps).toEqual([]);
    expect((await preview(program, { refresh: true })).steps).toEqual([]);
  });
});

history("a misspelt nameserver profile fails the preview", async ({ attempt }) => {
  const program = [server(), domain("shop.example", { nameserverProfile: "outsied" })];
  expect((await attempt(program)).preview.error).toMatch(/no nameserver profile "outsied"/);
});

describe.each([
  ["DnsZone", (zonefile) => ({ domain: "example.org", zonefile })],
  ["DnsTemplate", (zonefile) => ({ alias: "mail", zonefile: `$ORIGIN example.org.\n${zonefile}` })],
])("in the zone text of a %s, a target without its final dot", (kind, inputsFor) => {
  const declaring = (zonefile) => [goal(kind, "it", inputsFor(zonefile))];

  history("is refused with both spellings, each of which is accepted", async ({ preview }) => {
    const { error } = await preview(declaring("@ MX 1 MX1.EXAMPLE.NET"));
    const spellings = /ambiguous.*"(.*)" or "(.*)"/.exec(error).slice(1);
    expect(spellings).toEqual(["mx1.example.net.", "mx1.example.net.example.org."]);
    for (const target of spellings) expect((await preview(declaring(`@ MX 1 ${target}`))).error).toBe("");
  });

  history("is relative where the zone has that name, or it is no full name", async ({ preview }) => {
    for (const text of [
      "@ MX 1 mx.eu\nmx.eu A 192.0.2.1",
      "@ MX 1 mx.eu\neu NS ns.example.net.",
      "k CNAME s1._domainkey",
    ])
      expect((await preview(declaring(text))).error).toBe("");
  });
});

history("the refusal of a pasted hyphen does not go on to offer the other name for sale", async ({ preview }) => {
  const { error } = await preview([goal("DnsZone", "zone", { domain: "my\u2011shop.nl", records: [] })]);
  expect(error).toMatch(/typographic hyphen/);
  expect(error).not.toMatch(/not in this account/);
});
