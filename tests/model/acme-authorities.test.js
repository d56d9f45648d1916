// Free certificates from an authority that behaves as public ones are reported to, and beside other clients.
const { createPrivateKey, generateKeyPairSync, X509Certificate } = require("node:crypto");
const { makeCsr } = require("../../provider/x509/csr");
const { acmeAccountKey, csrFor, record } = require("../support/inputs");
const { HABITS } = require("./acme-habits");
const { expectOneOrder, problem, temporaryRows, TRIALS, TWO_NAMES, watchWildcard, WWW } = require("./acme-trials");
const { account, challenges, DAY, expectFits, free, history, pemOf, sent } = require("./acme-written");
const { dnsZone, goal } = require("./written");

const always = (path, answer) => ({ path, answer, times: Infinity });
const keyOf = (...kind) => generateKeyPairSync(...kind).privateKey.export({ type: "pkcs8", format: "pem" });
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const ownKey = ({ stack }) => ({ accountKeyPem: stack.entry("acme").outputs.privateKeyPem });

/** Leaves an order open, whose challenges are not answered. */
const openOrder = (h, program) => h.failingUp(program, always(/challenge/, { status: 500 }));

for (const [name, trial] of Object.entries(TRIALS)) history(`${name} is survived`, trial);

describe.each(Object.keys(TRIALS).filter((name) => /^(two accounts|one account)/.test(name)))("%s", (name) => {
  const DELAYS_MS = [0, 30, 100, 400, 900, 3000, 30_000, 60_000, 100_000, 150_000, 170_000];
  const seeds = Number(process.env.RACE_SEEDS ?? DELAYS_MS.length);
  for (let seed = 0; seed < seeds; seed++) {
    const delayMs = DELAYS_MS[seed % DELAYS_MS.length];
    const patch = ["replace-all", "replace-one", "append", "replace-all"][seed % 4];
    const behaviour = { ...HABITS, seed, patch, jitterMs: 100, publishMs: seed % 2 ? 54_000 : 5000 };
    history(`${delayMs} ms apart, with seed ${seed}`, (h) => TRIALS[name]({ ...h, delayMs }), behaviour);
  }
});

describe("what it costs", () => {
  history("an account and a certificate for two names take at most 18 requests", async (h) => {
    await h.up([account()]);
    const isForAuthority = ({ path }) => path.startsWith("/acme/");
    await h.up([account(), free({ ...TWO_NAMES, ...ownKey(h) })]);
    expect(h.sandbox.requests.filter(isForAuthority).length).toBeLessThanOrEqual(18);
  });

  history(
    "sixteen certificates share their nonces",
    async (h) => {
      await h.up(many(16, (n) => free({ dnsNames: [`n${n}.example.com`] }, `site${n}`)));
      expect([h.acme.orders.length, h.acme.certificates.length]).toEqual([16, 16]);
      expect(sent(h, "HEAD").length).toBeLessThanOrEqual(10);
    },
    { ...HABITS, acmeRequestsPerSecond: Infinity },
  );

  history(
    "sixteen certificates keep a pace that the authority allows",
    async (h) => {
      await h.up(many(16, (n) => free({ dnsNames: [`n${n}.example.com`] }, `site${n}`)));
      expect([h.acme.orders.length, h.acme.certificates.length]).toEqual([16, 16]);
    },
    { ...HABITS, acmeRequestsPerSecond: 1 },
  );

  history("reads of zones grow in line with the zones", async (h) => {
    async function readsFor(count) {
      const dnsNames = many(count, (n) => `zone${count}-${n}.example`);
      for (const name of dnsNames) h.account.addDomain(name).zone.add("@", "A", "192.0.2.1");
      h.stack.pause(60_000);
      const before = sent(h, "GET").length;
      await h.up([free({ dnsNames }, `site${count}`)]);
      return sent(h, "GET").length - before;
    }
    expect((await readsFor(40)) / (await readsFor(10))).toBeLessThanOrEqual(4.5);
  });

  for (const [what, path] of Object.entries({ "an authority": /acme/, "an API": /domains/ }))
    history(`${what} that hangs costs a preview of 20 due certificates one time-out`, async (h) => {
      const program = many(20, (n) => free({ dnsNames: [`n${n}.example.com`] }, `site${n}`));
      await h.up(program);
      h.stack.pause(61 * DAY);
      h.sandbox.inject(always(path, "hang"));
      const start = Date.now();
      expect((await h.stack.preview(program)).ok).toBe(true);
      expect(Date.now() - start).toBeLessThan(80_000);
    });

  history("one request that hangs fails no preview", async (h) => {
    h.sandbox.inject({ path: /domains/, answer: "hang" });
    expect((await h.preview([free()])).error).toBe("");
  });
});

