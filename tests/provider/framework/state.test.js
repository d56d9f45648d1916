const { created, newRun } = require("../../support/direct");
const { CONTACT, VPS, certificateInputs, record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const INPUTS = {
  Vps: () => VPS,
  Certificate: certificateInputs,
  DnsRecord: () => record("www", "A", "192.0.2.1"),
  DnsZone: () => ({ domain: "example.com", zonefile: "www A 192.0.2.1" }),
  ContactProfile: () => CONTACT,
  Domain: () => ({ domainName: "example.com" }),
  NameserverProfile: () => ({ alias: "outside", nameservers: [{ hostname: "ns.example.net" }] }),
  DnsTemplate: () => ({ alias: "empty", records: [] }),
};

const NO_PROOF = [
  { status: 401, description: "No valid API key set" },
  { status: 401, description: "API key has expired" },
  { status: 401, description: "Remote IP address is not found in the API key whitelist" },
  { status: 403, description: "You have no access to this resource" },
  { status: 404, body: "<html>Not Found</html>" },
  { status: 429 },
  { status: 500, description: "Certificate not found" },
  { status: 200, body: { status: 200, data: {} } },
  "html",
];

describe.each(Object.keys(INPUTS))("a %s", (kind) => {
  test("is not dropped by an answer that proves nothing", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, kind, await INPUTS[kind](sandbox));
    for (const answer of NO_PROOF) {
      sandbox.clearFaults();
      sandbox.inject({ path: /^\/(?!whoami)/, answer, times: Infinity });
      await expect(resource.refresh(newRun(sandbox, { timeout: 0.5 }))).rejects.toThrow();
    }
  });

  test("under another account's key is an error, not an empty state", async () => {
    const sandbox = await sandboxWith();
    const resource = await created(sandbox, kind, await INPUTS[kind](sandbox));
    sandbox.settings.apiKey = sandbox.addAccount("other-key").apiKey;
    await expect(resource.refresh()).rejects.toThrow(/made for customer 70001.*now reaches customer 70002/);
    await expect(resource.destroy()).rejects.toThrow(/made for customer 70001/);
  });
});

test("state from a newer release is a clear error", async () => {
  const profile = await created(await sandboxWith(), "ContactProfile", CONTACT);
  profile.outputs.__mijnhost = JSON.stringify({ ...JSON.parse(profile.outputs.__mijnhost), version: 99 });
  await expect(profile.preview(CONTACT)).rejects.toThrow(/has format 99.*Upgrade pulumi-mijnhost/);
});

test("an API without whoami still works", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ path: "/whoami", times: Infinity, answer: { status: 404, body: "<html>Not Found</html>" } });
  await (await created(sandbox, "ContactProfile", CONTACT)).expectSettled(CONTACT);
});
