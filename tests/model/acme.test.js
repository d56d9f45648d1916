// Free certificates, on the virtual clock.
const { X509Certificate } = require("node:crypto");
const { LETS_ENCRYPT } = require("../../provider/acme/directory-setting");
const { FastStack } = require("../support/fast-stack");
const { csrFor, record } = require("../support/inputs");
const {
  account,
  CHALLENGE,
  challenges,
  DAY,
  expectFits,
  free,
  history,
  pemOf,
  sent,
  staging,
} = require("./acme-written");
const { reviewed } = require("./rules/review");
const { goal } = require("./written");

/** For example.com and the address 192.0.2.1. */
const WITH_ADDRESS = `-----BEGIN CERTIFICATE REQUEST-----
MIIBADCBpwIBADAWMRQwEgYDVQQDDAtleGFtcGxlLmNvbTBZMBMGByqGSM49AgEG
CCqGSM49AwEHA0IABAdZe9EwO9KoB0xZahrl3imLN/Cm/zbNqT3YUOFIkOQ7Z03r
uNFQwiMBXXWP4SYNipIfOo4HrupCSBvqPBnmu1GgLzAtBgkqhkiG9w0BCQ4xIDAe
MBwGA1UdEQQVMBOCC2V4YW1wbGUuY29thwTAAAIBMAoGCCqGSM49BAMCA0gAMEUC
IQDCW/Ff5fBd/xRhTxKqtQKNvf+E10U3CXTHT1SHsma8xgIgYcN95E/kpS7tyfGY
23//rXDIrd/boazvg8LlzDHFWRI=
-----END CERTIFICATE REQUEST-----`;

describe("an account", () => {
  history("needs consent to the terms, which are named", async (h) => {
    expect((await h.preview([account({ acceptTerms: undefined })])).error).toMatch(
      /terms of .* at http.*acceptTerms: true/,
    );
  });

  history("is registered once, although the answer is lost, and follows its email", async (h) => {
    await h.up([account({ email: "one@example.com" })], {
      faults: [{ path: /newAccount/, answer: "reset", afterEffect: true }],
    });
    await h.up([account({ email: "mailto:two@example.com" })]);
    expect(h.acme.accounts.slice(1)).toMatchObject([{ contact: ["mailto:two@example.com"] }]);
  });

  history("keeps its key at another directory", async (h) => {
    await h.up([account()]);
    h.stack.settings.acmeDirectory = staging(h);
    await h.up([account()]);
    expect(h.sandbox.acmeStaging.accounts[1].thumbprint).toBe(h.acme.accounts[1].thumbprint);
  });

  history("that was deactivated is gone, and an authority that is down proves nothing", async (h) => {
    await h.up([account()]);
    h.sandbox.inject({ path: /acme/, answer: { status: 503 }, times: Infinity });
    expect([(await h.refresh()).ok, h.stack.entries.length]).toEqual([true, 1]);
    h.acme.accounts[1].status = "deactivated";
    expect([(await h.refresh()).ok, h.stack.entries.length]).toEqual([true, 0]);
  });

  const binding = { keyId: "customer-1", hmacKey: "c2VjcmV0LWhtYWMta2V5" };
  history(
    "is bound where the authority needs that",
    async (h) => {
      expect((await h.preview([account()])).error).toMatch(/needs externalAccountBinding/);
      const wrong = await h.failingUp([account({ externalAccountBinding: { ...binding, hmacKey: "d3Jvbmc" } })]);
      expect(wrong.error).toMatch(/binding is not valid/);
      await h.up([account({ externalAccountBinding: binding })]);
      expect(h.acme.accounts).toHaveLength(2);
    },
    { acmeBinding: binding },
  );
});

