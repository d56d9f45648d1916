// The operations that no resource uses.
const { createPrivateKey } = require("node:crypto");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { sandboxWith } = require("../../support/sandbox");

let sandbox, account, client;
beforeEach(async () => {
  sandbox = await sandboxWith({ taskMs: 0 });
  account = sandbox.account;
  client = new MijnHostClient(sandbox.settings);
});

test("power, rescue mode, passwords and backups", async () => {
  const server = account.addServer("web.example.com");
  const id = String(server.id);
  await client.vps.powerOff(id);
  expect(server.running).toBe(false);
  await client.vps.restart(id);
  await client.vps.setRescueMode(id, true);
  expect(await client.vps.resetPassword(id)).toEqual({ password: server.rootPassword });
  expect(server).toMatchObject({ running: true, rescue: true });
  await client.vps.createBackup(id);
  const [{ key }] = await client.vps.backups(id);
  await client.vps.restoreBackup(id, key, "incremental");
  expect(sandbox.requests.at(-1)).toMatchObject({ status: 200, body: { key: server.backups[0], type: "incremental" } });
});

test("the API's CSR generator, and a request that sets up its own record", async () => {
  const subject = {
    commonName: "example.com",
    organization: "Example",
    email: "a@example.com",
    country: "NL",
    state: "NH",
    locality: "Amsterdam",
  };
  const { csr, privateKey } = await client.certificates.generateCsr(subject);
  expect(createPrivateKey(privateKey).asymmetricKeyDetails.modulusLength).toBe(2048);
  const id = String(account.addCertificate().id);
  await client.certificates.request(id, {
    csr,
    profileId: String(account.addContact("office").id),
    validationMethod: "dns",
    approverEmail: subject.email,
    autoSetupDns: true,
  });
  expect(await client.certificates.get(id)).toMatchObject({ certificateStatus: "ACT", hostNames: ["example.com"] });
  await expect(client.certificates.generateCsr({ ...subject, locality: "" })).rejects.toThrow(
    /Missing or invalid subject field/,
  );
});

test("a zone file survives export and import", async () => {
  sandbox.zone.add("@", "TXT", `"a" ${"b".repeat(300)}`).add("www", "A", "192.0.2.1");
  const { records } = sandbox.zone;
  const text = await client.dns.zoneFile("example.com");
  sandbox.zone.records = [];
  await client.dns.importZoneFile("example.com", text);
  expect(sandbox.zone.records).toEqual(records);
});

test("a held-up order is retried", async () => {
  sandbox.behaviour.orderMs = Infinity;
  const id = await client.domains.order({ domain: "taken.example", type: "transfer", transferCode: "wrong" });
  account.orders[0].error = "Invalid transfer code";
  expect(await client.orders.get(id)).toMatchObject({
    state: "open",
    errors: ["Invalid transfer code"],
    kinds: ["domain"],
    names: ["taken.example"],
  });
  await client.orders.retry(id, {
    cartId: String((await client.orders.getRaw(id)).items[0].cart_id),
    domain: { transferCode: "right" },
  });
  expect(sandbox.requests.at(-1).body.domain).toEqual({ transfer_code: "right" });
  expect((await client.orders.get(id)).errors).toEqual([]);
});

test("a profile update keeps what it does not name, and sends nothing if it cannot", async () => {
  const before = { ...account.profile };
  await client.account.updateProfile({ houseNumber: "2", companyVatNumber: "NL1" });
  expect(account.profile).toEqual({ ...before, house_number: "2", company_vat_number: "NL1" });
  sandbox.inject({ method: "GET", answer: { status: 200, body: { status: 200, data: { voornaam: "x" } } } });
  await expect(client.account.updateProfile({ city: "Delft" })).rejects.toThrow(
    /"firstname", which an update would clear/,
  );
  expect(sandbox.writes()).toHaveLength(1);
});

test("payment methods, invoices and affiliate reads", async () => {
  await client.account.setDefaultPaymentMethod("2");
  expect((await client.account.paymentMethods()).map(({ isDefault }) => isDefault)).toEqual([false, true]);
  await client.account.setDefaultPaymentMethod("bank_transfer");
  expect(account.defaultPaymentMethod).toBe("bank_transfer");
  expect(Buffer.from(await client.account.invoicePdf("20260001")).toString()).toMatch(/^%PDF-/);
  await expect(client.account.invoicePdf("1")).rejects.toThrow(/Invoice not found/);
  expect(await client.affiliate.commission("1")).toMatchObject({ commissionAmount: 25, paymentId: "1" });
  await expect(client.affiliate.commission("2")).rejects.toMatchObject({ kind: "not-found" });
  expect(await client.affiliate.commissions()).toHaveLength(1);
  expect(await client.affiliate.payments()).toMatchObject([{ id: "1", amount: 25 }]);
  expect(await client.affiliate.payment("1")).toMatchObject({ invoice_nr: "A-1" });
});

test("sub-users and tickets", async () => {
  await client.account.createUser({ email: "new@example.com", firstname: "New", lastname: "User", password: "secret" });
  const [{ id }] = await client.account.users("new@");
  await client.account.updateUser(id, { permissions: { "account-invoices": true } });
  expect(account.users[1]).toMatchObject({ firstname: "New", permissions: { "account-invoices": true } });
  const refused = (permissions) => expect(client.account.updateUser(id, { permissions })).rejects;
  await refused({ domians: true }).toThrow(/no permission "domians". Choose from: domains,/);
  await refused({ domains: "yes" }).toThrow(/true and false/);
  expect(account.users[1].permissions).toEqual({ "account-invoices": true });
  account.users[1].permissions = { newer: true };
  await client.account.updateUser(id, { permissions: { newer: true, vps: true } });
  expect(account.users[1].permissions).toEqual({ newer: true, vps: true });
  const { ticketNumber } = await client.account.createTicket({
    subject: "Help",
    message: "One",
    department: "support",
  });
  await client.account.replyToTicket(ticketNumber, "Two");
  expect(await client.account.tickets("help")).toMatchObject([{ ticketNumber }]);
  expect(await client.account.ticket(ticketNumber)).toMatchObject({ messages: ["One", "Two"] });
});

test("one nameserver profile, as the API gives it", async () => {
  await client.nameservers.create({ alias: "a b", nameservers: [{ hostname: "ns.example.net" }] });
  expect(await client.nameservers.getRaw("a b")).toMatchObject({ alias: "a b" });
});
