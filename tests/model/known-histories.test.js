// Histories that once lost a server, a record or money.
const { IMAGES } = require("../../sandbox/catalogue");
const { VPS, record } = require("../support/inputs");
const { play } = require("./play");
const { BROKEN, RESOURCES } = require("./resources");
const { certificate, dnsRecord, dnsZone, goal, history, server } = require("./written");

const APEX = { name: "@", type: "A", values: ["192.0.2.1"] };
const MAIL = { name: "@", type: "MX", values: ["10 mail.example.net."] };
const ACCEPTED = { status: 200, body: { status: 200, status_description: "Request successful" } };
const isWrite = (method) => method !== "GET";

describe("what is not ours to remove", () => {
  history("a protected server that becomes a get is kept", async ({ up, account, vpsId }) => {
    await up([{ ...server(), protect: true }]);
    await up([{ kind: "Vps", name: "web", get: vpsId() }]);
    expect(account.servers).toMatchObject([{ cancelled: false }]);
  });

  history("a server renamed with adoptId in a failed run is kept once adoptId is gone", async (h) => {
    await h.up([server()]);
    await h.failingUp([server({ adoptId: h.vpsId() }, "renamed"), BROKEN]);
    await h.up([server({}, "renamed")]);
    expect(h.account.servers).toMatchObject([{ cancelled: false }]);
    expect(h.stack.entries).toMatchObject([{ name: "renamed", outputs: { vpsId: h.vpsId() } }]);
  });

  for (const command of ["up", "destroy"]) {
    history(
      `after a failed order, ${command} leaves someone else's server of that hostname untouched`,
      async (h) => {
        const program = [server({ powerState: "stopped" })];
        await h.failingUp(program);
        const theirs = structuredClone(h.account.addServer(VPS.hostname));
        const { ok } = await (command === "up" ? h.attempt(program) : h.destroy());
        expect(ok).toBe(command === "destroy");
        expect(h.account.servers).toEqual([theirs]);
        expect(h.stack.entries.map(({ outputs }) => outputs.vpsId)).not.toContain(h.vpsId());
      },
      { orderFailure: "Out of stock" },
    );
  }

  for (const [declared, domain] of [
    [dnsRecord("@", "TXT", "our-token"), "example.com"],
    [dnsZone([APEX]), "example.org"],
  ]) {
    history(`a ${declared.kind} whose every write failed needs adopt for what others then add`, async (h) => {
      await h.failingUp([declared], { when: isWrite, times: Infinity, answer: { status: 503 } });
      const zone = h.account.zone(domain).add("@", "TXT", "v=spf1 -all").add("@", "MX", "10 theirs.example.net.");
      const before = structuredClone(zone.records);
      const { preview } = await h.attempt([declared]);
      expect(preview.error).toMatch(/adopt: true/);
      expect(preview.error).toContain("v=spf1 -all");
      expect(zone.records).toEqual(before);
    });
  }

  history("a value that someone adds to our set is left, and named, by a destroy after a refresh", async (h) => {
    await h.up([dnsRecord("www", "A", "192.0.2.1")]);
    h.zone.add("www", "A", "198.51.100.7");
    await h.refresh();
    expect(await h.destroy()).toMatchObject({ ok: true, said: expect.stringContaining("198.51.100.7") });
    expect(h.zone.values("www", "A")).toEqual(["198.51.100.7"]);
  });

  history("a shared record needs adopt to take in someone else's value", async ({ up, attempt, zone }) => {
    const shared = (...values) => [dnsRecord("@", "TXT", values, { shared: true })];
    zone.add("@", "TXT", "theirs");
    await up(shared("ours"));
    expect((await attempt(shared("ours", "theirs"))).preview.error).toMatch(/adopt: true/);
    await up(shared("ours"));
    expect(zone.values("@", "TXT")).toEqual(["ours", "theirs"]);
  });

  history("a zone that ignores changes to its records keeps outside edits", async ({ up, orgZone }) => {
    const program = [dnsZone([APEX, MAIL], { ignoreChanges: ["records"] })];
    await up(program);
    orgZone.remove("@", "A").add("@", "A", "198.51.100.7").add("extra", "TXT", "theirs");
    const edited = structuredClone(orgZone.records);
    await up(program, { refresh: true });
    expect(orgZone.records).toEqual(edited);
  });

  history("a PATCH that got a 429 is not sent again on the old read", async ({ attempt, up, zone }) => {
    const program = [dnsRecord("@", "TXT", "ours", { shared: true })];
    const fault = { method: "PATCH", answer: { status: 429 }, onHit: () => zone.add("@", "TXT", "theirs") };
    await attempt(program, { faults: [fault] });
    await up(program);
    expect(zone.values("@", "TXT")).toEqual(["ours", "theirs"]);
  });

  history("a destroy with another account's key is refused when /whoami answers 403", async (h) => {
    await h.up([server()]);
    h.stack.settings.apiKey = h.sandbox.addAccount("other-key").apiKey;
    h.sandbox.inject({ path: /whoami/, times: Infinity, answer: { status: 403 } });
    expect((await h.destroy()).error).toMatch(/account|customer|key/i);
    expect(h.stack.entries).toHaveLength(1);
  });

  history("a second certificate for the same CSR, registered first, gets a package of its own", async (h) => {
    await h.up([certificate()]);
    // With a dependency between them, the new one is created before the engine has shown the old one.
    h.stack.chained = true;
    await h.attempt([certificate({}, "second"), certificate()]);
    const held = h.stack.entries.map(({ outputs }) => outputs.certificateId).filter(Boolean);
    expect(held).toContain(String(h.account.certificates[0].id));
    expect(held).toEqual([...new Set(held)]);
  });
});