describe("issuing", () => {
  for (const patch of ["replace-all", "replace-one", "append"])
    history(
      `a name and its wildcard need no PUT and no second try, where PATCH does ${patch}`,
      async (h) => {
        await h.up([free()]);
        expectFits(h);
        expect(h.acme.authorizations).toMatchObject([{ status: "valid" }, { status: "valid" }]);
        expect(sent(h, "PATCH").map(({ body }) => body.record.ttl)).toEqual([60, 60]);
        expect([sent(h, "PUT"), challenges(h)]).toEqual([[], []]);
      },
      { patch },
    );

  history("a TTL that the API rounds up is waited out too", async (h) => (await h.up([free()]), expectFits(h)), {
    ttlStep: 300,
  });

  history("a preview and a read-only run create nothing", async (h) => {
    await h.preview([account(), free()]);
    h.stack.settings.readOnly = true;
    expect((await h.failingUp([account(), free()])).error).toMatch(/read-only/);
    expect([h.acme.accounts.length, h.acme.orders, sent(h, "PATCH")]).toEqual([1, [], []]);
  });

  history("a CSR of your own gives no key", async (h) => {
    await h.up([free({ dnsNames: undefined, csrPem: await csrFor(["example.org", "www.example.com"]) })]);
    expect(h.stack.entry("site").outputs).toMatchObject({
      privateKeyPem: "",
      certificatePem: expect.stringContaining("BEGIN"),
    });
  });

  history("keyType and profile are followed, and a respelling changes nothing", async (h) => {
    await h.up([free({ keyType: "P-384", profile: "shortlived" })]);
    const { publicKey, validFrom, validTo } = new X509Certificate(pemOf(h));
    expect([publicKey.asymmetricKeyDetails.namedCurve, Date.parse(validTo) - Date.parse(validFrom)]).toEqual([
      "secp384r1",
      6 * DAY,
    ]);
    const respelt = free({
      keyType: "p384",
      profile: "shortlived",
      dnsNames: [" *.Example.COM.", "example.com", "example.com"],
    });
    expect((await h.preview([respelt])).steps).toEqual([]);
    expect((await h.preview([free({ profile: "long" })])).error).toMatch(/does not offer "long". Choose from: classic/);
  });

  history("two certificates for the same names each get their own", async (h) => {
    await h.up([free(), free({ keyType: "p384" }, "spare")]);
    for (const name of ["site", "spare"]) expectFits(h, name);
    expect(sent(h, "PUT")).toEqual([]);
  });

  history("a CNAME that the same run writes is followed", async (h) => {
    const alias = goal("DnsRecord", "alias", record(`${CHALLENGE}.shop`, "CNAME", "proofs.example.org."));
    await h.up([alias, free({ dnsNames: ["shop.example.com"] })]);
    expect(sent(h, "PATCH").map(({ body }) => body.record.name)).toContain("proofs.example.org.");
  });

  history("a name whose DNS is elsewhere is refused until its CNAME is there", async (h) => {
    const outside = h.sandbox.addOutsideZone("customer.example");
    const program = [free({ dnsNames: ["customer.example"] })];
    expect((await h.preview(program)).error).toMatch(/give _acme-challenge.customer.example a CNAME/);
    outside.add(CHALLENGE, "CNAME", `${CHALLENGE}.customer.example.org.`);
    await h.up(program);
  });

  history("someone else's value at the challenge is named and kept, with its TTL", async (h) => {
    h.zone.add(CHALLENGE, "TXT", "theirs", 120);
    expect((await h.up([free()])).said).toMatch(/Leaves _acme-challenge.example.com TXT theirs/);
    expect(challenges(h)).toMatchObject([{ value: "theirs", ttl: 120 }]);
  });

  history("a DnsZone beside it neither fights it nor shows drift", async (h) => {
    const zone = goal("DnsZone", "zone", {
      domain: "example.org",
      records: [{ name: "@", type: "A", values: ["192.0.2.1"] }],
    });
    const program = [free({ dnsNames: ["example.org", "*.example.org"] }), zone];
    await h.up(program);
    expect(await h.preview(program, { refresh: true })).toMatchObject({ steps: [], said: "" });
  });

  history("where DNS is blocked it says so once, waits, and is issued", async (h) => {
    h.sandbox.dnsIsBlocked = true;
    const { said, preview } = await h.up([free(), free({ dnsNames: ["example.org"] }, "other")]);
    expect(preview.said.match(/DNS did not answer/g)).toHaveLength(1);
    expect(said).toMatch(/No answer from .* three minutes after each write/);
  });

  history("a rehearsal has no default authority", async (h) => {
    h.stack.settings.acmeDirectory = undefined;
    expect((await h.preview([free()])).error).toMatch(
      /acmeDirectory .* has no default while mijnhost:baseUrl is on loopback/,
    );
  });
});

