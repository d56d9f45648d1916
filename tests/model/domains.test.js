// Domains that move, lapse or are shown only in part.
const { UNKNOWN } = require("../../provider/framework/format/wire");
const { keyOf, ownKeyOf } = require("../../sandbox/dns/keys");
const { CONTACT, record } = require("../support/inputs");
const { goal, history } = require("./written");

const HOUR = 3_600_000;
const HOSTS = ["ns1.outside.example", "ns2.outside.example"];
const THEIR_KEY = keyOf(HOSTS.join(), "example.com");
const [OFF, ON] = [{ enabled: false }, { enabled: true }];

const domain = (more) => goal("Domain", "domain", { domainName: "example.com", ...more });
const profile = (hosts = HOSTS, more) =>
  goal("NameserverProfile", "profile", {
    alias: "outside",
    nameservers: hosts.map((hostname) => ({ hostname })),
    ...more,
  });
const home = (more) => domain({ nameserverProfile: "default-mijnhost", ...more });
const away = (more) => domain({ nameserverProfile: "outside", ...more });
const transfer = (more) =>
  domain({ domainName: "customer.example", orderType: "transfer", transferCode: "code", ...more });
const tokenIn = ({ error }) => /confirmChange: "(change-\w+)"/.exec(error)[1];
const losses = ({ said }) => said.split("\n").filter((line) => line.startsWith("[loss]"));

/** Puts example.com on outside nameservers, which sign it. */
function hostElsewhere({ sandbox, account }, dnssec) {
  const zone = sandbox.addOutsideZone("example.com").add("@", "A", "192.0.2.1").add("@", "MX", "10 mail.example.net.");
  sandbox.world.outsideZones.at(-1).keys.push(THEIR_KEY);
  Object.assign(account.domain("example.com"), { nameservers: HOSTS, dnssec });
  return zone;
}

/** Runs a program that is refused, with the token of its refusal. */
const overriding = async (h, programWith) => h.up(programWith(tokenIn(await h.preview(programWith()))));

async function expectSettled(h, program) {
  const writes = h.sandbox.writes().length;
  expect(await h.preview(program, { refresh: true })).toMatchObject({ steps: [], error: "" });
  expect(h.sandbox.writes()).toHaveLength(writes);
}

