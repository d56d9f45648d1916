// Programs under Pulumi's mocks, as users test them.
const pulumi = require("@pulumi/pulumi");
const { runProgram } = require("../../scripts/lib/program");
const { VPS } = require("../support/inputs");

const valueOf = (output) => new Promise((resolve) => output.apply(resolve));
let registered, called;

beforeEach(async () => {
  [registered, called] = [[], []];
  const newResource = (args) => (
    registered.push(args),
    { id: args.name, state: { ipv4Address: "192.0.2.1", ipv6Address: "2001:db8::1", ...args.inputs } }
  );
  await pulumi.runtime.setMocks({
    newResource,
    call: (args) => (called.push(args), { authCode: "code", records: [] }),
  });
});

test("the main example points its records at its server", async () => {
  pulumi.runtime.setAllConfig({ "project:domain": "example.com", "project:sshKeyId": "1" });
  runProgram(require.resolve("../../examples/site/index.ts"));
  await pulumi.runtime.disconnect();
  expect(registered.find(({ name }) => name === "ipv4")).toMatchObject({
    type: "pulumi-nodejs:dynamic/mijnhost:DnsRecord",
    inputs: { values: ["192.0.2.1"] },
  });
});

test("the plugin accepts the version option for its own version", async () => {
  const { Vps } = require("pulumi-mijnhost/plugin");
  await valueOf(new Vps("web", VPS, { version: require("../../package.json").version }).urn);
  expect(registered).toMatchObject([{ name: "web" }]);
});

describe.each([
  ["pulumi-mijnhost", "pulumi-nodejs:dynamic/mijnhost:Vps", "pulumi-mijnhost/plugin"],
  ["pulumi-mijnhost/plugin", "mijnhost:index:Vps", "pulumi-mijnhost"],
])("%s", (entry, type, otherEntry) => {
  const mijnhost = require(entry);

  test("has the same names as the other entry", () =>
    expect(Object.keys(mijnhost).sort()).toEqual(Object.keys(require(otherEntry)).sort()));

  test("wraps a plain password, gives outputs, and leaves the arguments alone", async () => {
    const args = Object.freeze({ ...VPS, rootPassword: "plain" });
    const server = new mijnhost.Vps("web", args);
    expect(await valueOf(server.ipv4Address)).toBe("192.0.2.1");
    expect(await pulumi.isSecret(server.rootPassword)).toBe(true);
    expect(registered).toMatchObject([{ type }]);
  });

  test("sends data sources to the mock, by their plugin token", async () => {
    expect(await mijnhost.getDnsRecords({ domain: "example.com" })).toMatchObject({ records: [] });
    const { authCode } = mijnhost.getDomainAuthCodeOutput({ domain: pulumi.output("example.com") });
    expect([await valueOf(authCode), await pulumi.isSecret(authCode)]).toEqual(["code", true]);
    expect(called).toMatchObject(
      ["getDnsRecords", "getDomainAuthCode"].map((name) => ({
        token: `mijnhost:index:${name}`,
        inputs: { domain: "example.com" },
      })),
    );
  });

  test("refuses a provider that would act on the default account", async () => {
    const provider = new (require(otherEntry).Provider)("other", { apiKey: "key" });
    await valueOf(provider.urn);
    expect(() => new mijnhost.Vps("web", VPS, { provider })).toThrow(`Import Provider from "${entry}"`);
    expect(() => new mijnhost.Provider("keyless", { apiKey: undefined })).toThrow(/apiKey of this Provider is empty/);
    expect(() => new mijnhost.Provider("misspelt", { apikey: "key" })).toThrow(/no argument "apikey"/);
  });
});