history("names that are no host names are refused as such", async (h) => {
  for (const [inputs, message] of [
    [{ dnsNames: ["192.0.2.1"] }, /not a public host name/],
    [{ dnsNames: ["www"] }, /not one full name/],
    [{ dnsNames: undefined, csrPem: WITH_ADDRESS }, /"192.0.2.1", which is not a host name/],
  ])
    expect((await h.preview([free(inputs)])).error).toMatch(message);
});

history("names that are dropped are named", async (h) => {
  await h.up([free()]);
  const { preview } = await h.up([free({ dnsNames: ["example.org"] })]);
  expect(preview.said).toContain("no longer covers *.example.com, example.com.");
});

describe("names that get in each other's way", () => {
  for (const [first, second] of [
    [["example.com", "www.example.com"], ["www.example.com"]],
    [
      ["example.com", "*.example.com"],
      ["api.example.com", "example.com"],
    ],
    [["example.com"], ["*.example.com"]],
  ])
    history(
      `${first} beside ${second} needs no PUT`,
      async (h) => {
        await h.up([free({ dnsNames: first }), free({ dnsNames: second }, "other")]);
        expect([sent(h, "PUT"), challenges(h), h.acme.certificates.length]).toEqual([[], [], 2]);
      },
      { publishMs: 10_000 },
    );

  history("someone else's value with a long TTL does not hold up a wildcard", async (h) => {
    h.zone.add(CHALLENGE, "TXT", "theirs", 86_400);
    await h.up([free()]);
    expect(challenges(h)).toMatchObject([{ value: "theirs" }]);
  });

  history("a name beside the wildcard that covers it is refused, as Let's Encrypt does", async (h) => {
    expect((await h.preview([free({ dnsNames: ["www.example.com", "*.example.com"] })])).error).toMatch(
      /Remove www.example.com/,
    );
  });
});

