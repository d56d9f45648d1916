// Histories in which the account changes under a run, or between the start of a change and its end.
const { CONTACT, DOMAIN } = require("../support/inputs");
const { BROKEN, RESOURCES } = require("./resources");
const { reviewed } = require("./rules/review");
const { certificate, goal, history, server } = require("./written");

const validationRows = (zone) => zone.records.filter(({ name }) => name.startsWith("_"));

history("a write that meets a lock is sent again once that has passed", async ({ up, sandbox, account }) => {
  await up([server()]);
  sandbox.onRequest = ({ method }) => {
    if (method === "GET") return;
    account.servers[0].lockedUntil = Date.now() + 2000;
    sandbox.onRequest = undefined;
  };
  await up([server({ hostname: "new.example.com" })]);
  expect(sandbox.writes().slice(1)).toMatchObject([{ status: 400 }, { status: 200 }]);
  expect(account.servers).toMatchObject([{ hostname: "new.example.com" }]);
});

for (const ordered of [server(), certificate(), goal("Domain", "shop", DOMAIN)])
  history(`a ${ordered.kind} is not ordered once slow reads have used up the timeout`, async (h) => {
    h.sandbox.behaviour.latencyMs = 5000;
    h.stack.timeoutSeconds = 2;
    expect((await h.failingUp([ordered])).error).toMatch(/Nothing was ordered: the timeout passed first/);
    expect([h.ledger, h.stack.entries]).toEqual([[], []]);
  });

history("a held-up order that delivers just as retryOrder writes it off is not bought again", async (h) => {
  h.sandbox.behaviour.orderMs = Infinity;
  await h.failingUp([certificate()]);
  const [order] = h.account.orders;
  order.error = "Payment is being checked";
  const deliver = () => {
    order.error = undefined;
    h.sandbox.finishOrders();
  };
  // The run reads the open orders for its diff, and again for its update. By then it has found no package for this one.
  const { error } = await h.failingUp([certificate({ retryOrder: "again" })], {
    path: "/orders/",
    skip: 1,
    onHit: deliver,
  });
  expect(h.ledger).toHaveLength(1);
  expect(error).toContain(`The package ${h.account.certificates[0].id} of this product is paid for and unused`);
});

history("a server that was cancelled and then revived is cancelled again only after a review shows that", async (h) => {
  await h.up([server()]);
  const [machine] = h.account.servers;
  machine.cancelled = true;
  await h.refresh();
  machine.cancelled = false;
  const refused = await h.failingUp([]);
  expect(reviewed(refused.preview).losses).toEqual([]);
  expect([refused.error, machine.cancelled]).toEqual([expect.stringMatching(/Run `pulumi refresh`/), false]);
  await h.refresh();
  const { preview } = await h.up([]);
  expect(reviewed(preview).losses).toMatchObject([{ text: expect.stringMatching(/^Cancels the server/) }]);
  expect(machine.cancelled).toBe(true);
});

history("a profile's create whose answer is lost is not sent again while the profile is slow to show", async (h) => {
  const showLater = () => void setTimeout(() => h.account.addContact("late"), 10_000);
  const faults = [{ method: "POST", answer: "reset", onHit: showLater }];
  await h.up([goal("ContactProfile", "owner", { ...CONTACT, alias: "late" })], { faults });
  expect(h.sandbox.writes().filter(({ method }) => method === "POST")).toHaveLength(1);
  expect(h.account.contacts.slice(1)).toMatchObject([{ id: Number(h.stack.entry("owner").outputs.profileId) }]);
});

describe("while an order is open, an adoptId that names something else", () => {
  async function refusedAndReverted(h, declare, other) {
    h.sandbox.behaviour.orderMs = Infinity;
    h.stack.settings.ignoreOrders = String(other.id);
    await h.failingUp([declare()]);
    const { error } = await h.attempt([declare({ adoptId: String(other.id) })]);
    expect(error).toMatch(/Nothing was adopted: the order \d+ .* is still open.*Remove adoptId/);
    h.sandbox.behaviour.orderMs = 0;
    h.sandbox.finishOrders();
    await h.up([declare()]);
    expect(h.ledger).toHaveLength(1);
  }

  history("is refused for a server", async (h) => {
    await refusedAndReverted(h, server, h.account.addServer("other.example.com"));
    expect(h.stack.entry("web").outputs.vpsId).toBe(String(h.account.servers[1].id));
  });

  history("is refused for a certificate", (h) => refusedAndReverted(h, certificate, h.account.addCertificate()));
});

history("a certificate whose zone has moved away is destroyed, with a warning", async (h) => {
  await h.up([certificate()]);
  h.account.domain("example.com").nameservers = ["ns.example.org"];
  expect(await h.destroy()).toMatchObject({ error: "", said: expect.stringMatching(/only forgotten, as example.com/) });
  expect(h.stack.entries).toEqual([]);
});

history("a repurchase without validationZone removes the spent record, as announced", async (h) => {
  await h.up([certificate()]);
  expect(validationRows(h.zone)).toHaveLength(1);
  const consenting = RESOURCES.cert.edits["another CSR, with consent"]({}, h.stack.entry("cert").outputs);
  const { preview } = await h.up([certificate({ ...consenting, validationZone: undefined, waitForIssuance: false })]);
  expect(preview.said).toContain("Removes the spent validation record");
  expect(validationRows(h.zone)).toEqual([]);
});

history(
  "a half-finished replacement of a profile that is reverted names its cause, and a remedy that works",
  async (h) => {
    const profile = (more) => goal("ContactProfile", "owner", { ...CONTACT, alias: "first", ...more });
    await h.up([profile()]);
    const { profileId } = h.stack.entry("owner").outputs;
    await h.failingUp([profile({ alias: "second", lastName: "Other" }), BROKEN]);
    const { error } = await h.attempt([profile()]);
    expect(error).toMatch(/If it is this stack's, as after.*a failed run.*set adopt: true/);
    await h.up([profile({ adopt: true })]);
    expect(h.account.contacts.slice(1)).toMatchObject([{ id: Number(profileId), alias: "first" }]);
  },
);