describe("the order of DNSSEC", () => {
  history("each refusal and each step gives the time of the next, which pollInterval does not shorten", async (h) => {
    h.stack.settings.pollInterval = 0.01;
    await h.up([profile(), home({ dnssec: ON })]);
    for (const dnssec of [ON, OFF, undefined])
      expect((await h.preview([profile(), away({ dnssec })])).error).toMatch(
        /key stands.*enabled: false.*from 2027-01-01 02:0/,
      );
    expect((await h.up([profile(), home({ dnssec: OFF })])).said).toMatch(/can be changed from 2027-01-01 01:0/);
    expect((await h.preview([profile(), away({ dnssec: OFF })])).error).toMatch(
      /still hold the old DS.*from 2027-01-01 01:0/,
    );
    h.stack.pause(HOUR);
    const signed = [profile(), away({ dnssec: { ...ON, ...THEIR_KEY } })];
    expect((await h.preview(signed)).error).toMatch(/enabled: false.*turned on from 2027-01-01 03:/);
    expect((await h.up([profile(), away({ dnssec: OFF })])).said).toMatch(
      /until 2027-01-01 02:.*DNSSEC can be turned on/,
    );
    expect((await h.preview(signed)).error).toMatch(/turned on from 2027-01-01 02:/);
    h.stack.pause(HOUR);
    expect((await h.preview(signed)).error).toMatch(/register the key \d+, which the nameservers do not serve/);
    hostElsewhere(h);
    expect(losses(await h.up(signed))).toEqual([]);
    await expectSettled(h, signed);
  });

  history("where DNS is blocked, the waits are 24 and 48 hours", async (h) => {
    h.sandbox.dnsIsBlocked = true;
    await h.up([profile(), home({ dnssec: ON })]);
    expect((await h.up([profile(), home({ dnssec: OFF })])).said).toMatch(/changed from 2027-01-02 00:/);
    h.stack.pause(24 * HOUR);
    expect((await h.up([profile(), away({ dnssec: OFF })])).said).toMatch(/until 2027-01-04 00:/);
  });

  history("a key that was removed in the control panel starts the wait at the next refresh", async (h) => {
    await h.up([profile(), home({ dnssec: ON })]);
    h.account.domain("example.com").dnssec = undefined;
    expect((await h.preview([profile(), away()])).error).toMatch(/run `pulumi refresh` once/);
    await h.refresh();
    h.stack.pause(24 * HOUR);
    await h.up([profile(), away()]);
  });

  history("the token allows one change, as a loss", async (h) => {
    hostElsewhere(h, THEIR_KEY);
    await h.up([profile(), away()]);
    const confirmChange = tokenIn(await h.preview([profile(), home({ dnssec: ON })]));
    const { preview } = await h.up([profile(), home({ dnssec: ON, confirmChange })]);
    expect(losses(preview)[0]).toMatch(/Skips the safe order/);
    expect(h.account.domain("example.com")).toMatchObject({ nameservers: undefined, dnssec: ownKeyOf("example.com") });
    Object.assign(h.account.domain("example.com"), { nameservers: HOSTS, dnssec: THEIR_KEY });
    expect((await h.preview([profile(), home({ dnssec: ON, confirmChange })], { refresh: true })).error).toMatch(
      /has been used/,
    );
  });

  history("the token for a DS record in caches does not pass one that stands again", async (h) => {
    await h.up([profile(), home({ dnssec: ON })]);
    await h.up([profile(), home({ dnssec: OFF })]);
    const confirmChange = tokenIn(await h.preview([profile(), away()]));
    h.account.domain("example.com").dnssec = ownKeyOf("example.com");
    expect((await h.preview([profile(), away({ confirmChange })])).error).toMatch(/key stands/);
  });

  history("a new domain is signed at once", async (h) => {
    await h.up([domain({ domainName: "shop.example", orderType: "register", dnssec: ON })]);
    expect(h.account.domain("shop.example").dnssec).toEqual(ownKeyOf("shop.example"));
  });

  for (const dnsIsBlocked of [false, true])
    history(`the former host's key is replaced, ${dnsIsBlocked ? "without" : "with"} DNS`, async (h) => {
      h.account.domain("example.com").dnssec = THEIR_KEY;
      await h.up([home({ dnssec: { ...ON, ...THEIR_KEY } })]);
      h.sandbox.dnsIsBlocked = dnsIsBlocked;
      expect((await h.up([home({ dnssec: ON })])).preview.said).toMatch(/The key \d+ .* replaces it/);
      expect(h.account.domain("example.com").dnssec).toEqual(ownKeyOf("example.com"));
      await expectSettled(h, [home({ dnssec: ON })]);
    });

  history("a wrong key is gone after a revert, and after a refresh if it was there all along", async (h) => {
    await overriding(h, (confirmChange) => [home({ dnssec: { ...ON, ...THEIR_KEY }, confirmChange })]);
    await h.up([home({ dnssec: ON })]);
    expect(h.account.domain("example.com").dnssec).toEqual(ownKeyOf("example.com"));
    h.stack.pause(HOUR);
    h.account.domain("example.com").dnssec = THEIR_KEY;
    expect((await h.up([home({ dnssec: ON })], { refresh: true })).said).toMatch(/\[drift\] The key \d+/);
    expect(h.account.domain("example.com").dnssec).toEqual(ownKeyOf("example.com"));
  });

  history(
    "the wait also holds where the API shows nothing of DNSSEC",
    async (h) => {
      await h.up([profile(), home({ dnssec: ON })]);
      await h.up([profile(), home({ dnssec: OFF })]);
      expect((await h.preview([profile(), away({ dnssec: OFF })])).error).toMatch(/still hold the old DS/);
    },
    { omittedKeys: ["dnssec_enabled", "dnssec_keys", "dnssec_ds"] },
  );

  history("a key that is not served is refused before an order too", async (h) => {
    const order = away({ domainName: "shop.example", orderType: "register", dnssec: { ...ON, ...THEIR_KEY } });
    expect((await h.preview([profile(), order])).error).toMatch(/do not serve/);
  });

  history("a key of which nothing can be told is named and left", async (h) => {
    h.account.domain("example.com").dnssec = THEIR_KEY;
    h.sandbox.dnsIsBlocked = true;
    expect((await h.up([home({ dnssec: ON })])).said).toMatch(/holds the key \d+.*enabled: false/);
    expect(h.sandbox.writes()).toEqual([]);
  });

  const { pubKey } = THEIR_KEY;
  const OTHER = keyOf("other", "example.com").pubKey;
  for (const text of [
    `257 3 13 ${pubKey.slice(0, 56)} ${pubKey.slice(56)}`,
    `256 3 13 ${OTHER}\r\n257 3 13 ${pubKey}\r\nDNSKEY 13 2 3600 20270201000000 20270101000000 1 example.com. ${OTHER}`,
    `257 3 13 ${pubKey} 256 3 13 ${OTHER}`,
    `;; ANSWER SECTION:\nexample.com. 60 IN DNSKEY 257 3 13 ${pubKey}\nexample.com. 60 IN DNSKEY 256 3 13 ${OTHER}\n\n;; WHEN: now`,
    `example.com.\t3600\tIN\tDNSKEY\t257 3 13 (\r\n  ${pubKey.slice(0, 36)}\r\n  ${pubKey.slice(36)}\r\n) ; KSK; alg = ECDSAP256SHA256`,
  ])
    history(`${JSON.stringify(text.slice(0, 20))} is the same key`, async (h) => {
      hostElsewhere(h, THEIR_KEY);
      await h.up([domain({ dnssec: { ...ON, ...THEIR_KEY } })]);
      for (const parts of [{}, { flags: 257, alg: 13 }])
        await expectSettled(h, [domain({ dnssec: { ...ON, ...parts, pubKey: text } })]);
    });

  history("a key that cannot be right is refused", async (h) => {
    for (const [key, message] of [
      [{ flags: 257, alg: 8, pubKey }, /no key of the algorithm 8/],
      [{ flags: 257, alg: 13, pubKey: `257313${pubKey}` }, /no key of the algorithm 13/],
      [{ flags: 257, alg: 13, pubKey: `2371 13 2 ${"ab".repeat(32)}` }, /not the DS record/],
      [{ alg: 15, pubKey: `257 3 13 ${pubKey}` }, /differ from flags and alg/],
      [{ pubKey }, /needs flags and alg/],
      [{ pubKey: `257 3 13 ${pubKey}\n257 3 13 ${OTHER}` }, /several keys/],
    ])
      expect((await h.preview([domain({ dnssec: { ...ON, ...key } })])).error).toMatch(message);
  });
});