describe("a rate limit", () => {
  history("that does not say how long it lasts holds up no later run", async (h) => {
    const { error } = await h.failingUp([free()], always(/newOrder/, { status: 429, body: "<html>" }));
    expect(error).toMatch(/rate limit.*Run again later/);
    await h.up([free()]);
  });

  history("is kept for its account only, and for at most a week", async (h) => {
    const year = problem(429, "rateLimited", { headers: { "Retry-After": String(365 * 86_400) } });
    const other = free({ dnsNames: ["example.org"] }, "other");
    await h.up([account()]);
    expect((await h.failingUp([account(), free(), other], always(/newOrder/, year))).error).toMatch(/after 2027-01-08/);
    await h.up([account(), free(ownKey(h))]);
  });
});

describe("an account", () => {
  const externalAccountBinding = { keyId: "customer-1", hmacKey: "c2VjcmV0LWhtYWMta2V5" };
  for (const acmeLookUpNeeds of ["contact", "binding"])
    history(
      `is never looked up without the ${acmeLookUpNeeds}`,
      async (h) => {
        const bound = account({ email: "ops@example.com", externalAccountBinding });
        await h.up([bound], { faults: [{ path: /newAccount/, answer: "reset", afterEffect: true }] });
        await h.up([bound, free({ ...ownKey(h), revokeOnDelete: true })]);
        expectOneOrder(h);
        expect(await h.refresh()).toMatchObject({ ok: true, said: "" });
        expect((await h.destroy()).error).toBe("");
        expect(h.acme.certificates).toMatchObject([{ revocation: { signedBy: "account" } }]);
      },
      { acmeLookUpNeeds, acmeBinding: externalAccountBinding, acmeContact: "required" },
    );

  history(
    "that the authority does not know is named, also by a 404",
    async (h) => {
      const { error } = await h.failingUp([free({ accountKeyPem: keyOf("ec", { namedCurve: "P-384" }) })]);
      expect(error).toMatch(/has no active account for accountKeyPem/);
    },
    HABITS,
  );

  history("may be given as certbot's JWK", async (h) => {
    const jwk = JSON.stringify(createPrivateKey(acmeAccountKey()).export({ format: "jwk" }), null, 2);
    await h.up([free({ accountKeyPem: `\uFEFF${jwk.replaceAll("\n", "\r\n")}\r\n` })]);
    expectOneOrder(h);
    expect((await h.preview([free({ accountKeyPem: '{"kty":"RSA"}' }, "other")])).error).toMatch(/private_key.json/);
  });
});