describe("recovery", () => {
  history("a revert restores the MX that a failed zone update removed", async (h) => {
    await h.up([dnsZone([APEX, MAIL])]);
    const readsBack = (method) => method === "GET" && h.orgZone.find("@", "MX").length === 0;
    await h.failingUp([dnsZone([APEX])], { when: readsBack, times: Infinity, answer: { status: 503 } });
    await h.up([dnsZone([APEX, MAIL])]);
    expect(h.orgZone.values("@", "MX")).toEqual(MAIL.values);
  });

  history("a record that moved in a failed run can move back, or the error names that cause", async (h) => {
    const at = (name, more) => dnsRecord(name, "A", "192.0.2.1", more);
    await h.up([at("www")]);
    await h.failingUp([at("web"), BROKEN]);
    const { ok, error } = await h.attempt([at("www")]);
    if (!ok) {
      expect(error).toMatch(/(earlier|failed|interrupted|unfinished|previous) (run|update|replacement|move)/i);
      await h.up([at("www", { adopt: true })]);
    }
    expect([h.zone.values("www", "A"), h.zone.values("web", "A")]).toEqual([["192.0.2.1"], []]);
  });

  history("an A record is put back when the CNAME in its place cannot be written", async (h) => {
    await h.up([dnsRecord("www", "A", "192.0.2.1")]);
    const program = [dnsRecord("www", "CNAME", "target.example.net.")];
    const refuseFromNow = () => (h.sandbox.behaviour.refuseValues = /target/);
    await h.failingUp(program, { method: "PATCH", answer: { status: 502 }, onHit: refuseFromNow });
    expect(h.zone.values("www", "A")).toEqual(["192.0.2.1"]);
  });

  history("one message and one remedy cover the 32 records that a kill left outside state", async (h) => {
    const names = Array.from({ length: 32 }, (_, index) => `host${index + 10}`);
    const program = names.map((name) => goal("DnsRecord", name, record(name, "A", "192.0.2.1")));
    const written = () => names.filter((name) => h.zone.find(name, "A").length > 0);
    await h.up(program);
    // State as a kill leaves it when it comes between the last write and the first save.
    h.stack.entries = [];
    const { error } = await h.attempt(program);
    const message = error.split("\n").find((line) => line.includes("MIJNHOST_ADOPT_MATCHING=true"));
    expect(message).toBeDefined();
    h.stack.settings.adoptMatching = true;
    const writes = h.sandbox.writes().length;
    await h.up(program);
    expect(h.stack.entries).toHaveLength(32);
    expect(written()).toEqual(names);
    expect(h.sandbox.writes()).toHaveLength(writes);
  });

  history("a failed delete says how to recover if the resource is put back", async (h) => {
    await h.up([dnsRecord("www", "A", "192.0.2.1")]);
    const readsBack = (method) => method === "GET" && h.zone.find("www", "A").length === 0;
    const { error } = await h.failingUp([], { when: readsBack, times: Infinity, answer: { status: 503 } });
    expect(error).toMatch(/refresh/);
    await h.up([dnsRecord("www", "A", "192.0.2.1")], { refresh: true });
    expect(h.zone.values("www", "A")).toEqual(["192.0.2.1"]);
  });
});