describe("what DNS does not show", () => {
  const signed = (more) => [domain({ dnssec: { ...ON, ...THEIR_KEY }, ...more })];

  history("refuses a transfer, and that token does not pass a DS record that is then seen", async (h) => {
    const outside = h.sandbox.addOutsideDomain("customer.example", { signed: true });
    h.sandbox.dnsIsBlocked = true;
    const refused = await h.preview([transfer()]);
    expect(refused.error).toMatch(/did not show whether customer.example has a DS record/);
    const confirmed = [transfer({ confirmChange: tokenIn(refused) })];
    expect(losses(await h.preview(confirmed))[0]).toMatch(/without checking for a DS record/);
    h.sandbox.dnsIsBlocked = false;
    expect((await h.preview(confirmed)).error).toMatch(/shows a DS record[^]*is for another change/);
    outside.dnssec = undefined;
    await h.up(confirmed);
    expect(h.ledger).toHaveLength(1);
  });

  history("refuses new nameservers, unless a wait has run out", async (h) => {
    const shop = (more) => [profile(), domain({ domainName: "shop.example", orderType: "register", ...more })];
    await h.up([...shop(), { ...home(), name: "held" }]);
    h.sandbox.dnsIsBlocked = true;
    h.stack.pause(24 * HOUR);
    await h.up([...shop(), { ...away(), name: "held" }]);
    expect((await h.preview(shop({ nameserverProfile: "outside" }))).error).toMatch(/did not show whether shop/);
    await overriding(h, (confirmChange) => shop({ nameserverProfile: "outside", confirmChange }));
    expect(h.account.domain("shop.example").nameservers).toEqual(HOSTS);
  });

  history("refuses a key, and that token does not pass a key that is seen not to be served", async (h) => {
    hostElsewhere(h);
    h.sandbox.dnsIsBlocked = true;
    const confirmChange = tokenIn(await h.preview(signed()));
    h.sandbox.dnsIsBlocked = false;
    h.sandbox.world.outsideZones.at(-1).keys.length = 0;
    expect((await h.preview(signed({ confirmChange }))).error).toMatch(/do not serve/);
    h.sandbox.dnsIsBlocked = true;
    await h.up(signed({ confirmChange }));
  });

  history("takes its token also for a key that is pasted whole", async (h) => {
    hostElsewhere(h);
    h.sandbox.dnsIsBlocked = true;
    await overriding(h, (confirmChange) => [
      domain({ dnssec: { ...ON, pubKey: `257 3 13 ${THEIR_KEY.pubKey}` }, confirmChange }),
    ]);
    expect(h.account.domain("example.com").dnssec).toEqual(THEIR_KEY);
  });

  history(
    "does not stop the nightly job that finishes a transfer",
    async (h) => {
      const [key] = h.sandbox.addOutsideDomain("customer.example", { signed: true }).keys;
      h.sandbox.world.outsideDomains[0].dnssec = undefined;
      h.sandbox.dnsIsBlocked = true;
      await h.up([profile()]);
      const program = (confirmChange) => [
        profile(),
        transfer({ nameserverProfile: "outside", dnssec: { ...ON, ...key }, confirmChange }),
      ];
      const spent = program(tokenIn(await h.preview(program())));
      await h.up(spent);
      for (const hours of [2, 49]) (h.stack.pause(hours * HOUR), await h.up(spent));
      const { said } = await h.up(spent);
      expect(said).toMatch(/DNSSEC stays off. DNS did not show/);
      await h.up(program(tokenIn({ error: said })));
      expect(h.account.domain("customer.example").dnssec).toEqual(key);
    },
    { transferMs: HOUR },
  );

  history("refuses nothing in a rehearsal that has no DNS server", async (h) => {
    h.stack.settings.dnsServer = undefined;
    hostElsewhere(h);
    h.sandbox.addOutsideDomain("customer.example", { signed: true });
    await h.up([...signed(), { ...transfer(), name: "customer" }]);
  });

  history("DNSSEC without a key is refused on outside nameservers", async (h) => {
    hostElsewhere(h);
    expect((await h.preview([domain({ dnssec: ON })])).error).toMatch(/Give dnssec the pubKey/);
  });
});

