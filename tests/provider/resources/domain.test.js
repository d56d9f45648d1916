const { created, managed } = require("../../support/direct");
const { DOMAIN } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const HELD = { domainName: "example.com" };
const TRANSFER = { domainName: "taken.example", orderType: "transfer", transferCode: "s3cret", locked: true };
const NAMESERVERS = {
  alias: "outside",
  nameservers: [{ hostname: "NS1.example.net.", ipv4: "192.0.2.53" }, { hostname: "ns2.example.net" }],
};
const KEY = Buffer.alloc(64, 1).toString("base64");
const roomy = (options) => sandboxWith({ availabilityPerSecond: Infinity, ...options });

test("a registration shows its price, and starts with the template and contacts", async () => {
  const sandbox = await roomy();
  const owner = String(sandbox.account.addContact("office").id);
  const template = await created(sandbox, "DnsTemplate", {
    alias: "mail",
    records: [{ name: "@", type: "MX", values: ["10 mail.example.net."] }],
  });
  const inputs = {
    ...DOMAIN,
    domainName: " Shop.Example. ",
    contacts: { owner, billing: owner },
    dnsTemplateId: template.outputs.templateId,
  };
  const domain = await created(sandbox, "Domain", inputs);
  expect(domain.said).toContain("Registers shop.example for an estimated €5.00");
  expect(sandbox.ledger).toMatchObject([{ euros: 5 }]);
  expect(sandbox.account.zone("shop.example").values("@", "MX")).toEqual(["10 mail.example.net."]);
  await domain.expectSettled(inputs);
});

test.each([
  [{ maxPrice: 4 }, /costs €5.00, above the maxPrice/],
  [{ domainName: "taken.example" }, /not available/],
  [{ domainName: "www.shop.example" }, /does not offer the extension/],
  [{ domainName: "premium.example" }, /set acceptPremiumPrice: 450/],
  [{ domainName: "premium.example", acceptPremiumPrice: 450, maxPrice: 100 }, /costs €450.00/],
  [{ orderType: "transfer" }, /not registered/],
  [HELD, /already in this account.*omit orderType/],
  [{ orderType: undefined }, /not in this account/],
  [{ tags: ["a b"] }, /tags\[0\]/],
  [{ forwarder: { url: "example.org" } }, /must be a URL/],
])("%j is refused at preview", async (change, message) => {
  await expect(managed(await roomy(), "Domain").preview({ ...DOMAIN, ...change })).rejects.toThrow(message);
});

test("an accepted premium price is the one charged", async () => {
  const sandbox = await roomy();
  await created(sandbox, "Domain", { ...DOMAIN, domainName: "premium.example", acceptPremiumPrice: 450 });
  expect(sandbox.ledger).toMatchObject([{ euros: 450 }]);
});

test("a transfer gets its settings once it has completed", async () => {
  const sandbox = await roomy({ transferMs: Infinity });
  const domain = await created(sandbox, "Domain", TRANSFER);
  await domain.expectSettled(TRANSFER);
  expect(domain.outputs.status).toBe("pending_transfer");
  sandbox.finishOrders();
  await domain.refresh();
  await domain.up(TRANSFER);
  expect(sandbox.account.domain("taken.example").locked).toBe(true);
});

test("waitForTransfer waits", async () => {
  expect((await created(await roomy(), "Domain", { ...TRANSFER, waitForTransfer: true })).outputs).toMatchObject({
    status: "active",
    locked: true,
  });
});

test.each(["plain", "dutch"])("every setting is set and unset on %s, with lists in any order", async (dialect) => {
  const sandbox = await roomy({ dialect, reverseLists: true });
  await (await created(sandbox, "NameserverProfile", NAMESERVERS)).expectSettled(NAMESERVERS);
  const held = sandbox.account.domain("example.com");
  const set = {
    ...HELD,
    nameserverProfile: "outside",
    locked: true,
    tags: ["B", "a"],
    autoRenew: false,
    forwarder: { url: "https://example.org" },
  };
  held.nameservers = ["ns1.example.net", "ns2.example.net"];
  sandbox.addOutsideZone("example.com", held.nameservers, [{ flags: 257, alg: 13, pubKey: KEY }]);
  set.dnssec = { enabled: true, flags: 257, alg: 13, pubKey: `${KEY.slice(0, 40)} ${KEY.slice(40)}\n` };
  const domain = await created(sandbox, "Domain", set);
  expect(held).toMatchObject({
    nameservers: ["ns1.example.net", "ns2.example.net"],
    locked: true,
    status: "Cancelled",
    dnssec: { pubKey: KEY },
    forwarder: { type: 301 },
  });
  expect(domain.outputs).toMatchObject({ renewalDate: held.renewalDate, dnssecDs: [{ alg: 13 }] });
  await domain.expectSettled(set);
  const unset = {
    ...HELD,
    locked: false,
    tags: [],
    autoRenew: true,
    dnssec: { enabled: false },
    forwarder: { enabled: false },
  };
  await domain.up(unset);
  expect(held).toMatchObject({
    locked: false,
    status: "active",
    dnssec: undefined,
    forwarder: undefined,
    tags: [],
  });
  await domain.expectSettled(unset);
});

test("an update that answers 200 and changes nothing is an error", async () => {
  const domain = await created(await roomy({ ignoreDomainUpdates: true }), "Domain", HELD);
  await expect(domain.up({ ...HELD, tags: ["a"] })).rejects.toThrow(
    /change to the tags of example.com, but does not show it/,
  );
  expect(await domain.preview({ ...HELD, tags: ["a"] })).toBe("update");
});

test("a lock that the registry lacks is refused at preview", async () => {
  await expect(
    managed(await roomy({ domains: ["example.nl"] }), "Domain").preview({ domainName: "example.nl", locked: true }),
  ).rejects.toThrow(/cannot be locked/);
});

test.each([
  [false, "active", /stays registered, and is billed again/],
  [true, "Cancelled", /is cancelled/],
])("with cancelOnDelete %s, a destroy leaves it %s", async (cancelOnDelete, status, message) => {
  const sandbox = await roomy();
  const domain = await created(sandbox, "Domain", { ...HELD, cancelOnDelete });
  await domain.destroy();
  expect(sandbox.account.domain("example.com").status).toBe(status);
  expect(domain.said).toMatch(message);
});