describe("what state claims", () => {
  const adopted = (h, more) => [goal("Vps", "web", { adoptId: h.vpsId(), ...more })];

  history("a product that is added to an adopted server is compared with it", async (h) => {
    h.account.addServer(VPS.hostname);
    await h.up(adopted(h));
    expect((await h.attempt(adopted(h, { product: "VPS M" }))).preview.error).toMatch(/product/);
    await h.up(adopted(h, { product: "VPS S" }));
  });

  for (const [added, dialect] of [
    [{ product: "VPS M" }, "dutch"],
    [{ customizations: { disk: 100 } }, "plain"],
    [{ ddosProtection: "Advanced" }, "plain"],
  ]) {
    const [key] = Object.keys(added);
    history(
      `${key}, added to an adopted server that does not show it, gives a warning`,
      async (h) => {
        h.account.addServer(VPS.hostname);
        await h.up(adopted(h));
        expect((await h.up(adopted(h, added))).preview.said).toContain(key);
      },
      { dialect },
    );
  }

  for (const added of [{ customizations: { disk: 100 } }, { ddosProtection: "Advanced" }]) {
    const [key] = Object.keys(added);
    history(`${key}, added to a server that was ordered without it, does not pass in silence`, async (h) => {
      await h.up([server()]);
      const { preview } = await h.attempt([server(added)]);
      expect(preview.error + preview.said).toContain(key);
    });
  }

  history("a cancellation that answers 200 and has no effect is an error", async (h) => {
    await h.up([server()]);
    h.sandbox.inject({ method: "DELETE", times: Infinity, answer: ACCEPTED });
    expect((await h.destroy()).error).toMatch(/cancel/i);
    expect(h.stack.entries).toHaveLength(1);
  });
});