describe("a domain that is taken over", () => {
  for (const [how, loseState] of Object.entries({
    "a rename": () => "renamed",
    "lost state": (h) => (h.stack.stateDelete("domain"), "domain"),
  }))
    history(`by ${how} just after DNSSEC went moves only a day later`, async (h) => {
      await h.up([profile(), home({ dnssec: ON })]);
      await h.up([profile(), home({ dnssec: OFF })]);
      const name = loseState(h);
      const moved = [profile(), { ...away(), name }];
      expect((await h.preview(moved)).error).toMatch(/Take it over first without moving it[^]*has not used DNSSEC/);
      await h.up([profile(), { ...domain(), name }]);
      expect((await h.preview(moved)).error).toMatch(/change from 2027-01-02 00:/);
      h.stack.pause(24 * HOUR);
      await h.up(moved);
    });

  history("moves at once with the token, which does not pass a DS record", async (h) => {
    const moved = [profile(), away({ confirmChange: tokenIn(await h.preview([profile(), away()])) })];
    h.account.domain("example.com").dnssec = THEIR_KEY;
    expect((await h.preview(moved)).error).toMatch(/key stands/);
    h.account.domain("example.com").dnssec = undefined;
    await h.up(moved);
    await expectSettled(h, moved);
  });

  history("by an earlier release has no such wait", async (h) => {
    await h.up([profile(), home()]);
    const { outputs } = h.stack.entry("domain");
    outputs.__mijnhost = JSON.stringify(JSON.parse(outputs.__mijnhost), (key, value) =>
      key === "oldDs" ? undefined : value,
    );
    await h.up([profile(), away()]);
  });
});

