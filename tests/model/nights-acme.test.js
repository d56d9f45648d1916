// Two years of the documented nightly job, for a free certificate. The authority has the habits of public ones.
const { acmeAccountKey } = require("../support/inputs");
const { withVirtualSandbox } = require("../support/virtual-sandbox");
const { runNight } = require("../support/workflow");
const { HABITS } = require("./acme-habits");
const { DAY, Site } = require("./site");

const always = (details) => (sandbox) => sandbox.inject({ times: Infinity, ...details });
const FAULTS = [
  always({ path: /acme/, answer: { status: 503 } }),
  always({ path: /newOrder/, answer: "reset", afterEffect: true }),
  (sandbox) => (sandbox.behaviour.holdValidation = true),
  always({ method: "PATCH", answer: { status: 502 }, afterEffect: true }),
  always({ path: /finalize/, answer: "hang", afterEffect: true }),
  always({ method: "DELETE", answer: { status: 500 } }),
  (sandbox) => (sandbox.behaviour.publishMs = DAY / 4),
  always({ path: /certificate/, answer: "html" }),
  always({ path: /newOrder/, answer: { status: 429, headers: { "Retry-After": "7200" } } }),
  (sandbox) => (sandbox.dnsIsBlocked = true),
  always({ path: /domains/, answer: { status: 503 } }),
];

// Six days leave two nights for a renewal, so there none is missed and only the first has a fault.
test.each([
  [90, 3, (day) => day % 5 === 0 || day % 90 >= 83],
  [45, 2, (day) => day % 5 === 0],
  [6, 1, () => false],
])(
  "at a lifetime of %i days, with %i faulty nights in each renewal, no day has an expired certificate",
  (acmeDays, faultyNights, isMissed) =>
    withVirtualSandbox({ ...HABITS, acmeDays, acmeCachesDns: true, acmeBadNonces: 0.05 }, async (sandbox) => {
      const { acme, behaviour, clock, zone } = sandbox;
      const inputs = { accountKeyPem: acmeAccountKey(acme), dnsNames: ["example.com", "*.example.com"] };
      const site = new Site(sandbox, [{ kind: "AcmeCertificate", name: "site", inputs }]);
      const start = Date.now();
      await site.pulumi(["up"]);
      let [faults, tries] = [0, 0];
      for (let day = 1; day <= 730; day++) {
        sandbox.clearFaults();
        Object.assign(sandbox, { dnsIsBlocked: false });
        Object.assign(behaviour, { holdValidation: false, publishMs: 54_000 });
        clock.skip(start + day * DAY - Date.now());
        expect(site.daysLeft("site")).toBeGreaterThan(0);
        if (isMissed(day)) continue;
        const held = acme.certificates.find(({ chainPem }) => chainPem === site.outputs("site").fullChainPem);
        tries = held.windowOpensAt <= Date.now() ? tries + 1 : 0;
        const isFaulty = tries > 0 && tries <= faultyNights;
        if (isFaulty) FAULTS[faults++ % FAULTS.length](sandbox);
        const { green } = await runNight(site.pulumi);
        expect([day, green]).toEqual([day, true]);
        if (!isFaulty) expect(zone.records).toEqual([]);
        if (site.outputs("site").fullChainPem !== held.chainPem) tries = 0;
      }
      expect(faults).toBeGreaterThan(FAULTS.length);
      expect(acme.rateLimited).toEqual([]);
      expect(sandbox.requests.filter(({ method }) => method === "PUT")).toEqual([]);
    }),
);