describe("after a failure", () => {
  history("a challenge record that someone removes never ends in success without a certificate", async (h) => {
    const remove = () => h.zone.remove(CHALLENGE, "TXT");
    const program = [
      free({ dnsNames: ["example.com"] }),
      free({ dnsNames: ["www.example.com", "*.www.example.com"] }, "other"),
    ];
    const faults = [{ method: "PATCH", onHit: () => setTimeout(remove, 20_000) }];
    h.sandbox.behaviour.publishMs = 200_000;
    const { ok } = await h.attempt(program, { faults });
    expect(!!pemOf(h)).toBe(ok);
    await h.up(program);
    expect(challenges(h)).toEqual([]);
  });

  history("a resumed order that fails gives its cause", async (h) => {
    h.stack.timeoutSeconds = 20;
    await h.failingUp([free()]);
    Object.assign(h.stack, { timeoutSeconds: 3600 });
    h.sandbox.behaviour.holdValidation = true;
    expect((await h.failingUp([free()])).error).toMatch(/did not validate .*No TXT record found/);
    expect(challenges(h)).toEqual([]);
  });

  history("an overloaded authority is asked again", async (h) => {
    const answer = { status: 503, body: { type: "urn:ietf:params:acme:error:rateLimited", detail: "Service busy" } };
    await h.up([free()], {
      faults: [
        { path: /authorization/, skip: 2, answer },
        { path: /newOrder/, answer },
      ],
    });
    expectFits(h);
  });

  history("a domain whose DNS is elsewhere is renewed where DNS is blocked", async (h) => {
    h.sandbox.addOutsideZone("customer.example").add(CHALLENGE, "CNAME", `${CHALLENGE}.customer.example.org.`);
    const program = [free({ dnsNames: ["customer.example"] })];
    await h.up(program);
    h.stack.pause(70 * DAY);
    h.sandbox.dnsIsBlocked = true;
    await h.up(program);
    expect(h.acme.certificates).toHaveLength(2);
    expect((await h.preview([free({ dnsNames: ["other.example"] })])).error).toMatch(/DNS could not show/);
  });

  history("a failed validation gives its cause and leaves no record", async (h) => {
    h.sandbox.behaviour.holdValidation = true;
    expect((await h.failingUp([free()])).error).toMatch(/did not validate .*No TXT record found/);
    expect(challenges(h)).toEqual([]);
    h.sandbox.behaviour.holdValidation = false;
    await h.up([free()]);
  });

  history("a timeout names the nameserver, and the next run resumes the order", async (h) => {
    h.stack.timeoutSeconds = 20;
    expect((await h.failingUp([free()])).error).toMatch(/Timed out.*Not served yet by 127/);
    h.stack.timeoutSeconds = 3600;
    await h.up([free()]);
    expect([h.acme.orders.length, challenges(h)]).toEqual([1, []]);
  });

  history("an order that another stack has finished with its own key is placed afresh", async (h) => {
    const program = [free({ dnsNames: ["example.com"] })];
    await h.failingUp(program, { path: /finalize/, answer: { status: 500 }, times: Infinity });
    // The authority gives the same open order to any client of the account that asks for these names.
    const other = new FastStack(h.sandbox);
    expect([(await other.up(program)).ok, h.acme.orders.length]).toEqual([true, 1]);
    await h.up(program);
    expectFits(h);
    expect(h.acme.orders).toHaveLength(2);
  });

  history("a revert keeps the old certificate, and removes the records", async (h) => {
    await h.up([free()]);
    const pem = pemOf(h);
    await h.failingUp([free({ dnsNames: ["example.org"] })], {
      path: /challenge/,
      answer: { status: 500 },
      times: Infinity,
    });
    expect([pemOf(h), challenges(h)]).toEqual([pem, []]);
    await h.up([free()]);
    expect([pemOf(h), challenges(h)]).toEqual([pem, []]);
  });

  history("a kill at any request leaves nothing that the next run does not clear away", async (h) => {
    for (let skip = 0, killed = true; killed; skip++) {
      const program = [free({ dnsNames: [`n${skip}.example.com`, `*.n${skip}.example.com`] })];
      killed = (
        await h.attempt(program, { faults: [{ skip, answer: "hang", afterEffect: true, onHit: () => h.stack.kill() }] })
      ).killed;
      await h.up(program);
      expectFits(h);
      expect(challenges(h)).toEqual([]);
    }
  });

  history("what a killed run left for an order that has expired is found in the account's orders", async (h) => {
    await h.attempt([free()], {
      faults: [{ method: "PATCH", answer: "hang", afterEffect: true, onHit: () => h.stack.kill() }],
    });
    h.stack.pause(8 * DAY);
    await h.up([free()]);
    expect(challenges(h)).toEqual([]);
  });

  history("a rate limit gives its time, and nothing is asked before that", async (h) => {
    for (let n = 0; n < 5; n++) await h.up([free({}, `copy${n}`)]);
    expect((await h.failingUp([free()])).error).toMatch(/rate limit.*Run again after 2027-01-08 \d\d:\d\d UTC/);
    expect((await h.failingUp([free()])).error).toMatch(/Run again after 2027-01-08/);
    expect(h.acme.rateLimited).toHaveLength(1);
    h.stack.pause(7 * DAY);
    await h.up([free()]);
  });
});