describe("an edit to a profile that a domain uses", () => {
  const NEW = ["ns.new.example"];

  for (const profilesMoveDomains of [false, true]) {
    const where = `where the API ${profilesMoveDomains ? "moves" : "leaves"} domains`;
    history(
      `is refused, also without a preview, and a second profile is the way, ${where}`,
      async (h) => {
        hostElsewhere(h);
        await h.up([profile(), away()]);
        h.stack.pause(24 * HOUR);
        const { errors } = await h.stack.up([profile(NEW), away()]);
        expect(errors).toMatchObject([{ message: expect.stringMatching(/example.com.*second NameserverProfile/) }]);
        const second = { ...profile(NEW, { alias: "second" }), name: "second" };
        h.stack.chained = true;
        await h.up([profile(), second, domain({ nameserverProfile: "second" })]);
        expect(h.account.domain("example.com").nameservers).toEqual(NEW);
        await h.up([profile(["ns.other.example"]), second, domain({ nameserverProfile: "second" })]);
      },
      { profilesMoveDomains },
    );

    history(
      `goes through once with the token, and its advice settles the Domain, ${where}`,
      async (h) => {
        hostElsewhere(h);
        await h.up([profile(), away()]);
        h.stack.pause(24 * HOUR);
        const edited = [profile(NEW, { confirmChange: tokenIn(await h.preview([profile(NEW)])) }), away()];
        expect(losses((await h.up(edited)).preview)).toEqual([expect.stringMatching(/example.com.*up --refresh/)]);
        await h.up(edited, { refresh: true });
        expect(h.account.domain("example.com").nameservers).toEqual(NEW);
        await expectSettled(h, edited);
        h.account.domain("example.com").nameservers = HOSTS;
        await h.up([profile()]);
        expect((await h.preview([edited[0]])).error).toMatch(/has been used/);
      },
      { profilesMoveDomains },
    );
  }

  for (const omittedKeys of [[], ["ipv4"]])
    history(
      `needs the token for an address, which the API ${omittedKeys[0] ? "hides" : "shows"}`,
      async (h) => {
        const glued = (ipv4, more) => [
          profile([], { nameservers: HOSTS.map((hostname) => ({ hostname, ipv4 })), ...more }),
        ];
        await h.up(glued("192.0.2.1"));
        hostElsewhere(h);
        await h.up(glued("192.0.2.1", { isDefault: true }));
        expect((await h.preview(glued("192.0.2.2"))).error).toMatch(/example.com.*Once the nameservers answer/);
        await overriding(h, (confirmChange) => glued("192.0.2.2", { confirmChange }));
        expect(h.account.nameserverProfiles[0].nameservers[0].ipv4).toBe("192.0.2.2");
      },
      { omittedKeys },
    );
});