describe("charges and wipes", () => {
  history("retryOrder offers adoptId when the order is done and its server was renamed", async (h) => {
    h.sandbox.behaviour.orderMs = Infinity;
    await h.failingUp([server()]);
    h.sandbox.finishOrders();
    h.account.servers[0].hostname = "renamed.example.com";
    h.sandbox.behaviour.orderMs = 0;
    expect((await h.attempt([server({ retryOrder: "1" })])).error).toMatch(/adoptId/);
    await h.up([server({ retryOrder: "1", adoptId: h.vpsId(), hostname: "renamed.example.com" })]);
    expect(h.ledger).toHaveLength(1);
  });

  history("the held certificate carries on after a lost repurchase order, a revert and retryOrder", async (h) => {
    await h.up([certificate()]);
    const { certificateId, certificatePem } = h.stack.entry("cert").outputs;
    const repurchase = certificate({ product: "Wildcard SSL", allowRepurchase: certificateId });
    await h.failingUp([repurchase], { path: /order$/, answer: { status: 502 } });
    await h.attempt([certificate()]);
    await h.up([certificate({ retryOrder: "1" })]);
    expect(h.ledger).toHaveLength(1);
    expect(h.stack.entry("cert").outputs).toMatchObject({ certificateId, certificatePem });
  });

  history("after a reinstall got a 502, the count that the error states reinstalls once", async (h) => {
    const reinstalling = (reinstallCount) => [server({ image: "ubuntu-24-04", reinstallCount })];
    await h.up([server()]);
    const { error } = await h.failingUp(reinstalling(1), { path: /reinstall/, answer: { status: 502 } });
    expect(error).toMatch(/set reinstallCount to 2/i);
    expect((await h.up(reinstalling(2))).preview.said).toMatch(/wipes/);
    await h.up(reinstalling(2));
    expect(h.account.servers).toMatchObject([{ reinstalls: 1, imageId: 2 }]);
  });

  history("a new image without consent is refused at preview when the old one has left the catalogue", async (h) => {
    await h.up([server()]);
    const withdrawn = IMAGES.shift();
    try {
      expect((await h.preview([server({ image: "ubuntu-24-04" })])).error).toMatch(/set reinstallCount to 1/i);
    } finally {
      IMAGES.unshift(withdrawn);
    }
  });

  for (const refreshes of [false, true]) {
    history(
      `retryOrder orders a failed transfer again, ${refreshes ? "after" : "without"} a refresh`,
      async (h) => {
        const inputs = { domainName: "taken.example", orderType: "transfer", transferCode: "code" };
        await h.up([goal("Domain", "domain", inputs)]);
        const failed = Object.assign(h.account.domain("taken.example"), { status: "Failed" });
        const makeRoom = () => (h.account.domains = h.account.domains.filter((domain) => domain !== failed));
        if (refreshes) await h.refresh();
        const faults = [{ path: /order$/, onHit: makeRoom }];
        const { preview } = await h.up([goal("Domain", "domain", { ...inputs, retryOrder: "1" })], { faults });
        expect(preview.said).toContain("€4.00");
        expect(h.ledger).toHaveLength(2);
      },
      { transferMs: Infinity },
    );
  }
});

history("a paid order that was reverted does not send allowRepurchase round in a circle", async (h) => {
  await h.up([certificate()]);
  const { outputs } = h.stack.entry("cert");
  const wildcard = certificate({ product: "Wildcard SSL", allowRepurchase: outputs.certificateId });
  h.sandbox.behaviour.orderMs = Infinity;
  await h.failingUp([wildcard]);
  await h.up([certificate()]);
  h.sandbox.behaviour.orderMs = 0;
  h.sandbox.finishOrders();
  const otherCsr = RESOURCES.cert.edits["another CSR"]();
  const { error } = await h.preview([certificate(otherCsr)]);
  await h.up([certificate({ ...otherCsr, allowRepurchase: /allowRepurchase: "(\d+)"/.exec(error)[1] })]);
  expect(h.ledger).toHaveLength(3);
});

test.each(Object.entries(require("./found-histories.json")))("%s breaks no rule", async (_, found) => {
  expect((await play(found)).message).toBeUndefined();
});

history(
  "an order that has vanished, and whose package another resource took, names a way out",
  async (h) => {
    h.sandbox.behaviour.orderMs = Infinity;
    await h.failingUp([certificate()]);
    h.sandbox.behaviour.orderMs = 0;
    h.sandbox.finishOrders();
    const otherCsr = RESOURCES.cert.edits["another CSR"]();
    const taker = certificate({ ...otherCsr, adoptId: String(h.account.certificates[0].id) }, "taker");
    const { error } = await h.failingUp([taker, certificate()]);
    expect(error).toMatch(/no longer shows the order.*another resource has taken.*pulumi state delete/);
    h.stack.stateDelete("cert");
    await h.up([taker, certificate()]);
    expect(h.ledger).toHaveLength(2);
  },
  { dialect: "nested" },
);