describe("an open order", () => {
  for (const status of [400, 403, 404, 410])
    history(`whose authorization answers ${status} is given up`, async (h) => {
      await openOrder(h, [free()]);
      const path = new RegExp(`authorization/(${h.acme.authorizations.map(({ id }) => id).join("|")})$`);
      h.acme.orders[0].expiresAt = 0;
      h.sandbox.inject(always(path, { status, body: "" }));
      expect((await h.preview([free()])).error).toBe("");
      await h.up([free()], { faults: [always(path, { status, body: "" })] });
      expectFits(h);
    });

  history("whose account is deactivated is given up, and the stated remedy works", async (h) => {
    await h.up([account()]);
    await openOrder(h, [account(), free(ownKey(h))]);
    h.acme.accounts[1].status = "deactivated";
    expect((await h.failingUp([account(), free(ownKey(h))])).error).toMatch(/pulumi up --refresh/);
    await h.refresh();
    await h.up([account(), free()]);
    expectFits(h);
  });

  history("that has expired is placed again", async (h) => {
    await openOrder(h, [free()]);
    h.acme.orders[0].expiresAt = 0;
    await h.up([free()]);
    expectFits(h);
  });

  history("keeps its certificate through a 403 that is not the authority's", async (h) => {
    await h.up([free()], { faults: [{ path: /\/certificate\//, times: 2, answer: { status: 403, body: "<html>" } }] });
    expectOneOrder(h);
  });

  history("fails at once when its answer is refused, or finds no record", async (h) => {
    const answer = { status: 400, body: { type: "urn:ietf:params:acme:error:malformed", detail: "Not like this" } };
    expect((await h.failingUp([free()], always(/challenge/, answer))).error).toMatch(/Not like this/);
    h.sandbox.behaviour.holdValidation = true;
    await h.failingUp([free()]);
    expect(h.acme.authorizations.filter(({ failedAt }) => failedAt)).toHaveLength(1);
  });

  history("fails no preview while the authority is down", async (h) => {
    await openOrder(h, [free()]);
    h.sandbox.inject(always(/acme/, { status: 503 }));
    const unrelated = goal("DnsRecord", "mail", record("mail", "A", "192.0.2.1"));
    expect(await h.preview([unrelated, free()])).toMatchObject({ ok: true, said: expect.stringContaining("failed") });
  });

  for (const answer of [{ status: 404 }, problem(405, "malformed"), "html"])
    history(`goes on when the list of orders answers ${answer.status ?? answer}`, async (h) => {
      h.zone.add("_acme-challenge", "TXT", "theirs", 60);
      await openOrder(h, [free()]);
      h.sandbox.inject(always(/\/orders\//, answer));
      expect((await h.preview([free()])).error).toBe("");
      await h.up([free()], { faults: [always(/\/orders\//, answer)] });
    });
});

describe("a chain", () => {
  history("for other names is refused", async (h) => {
    await h.up([free()]);
    const answer = { status: 200, body: h.acme.certificates[0].chainPem };
    const { error } = await h.failingUp([free(TWO_NAMES)], always(/\/certificate\//, answer));
    expect(error).toMatch(/does not cover example.org/);
    expectFits(h);
  });

  history("that has expired is refused, and a renewal keeps the old one", async (h) => {
    await h.up([free()]);
    const pem = pemOf(h);
    h.stack.pause(61 * DAY);
    h.sandbox.behaviour.certificateAgeDays = 100;
    expect([(await h.up([free()])).said, pemOf(h)]).toEqual([expect.stringMatching(/has expired/), pem]);
  });

  history("follows preferredChain, and names the roots if there is no such one", async (h) => {
    const rootOf = () => new X509Certificate(h.stack.entry("site").outputs.intermediatePem).issuer;
    await h.up([free({ preferredChain: "sandbox other root" })]);
    expect(rootOf()).toBe("CN=Sandbox Other Root");
    expectFits(h);
    expect((await h.preview([free({ preferredChain: "Sandbox Other Root" })])).steps).toEqual([]);
    const { said } = await h.up([free({ preferredChain: "Unknown" })]);
    expect([said, rootOf()]).toEqual([
      expect.stringContaining('"Sandbox Root", "Sandbox Other Root"'),
      "CN=Sandbox Root",
    ]);
  });
});

describe("revoking", () => {
  history("a leaked key signs its own revocation", async (h) => {
    expect((await h.preview([free({ revocationReason: "keyCompromise" })])).error).toMatch(/Set revokeOnDelete/);
    await h.up([free()]);
    await h.up([free({ revokeOnDelete: true, revocationReason: "key-compromise" })]);
    await h.destroy();
    expect(h.acme.certificates).toMatchObject([{ revocation: { reason: 1, signedBy: "certificate" } }]);
  });

  history("of a leaked certificate that is due is not undone by its renewal", async (h) => {
    await h.up([free()]);
    h.stack.pause(65 * DAY);
    const leaked = [free({ revokeOnDelete: true, revocationReason: "keyCompromise" })];
    await h.up(leaked);
    expect((await h.preview(leaked)).said).toMatch(/An update revokes nothing/);
    await h.destroy();
    expect(h.acme.certificates).toMatchObject([{ revoked: true }]);
  });

  history("after the account has ended takes the certificate's key, or warns", async (h) => {
    const csrPem = await csrFor(["example.org"]);
    await h.up([free({ revokeOnDelete: true }), free({ revokeOnDelete: true, dnsNames: undefined, csrPem }, "own")]);
    h.acme.accounts[0].status = "deactivated";
    expect(await h.destroy()).toMatchObject({ ok: true, said: expect.stringContaining("is not revoked") });
    expect(h.acme.certificates.filter(({ revoked }) => revoked)).toMatchObject([
      { names: ["*.example.com", "example.com"] },
    ]);
  });
});

history("a preview refuses what the authority would refuse later", async (h) => {
  const oddRsa = keyOf("rsa", { modulusLength: 2056 });
  const withCsr = async (key) => ({ dnsNames: undefined, csrPem: await makeCsr(key, {}, ["example.com"]) });
  const long = `${many(3, () => "a".repeat(63)).join(".")}.${"b".repeat(40)}.example.com`;
  for (const [inputs, message] of [
    [{ profile: "shortlived", dnsNames: many(26, (n) => `n${n}.example.com`) }, /allows 25 names, and this has 26/],
    [await withCsr(oddRsa), /csrPem: Let's Encrypt takes no key of the type rsa2056/],
    [await withCsr(acmeAccountKey()), /has the account's key/],
    [{ accountKeyPem: oddRsa }, /accountKeyPem: Let's Encrypt takes no key/],
    [{ accountKeyPem: keyOf("ed25519") }, /no authority takes a key of the type ed25519/],
    [{ dnsNames: [long] }, /no room for its challenge/],
  ])
    expect((await h.preview([free(inputs)])).error).toMatch(message);
  const csrPem = await makeCsr(keyOf("ec", { namedCurve: "P-256" }), { CN: "example.org" }, ["example.com"]);
  expect((await h.preview([free({ dnsNames: undefined, csrPem })])).said).toMatch(/example.org is not among/);
});

describe("a name that only a wildcard serves", () => {
  history("resolves throughout when it is deep, or is itself a wildcard", async (h) => {
    const { outages, watch } = watchWildcard(h, ["a.b.example.com", "any.dev.example.com"]);
    await h.up([free({ dnsNames: ["a.b.example.com", "*.dev.example.com"] })], { faults: [watch] });
    expect([outages, temporaryRows(h)]).toEqual([[], []]);
  });

  history("needs no CNAME once it has a record of its own", async (h) => {
    watchWildcard(h, []);
    await h.up([goal("DnsRecord", "www", record("www", "A", "192.0.2.1")), free(WWW)]);
    expect(sent(h, "PATCH").map(({ body }) => body.record.type)).toEqual(["A", "TXT"]);
  });

  history("is cleared by the next order after a kill at any write", async (h) => {
    const { outages, watch } = watchWildcard(
      h,
      many(6, (n) => `n${n}.example.com`),
    );
    const writes = [...many(3, (skip) => ["PATCH", skip]), ...many(2, (skip) => ["DELETE", skip])];
    for (const [n, [method, skip]] of writes.entries()) {
      const program = [free({ dnsNames: [`n${n}.example.com`] })];
      const kill = { method, skip, answer: "hang", afterEffect: true, onHit: () => h.stack.kill() };
      expect((await h.attempt(program, { faults: [kill] })).killed).toBe(true);
      await h.up(program, { faults: [watch] });
      expect([outages, temporaryRows(h)]).toEqual([[], []]);
    }
  });

  history(
    "keeps resolving while a challenge that nobody knows stands, and is cleared once that is gone",
    async (h) => {
      watchWildcard(h, []);
      const kill = { method: "PATCH", skip: 2, answer: "hang", afterEffect: true, onHit: () => h.stack.kill() };
      await h.attempt([free(WWW)], { faults: [kill] });
      h.stack.pause(8 * DAY);
      expect((await h.up([free(WWW)])).said).toMatch(/Leaves the temporary CNAME www.example.com/);
      expectFits(h);
      expect((await h.preview([free(WWW)])).steps).toEqual([]);
      h.zone.remove("_acme-challenge.www", "TXT");
      h.stack.pause(600_000);
      await h.up([free(WWW)]);
      expect(temporaryRows(h)).toEqual([]);
    },
    HABITS,
  );

  history("keeps what a kill left beside a DnsZone, until that declares the name", async (h) => {
    const records = [{ name: "*", type: "A", values: ["192.0.2.1"] }];
    await h.up([dnsZone(records)]);
    const kill = { method: "PATCH", skip: 2, answer: "hang", afterEffect: true, onHit: () => h.stack.kill() };
    await h.attempt([dnsZone(records), free({ dnsNames: ["www.example.org"] })], { faults: [kill] });
    expect(await h.preview([dnsZone(records)], { refresh: true })).toMatchObject({ steps: [], said: "" });
    await h.up([dnsZone([...records, { name: "www", type: "A", values: ["192.0.2.2"] }])]);
    expect(h.orgZone.records.filter(({ name }) => name === "www.example.org.")).toMatchObject([{ type: "A" }]);
  });
});

history("a value that stays is waited for, and only then joined by a PUT", async (h) => {
  h.zone.add("_acme-challenge", "TXT", "theirs", 60);
  h.stack.timeoutSeconds = 120;
  expect((await h.failingUp([free()])).error).toMatch(/Timed out.*another client's challenge/);
  h.stack.timeoutSeconds = 3600;
  const start = Date.now();
  await h.up([free()]);
  expect(sent(h, "PUT").map(({ at }) => at - start > 300_000)).toEqual([true]);
  expect(challenges(h)).toMatchObject([{ value: "theirs" }]);
});