describe("a domain that has left", () => {
  const shop = (more) => domain({ domainName: "shop.example", orderType: "register", autoRenew: false, ...more });
  const lapse = ({ account }) => (account.domains = account.domains.filter(({ name }) => name !== "shop.example"));

  history("is ordered again only for a new retryOrder", async (h) => {
    await h.up([shop()]);
    await h.up([shop({ retryOrder: "early" })]);
    lapse(h);
    expect((await h.attempt([shop({ retryOrder: "early", tags: ["a"] })])).error).toMatch(/has left this account/);
    expect((await h.refresh()).said).toMatch(/\[drift\] shop.example has left/);
    expect((await h.attempt([shop({ retryOrder: "early" })], { refresh: true })).error).toMatch(
      /has left this account/,
    );
    await h.failingUp([shop({ retryOrder: "again" })], { path: /order$/, answer: { status: 400 }, times: Infinity });
    expect((await h.attempt([shop({ retryOrder: "early" })], { refresh: true })).error).toMatch(
      /has left this account/,
    );
    expect(h.ledger).toHaveLength(1);
    expect((await h.up([shop({ retryOrder: "again" })])).preview.said).toContain("€5.00");
    expect(h.ledger).toHaveLength(2);
    await expectSettled(h, [shop({ retryOrder: "again" })]);
  });

  history("can be removed from the program", async (h) => {
    await h.up([shop({ cancelOnDelete: true })]);
    h.sandbox.handOver("shop.example");
    await h.up([], { refresh: true });
    expect(h.stack.entries).toEqual([]);
  });
});