describe("renewal", () => {
  const down = { path: /acme/, answer: { status: 503 }, times: Infinity };

  history("a quiet preview makes one request, and passes when the authority is down", async (h) => {
    const program = [account(), free()];
    await h.up(program);
    const before = h.sandbox.requests.length;
    expect(await h.preview(program)).toMatchObject({ steps: [], said: "" });
    expect(h.sandbox.requests.slice(before)).toMatchObject([
      { method: "GET", path: expect.stringContaining("renewalInfo") },
    ]);
    h.sandbox.inject(down);
    expect(await h.preview(program)).toMatchObject({ ok: true, steps: [] });
  });

  history("comes when the window opens, and names the certificate that it replaces", async (h) => {
    await h.up([free()]);
    h.acme.certificates[0].windowOpensAt = Date.now() + DAY;
    expect((await h.preview([free()])).steps).toEqual([]);
    h.stack.pause(DAY);
    expect((await h.up([free()])).preview.said).toMatch(/Renews the free certificate that expires on 2027-04-01/);
    expect(h.acme.orders[1].replaces).toBe(h.acme.certificates[0].renewalId);
    expectFits(h);
  });

  history("comes with a third left, whatever the window, and goes on when replaces is rejected", async (h) => {
    await h.up([free()]);
    Object.assign(h.acme.certificates[0], { windowOpensAt: Date.now() + 80 * DAY });
    h.stack.pause(59 * DAY);
    expect((await h.preview([free()])).steps).toEqual([]);
    h.stack.pause(DAY);
    h.acme.certificates[0].renewalId = "forgotten";
    await h.up([free()]);
    expect(h.acme.certificates).toHaveLength(2);
  });

  for (const [what, spoil] of Object.entries({
    "the authority is down": (h) => h.sandbox.inject(down),
    "its directory refuses": (h) => h.sandbox.inject({ path: /directory/, answer: { status: 404 }, times: Infinity }),
    "the API is down": (h) => h.sandbox.inject({ path: /domains/, answer: { status: 502 }, times: Infinity }),
    "a CAA record bars it": (h) => h.zone.add("@", "CAA", '0 issue ";"'),
  }))
    history(`when ${what}, only warns until a sixth is left`, async (h) => {
      await h.up([free()]);
      const pem = pemOf(h);
      const night = async (days) => {
        h.stack.pause(days * DAY);
        spoil(h);
        expect((await h.stack.preview([free()])).ok).toBe(true);
        return h.stack.up([free()]);
      };
      const { ok, messages } = await night(74);
      expect([ok, messages.at(-1).text]).toEqual([
        true,
        expect.stringMatching(/The present certificate stays.*From 2027-03-17/),
      ]);
      expect((await night(2)).ok).toBe(false);
      expect(pemOf(h)).toBe(pem);
      expectFits(h);
    });

  history(
    "a certificate that is due from the start is renewed once in a run",
    async (h) => {
      await h.up([free()]);
      await h.up([free()]);
      expect(h.acme.certificates).toHaveLength(2);
    },
    { certificateAgeDays: 70 },
  );
});

describe("another directory", () => {
  history("issues anew, as a loss", async (h) => {
    h.stack.settings.acmeDirectory = staging(h);
    await h.up([free()]);
    delete h.stack.settings.acmeDirectory;
    expect((await h.up([free()])).preview.said).toMatch(/\[loss\] Replaces the certificate from .*acme-staging/);
    expect(h.acme.orders).toMatchObject([{ replaces: undefined }]);
  });

  history("needs a token for leaving Let's Encrypt", async (h) => {
    await h.up([free()]);
    const { outputs } = h.stack.entry("site");
    outputs.__mijnhost = outputs.__mijnhost.replaceAll(h.sandbox.settings.acmeDirectory, LETS_ENCRYPT);
    const [, confirmChange] = /set confirmChange: "(.*)"/.exec((await h.preview([free()])).error);
    await h.up([free({ confirmChange })]);
    expect(h.acme.certificates).toHaveLength(2);
  });
});

history("deleting revokes only when that is asked, and a review calls only that a loss", async (h) => {
  await h.up([free(), free({ revokeOnDelete: true }, "spare")]);
  const { preview } = await h.up([]);
  expect(reviewed(preview).losses).toMatchObject([
    { resource: expect.stringContaining("spare"), text: expect.stringMatching(/^Revokes the certificate/) },
  ]);
  expect(h.acme.certificates.map(({ revoked }) => revoked).sort()).toEqual([false, true]);
});
