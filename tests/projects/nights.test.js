// The nights around one renewal, with the documented workflow's own commands under the real CLI.
const { createPrivateKey, X509Certificate } = require("node:crypto");
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");
const { runNight } = require("../support/workflow");

const program = (contactProfileId) => `
  const mijnhost = require("pulumi-mijnhost/plugin");
  const certificate = (name, more) => {
    const { csrPem, privateKeyPem } = new mijnhost.Csr(name, { commonName: name + ".example.com" });
    const inputs = { product: "Domain SSL", contactProfileId: "${contactProfileId}", validationZone: "example.com" };
    return new mijnhost.Certificate(name, { ...inputs, csrPem, privateKeyPem, renewBeforeDays: 30, ...more });
  };
  certificate("manual");
  const { privateKeyPem: accountKeyPem } = new mijnhost.AcmeAccount("acme", { acceptTerms: true });
  new mijnhost.AcmeCertificate("free", { accountKeyPem, dnsNames: ["free.example.com"] });
  const bought = certificate("bought", { renewByPurchase: true });
  new mijnhost.DnsRecord("note", { domain: "example.com", name: "expires", type: "TXT", values: [bought.expirationDate] });
  new mijnhost.DnsRecord("www", { domain: "example.com", name: "www", type: "A", values: ["192.0.2.1"] });
  module.exports = { pem: bought.certificatePem, key: bought.matchingPrivateKeyPem };
`;

test("the nightly job renews past drift and past another certificate's failure", async () => {
  const sandbox = await sandboxWith();
  const { account, zone, ledger } = sandbox;
  const project = await projectFor(sandbox, { files: javascript(program(account.addContact("office").id)) });
  project.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve("../support/days-later"))}`;
  const night = (day) => {
    project.env.TEST_DAYS_LATER = String(day);
    sandbox.behaviour.certificateAgeDays = -day;
    return runNight(async (args) => {
      const { code, text } = await project.attempt(...args.map((arg) => (arg === "production" ? project.stack : arg)));
      return { ok: code === 0, text };
    });
  };
  const passed = ({ results }) => results.map(({ ok }) => ok);
  await project.pulumi("up", "--yes", "--skip-preview");
  expect(project.stateText).not.toContain("PRIVATE KEY");

  // The window is open, and the renewal is no drift. The API refuses the order tonight.
  sandbox.inject({
    path: "/certificates/order",
    answer: { status: 400, description: "Ordering on credit not allowed" },
    times: 2,
  });
  const refused = await night(170);
  expect(sandbox.acme.certificates).toHaveLength(2);
  expect(passed(refused)).toEqual([true, false, false]);
  expect(refused.results[0].text).toMatch(/Its renewal is due/);
  expect(refused.results[0].text).toMatch(/reissue it in the control panel.*renewByPurchase/);

  zone.remove("www", "A").add("www", "A", "198.51.100.7");
  const urgent = await night(194);
  expect(passed(urgent)).toEqual([false, false, false]);
  expect(urgent.results[0].text).toMatch(/www.*update/);
  expect(urgent.results[1].text).toMatch(/error.*Its package is paid until/);
  expect(ledger).toHaveLength(3);
  expect(zone.values("expires", "TXT")).toEqual([account.certificates[2].issued.to]);
  expect(zone.values("www", "A")).toEqual(["198.51.100.7"]);

  zone.remove("www", "A").add("www", "A", "192.0.2.1");
  const manual = account.certificates.find(({ request }) => request.hostNames[0] === "manual.example.com");
  account.reissueCertificate(manual.id);
  expect(passed(await night(195))).toEqual([true, true]);
  expect([ledger.length, manual.issued === undefined]).toEqual([3, false]);
  const { pem, key } = await project.outputs();
  expect(pem.trim()).toBe(account.certificates[2].issued.certificate.trim());
  expect(new X509Certificate(pem).checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(project.stateText).not.toContain("PRIVATE KEY");
});