describe("a transfer", () => {
  const template = (zonefile, more) => goal("DnsTemplate", "template", { alias: "customer", zonefile, ...more });
  const customer = ({ sandbox }, options) => {
    const outside = sandbox.addOutsideDomain("customer.example", options);
    outside.zone
      .add("@", "A", "192.0.2.1")
      .add("www", "CNAME", "customer.example.")
      .add("@", "MX", "10 mail.example.net.");
    return outside;
  };

  for (const refreshes of [false, true])
    history(
      `is finished by a later up, ${refreshes ? "after" : "without"} a refresh, and is no drift`,
      async (h) => {
        customer(h);
        const program = [transfer({ locked: true, dnssec: ON })];
        const night = async () => {
          if (refreshes) expect((await h.refresh()).said).not.toContain("[drift]");
          return h.up(program);
        };
        await h.up(program);
        expect((await night()).steps).toEqual([]);
        h.stack.pause(100 * HOUR);
        expect((await night()).said).toMatch(/DNSSEC stays off.*from 2027-01-05 05:/);
        expect(h.account.domain("customer.example")).toMatchObject({ locked: true, dnssec: undefined });
        expect((await night()).steps).toEqual([]);
        h.stack.pause(48 * HOUR);
        await night();
        expect(h.account.domain("customer.example").dnssec).toBeDefined();
        await expectSettled(h, program);
        h.account.domain("customer.example").locked = false;
        expect((await h.refresh()).said).toContain("[drift] ~ locked");
      },
      { transferMs: 72 * HOUR },
    );

  history("names each set that its template lacks", async (h) => {
    customer(h);
    expect(losses(await h.preview([transfer()]))).toEqual(
      ["customer.example A", "customer.example MX", "www.customer.example CNAME"].map((set) =>
        expect.stringContaining(`] ${set} "`),
      ),
    );
    const partial = template("@ A 192.0.2.9\nwww CNAME @\n");
    const { said } = await h.preview([partial, transfer({ dnsTemplateId: UNKNOWN })]);
    expect(losses({ said })).toEqual([
      expect.stringMatching(/customer.example MX .* not in the template "customer".*zone scan/),
    ]);
    expect(said).toMatch(/customer.example A "192.0.2.1" is served now, and gets another value/);
    const whole = template(
      "$ORIGIN customer.example.\n@ A 192.0.2.1\nwww.customer.example. CNAME @\n@ MX 10 mail.example.net.\n",
      { isDefault: true },
    );
    expect(losses(await h.preview([whole, transfer()]))).toEqual([]);
    await h.up([whole]);
    await expectSettled(h, [whole]);
    expect(losses((await h.up([whole, transfer()])).preview)).toEqual([]);
  });

  history("warns of a template's records that were proxied at Cloudflare", async (h) => {
    const zonefile = "$ORIGIN customer.example.\nwww 1 IN A 192.0.2.1 ; cf_tags=cf-proxied:true\n";
    const zone = goal("DnsZone", "zone", { domain: "example.org", zonefile: zonefile.split("\n")[1], adopt: true });
    for (const resource of [template(zonefile), zone])
      expect((await h.preview([resource])).said).toMatch(/www\S* A is proxied/);
  });

  history("is compared with its own template among several, or else counts as a loss", async (h) => {
    customer(h).zone.add("crm", "MX", "10 mail.example.net.");
    const rows = "@ A 192.0.2.1\n@ MX 10 mail.example.net.\n";
    const other = goal("DnsTemplate", "other", { alias: "other", zonefile: `${rows}www CNAME @\n` });
    const previewed = (alias) =>
      h.preview([
        other,
        template(`${rows}www TXT a\nCRM A 192.0.2.1\n`, { alias }),
        transfer({ dnsTemplateId: UNKNOWN }),
      ]);
    expect(losses(await previewed("customer.example"))).toEqual([
      expect.stringMatching(/crm.* MX/),
      expect.stringMatching(/www.* CNAME/),
    ]);
    expect(losses(await previewed("second"))[0]).toMatch(/which of this run's 2 templates/);
  });

  history("of a signed domain is refused, unless it keeps its nameservers or has the token", async (h) => {
    const { dnssec } = customer(h, { signed: true });
    const refused = await h.preview([transfer()]);
    expect(refused.error).toMatch(/shows a DS record.*present registrar.*from 2027-01-01 02:/);
    expect((await h.preview([transfer({ confirmChange: tokenIn(refused) })])).ok).toBe(true);
    await h.up([profile()]);
    const staying = [
      profile(),
      transfer({ nameserverProfile: "outside", waitForTransfer: true, dnssec: { ...ON, ...dnssec } }),
    ];
    expect(losses(await h.up(staying))).toEqual([]);
    expect(h.sandbox.writes().filter(({ method }) => method === "PUT")).toEqual([]);
  });
});

describe("a switch to mijn.host", () => {
  const zone = (more) =>
    goal("DnsZone", "zone", {
      domain: "example.com",
      zonefile: "@ A 192.0.2.1\n",
      undeclaredRecords: "refuse",
      ...more,
    });

  history("names the gap and what is lost, and asks for adopt, after which nothing in the zone stops it", async (h) => {
    hostElsewhere(h);
    for (let n = 0; n < 20; n++) h.zone.add(`old${n}`, "A", "198.51.100.1");
    h.stack.chained = true;
    const switched = home({ orderType: "register" });
    await h.up([profile(), away()]);
    h.stack.pause(24 * HOUR);
    for (const records of [zone(), goal("DnsRecord", "www", record("www", "A", "192.0.2.1"))])
      expect((await h.preview([profile(), switched, records])).error).toMatch(/Set adopt: true/);
    const { preview } = await h.up([profile(), switched, zone({ adopt: true })]);
    expect(losses(preview)).toEqual([
      expect.stringMatching(/may be empty/),
      expect.stringMatching(/example.com MX .* not in this DnsZone/),
    ]);
    expect(preview.said).toMatch(/switches to mijn.host's nameservers in this run/);
    expect(preview.said).not.toMatch(/is ordered/);
    expect([h.zone.records.length, h.stack.entry("zone").outputs.removedRecords.length]).toEqual([1, 21]);
    await expectSettled(h, [profile(), switched, zone({ adopt: true })]);
  });

  history(
    "needs no token in the run after one that failed, and refuses a zone that does not wait for it",
    async (h) => {
      hostElsewhere(h);
      h.stack.chained = true;
      await h.up([profile(), away()]);
      h.stack.pause(24 * HOUR);
      expect((await h.preview([profile(), zone({ adopt: true }), home()])).error).toMatch(/dependsOn/);
      const program = [profile(), home(), zone({ adopt: true })];
      await h.failingUp(program, { method: "DELETE", answer: { status: 400 }, times: Infinity });
      await h.up(program);
      h.zone.add("later", "A", "198.51.100.1");
      expect((await h.preview(program, { refresh: true })).error).toMatch(/confirmChange/);
    },
  );

  history("writes the records that state still holds from before the domain left", async (h) => {
    h.stack.chained = true;
    h.zone.records = [];
    await h.up([profile(), home(), zone({ adopt: true })]);
    h.stack.pause(24 * HOUR);
    await h.up([profile(), away(), zone({ adopt: true })]);
    h.zone.records = [];
    h.stack.pause(HOUR);
    await h.up([profile(), home(), zone({ adopt: true })]);
    expect(h.zone.values("@", "A")).toEqual(["192.0.2.1"]);
  });
});

describe("what the API does not show is sent once, and again when it changes", () => {
  const OTHER_KEY = keyOf("other", "example.com");
  const glued = (ipv4) => profile([], { nameservers: [{ hostname: "ns.example.net", ipv4 }] });
  const withTtl = (ttl) =>
    goal("DnsTemplate", "template", { alias: "a", records: [{ name: "@", type: "A", values: ["192.0.2.1"], ttl }] });
  const contact = (passportNumber) => goal("ContactProfile", "contact", { ...CONTACT, alias: "new", passportNumber });
  const held = ({ account }) => account.domain("example.com");
  const signed = (key) => domain({ dnssec: { ...ON, ...key } });
  const forwarded = (url) => domain({ forwarder: { url } });
  for (const [omittedKeys, declare, values, find] of [
    [["dnssec_keys"], signed, [THEIR_KEY, OTHER_KEY], (h) => held(h).dnssec],
    [["dnssec_keys", "dnssec_ds"], signed, [THEIR_KEY, OTHER_KEY], (h) => held(h).dnssec],
    [["is_locked"], (locked) => domain({ locked }), [true, false], (h) => held(h).locked],
    [["tags"], (tags) => domain({ tags }), [["a"], []], (h) => held(h).tags],
    [["forwarder"], forwarded, ["https://a.example/", "https://b.example/"], (h) => held(h).forwarder.url],
    [["tech"], (tech) => domain({ contacts: { tech } }), ["1003", "1005"], (h) => String(held(h).contacts.tech)],
    [
      ["billing"],
      (billing) => domain({ contacts: { billing } }),
      ["1003", "1005"],
      (h) => String(held(h).contacts.billing),
    ],
    [["ipv4"], glued, ["192.0.2.1", "192.0.2.2"], (h) => h.account.nameserverProfiles[0].nameservers[0].ipv4],
    [["ttl"], withTtl, [300, 600], (h) => h.account.templates[0].records[0].ttl],
    [["passport_number"], contact, ["A1", "B2"], (h) => h.account.contacts.at(-1).fields.passport_number],
  ])
    history(
      omittedKeys.join(" and "),
      async (h) => {
        h.account.addContact("second");
        if (declare === signed) (hostElsewhere(h), h.sandbox.world.outsideZones.at(-1).keys.push(OTHER_KEY));
        for (const value of values) {
          await h.up([declare(value)]);
          expect(find(h)).toEqual(value);
          await expectSettled(h, [declare(value)]);
        }
        await h.attempt([declare(values[0])], {
          faults: [{ method: "PUT", answer: "reset", afterEffect: true, times: Infinity }],
        });
        await h.up([declare(values[1])]);
        expect(find(h)).toEqual(values[1]);
      },
      { omittedKeys },
    );
});

history("a zero in front of an area code counts only where it is part of the number", async (h) => {
  const contact = (phoneCountry, phoneArea) => [
    goal("ContactProfile", "contact", { ...CONTACT, alias: "new", phoneCountry, phoneArea }),
  ];
  await h.up(contact("+31", "20"));
  await expectSettled(h, contact("0031", "020"));
  await h.up(contact("+39", "6"));
  await h.up(contact("+39", "06"));
  expect(h.account.contacts.at(-1).fields.phone_area).toBe("06");
});
