// The hardest histories of free certificates. acme-authorities.test.js plays them, and each must catch its saboteurs.
const { resolve } = require("../../sandbox/dns/resolver");
const { FastStack } = require("../support/fast-stack");
const { account, challenges, expectFits, free, pemOf, sent } = require("./acme-written");

const LOOK_EVERY_MS = 200;
const TWO_NAMES = { dnsNames: ["example.com", "example.org"] };
const WWW = { dnsNames: ["www.example.com"] };
const problem = (status, type, more) => ({ status, body: { type: `urn:ietf:params:acme:error:${type}` }, ...more });

function expectOneOrder(h) {
  expectFits(h);
  expect([h.acme.orders.length, h.acme.certificates.length, challenges(h)]).toEqual([1, 1, []]);
}

/** Runs two stacks at once, the second `delayMs` after the first. */
async function race(h, programs, delayMs) {
  const { sandbox } = h;
  const view = Object.create(sandbox, { clock: { value: { run: (work) => work } } });
  const stacks = programs.map(() => Object.assign(new FastStack(view), { timeoutSeconds: 3600 }));
  const runs = stacks.map(async (stack, n) => {
    await new Promise((start) => setTimeout(start, n * delayMs));
    return stack.up(programs[n]);
  });
  const results = await sandbox.clock.run(Promise.all(runs));
  expect(results.flatMap(({ errors }) => errors)).toEqual([]);
  for (const stack of stacks) expectFits({ stack });
  expect([sent(h, "PUT"), challenges(h)]).toEqual([[], []]);
}

/** Gives the zone a wildcard, and a fault that notes each moment of its run at which one of these names does not resolve. */
function watchWildcard(h, names) {
  h.zone.add("*", "A", "192.0.2.1");
  h.stack.pause(60_000);
  const outages = [];
  const resolves = (name) => resolve(h.sandbox.world, `${name}.`, "A").answers.some(({ type }) => type === "A");
  const look = () => outages.push(...names.filter((name) => !resolves(name)));
  return { outages, watch: { onHit: () => setInterval(look, LOOK_EVERY_MS) } };
}

const temporaryRows = (h) => [...challenges(h), ...h.zone.records.filter(({ type }) => type === "CNAME")];

async function twoAccounts(h, inputs) {
  const stacks = [new FastStack(h.sandbox), new FastStack(h.sandbox)];
  for (const stack of stacks) await stack.up([account()]);
  return stacks.map((stack) => [free({ ...inputs, accountKeyPem: stack.entry("acme").outputs.privateKeyPem })]);
}

const TRIALS = {
  async "a failed answer to the second name"(h) {
    h.sandbox.behaviour.acmeValidationMs = 4000;
    await h.up([free(TWO_NAMES)], { faults: [{ path: /challenge/, skip: 1, answer: { status: 503 } }] });
    expectOneOrder(h);
    expect(h.sandbox.requests.filter(({ path }) => path.includes("challenge")).map(({ status }) => status)).toEqual([
      200, 503, 200,
    ]);
  },

  async "an answer whose reply is lost"(h) {
    h.sandbox.behaviour.acmeValidationMs = 20_000;
    await h.up([free(TWO_NAMES)], { faults: [{ path: /challenge/, answer: "reset", afterEffect: true }] });
    expectOneOrder(h);
  },

  async "an answer that the authority drops"(h) {
    const start = Date.now();
    await h.up([free(TWO_NAMES)], { faults: [{ path: /challenge/, answer: { status: 200, body: {} } }] });
    expectOneOrder(h);
    expect(Date.now() - start).toBeLessThan(600_000);
  },

  async "a replica that lags"(h) {
    h.sandbox.behaviour.acmeLagMs = 5000;
    const faults = [/\/order\//, /challenge/, /finalize/].map((path) => ({ path, answer: problem(404, "malformed") }));
    await h.up([free(TWO_NAMES)], { faults });
    expectOneOrder(h);
  },

  async "limits that soon pass"(h) {
    const faults = [
      { path: /newOrder/, times: 3, answer: { status: 429, body: "<html>" } },
      { path: /challenge/, answer: problem(429, "rateLimited", { headers: { "Retry-After": "90" } }) },
      { path: /finalize/, answer: problem(429, "rateLimited") },
    ];
    await h.up([free(TWO_NAMES)], { faults });
    expectOneOrder(h);
  },

  async "two accounts that write at the same moment"(h) {
    await race(h, await twoAccounts(h), h.delayMs ?? 0);
  },

  async "two accounts that prove a name which only a wildcard serves"(h) {
    const programs = await twoAccounts(h, WWW);
    const { outages, watch } = watchWildcard(h, ["www.example.com"]);
    h.sandbox.inject(watch);
    await race(h, programs, h.delayMs ?? 0);
    expect(temporaryRows(h)).toEqual([]);
    // The manual's limit: one stack can remove a CNAME just as the other needs it, and that one then writes it again.
    expect(outages.length * LOOK_EVERY_MS).toBeLessThanOrEqual(1000);
  },

  "one account in two stacks": (h) => race(h, [[free()], [free()]], h.delayMs ?? 0),

  async "a name that only a wildcard serves"(h) {
    const { outages, watch } = watchWildcard(h, ["www.example.com", "other.example.com"]);
    const { preview } = await h.up([free(WWW)], { faults: [watch] });
    expect(preview.said).toMatch(/temporary CNAMEs keep it resolving/);
    expect(preview.said).not.toContain("[loss]");
    expect([outages, temporaryRows(h), sent(h, "PUT")]).toEqual([[], [], []]);
  },

  async "an authority that goes down while the challenge stands"(h) {
    const { outages, watch } = watchWildcard(h, ["www.example.com"]);
    await h.failingUp([free(WWW)], watch, { path: /challenge/, answer: { status: 503 }, times: Infinity });
    expect([outages, temporaryRows(h)]).toEqual([[], []]);
    await h.up([free(WWW)]);
    expectOneOrder(h);
  },

  async "a chain that is damaged"(h) {
    await h.up([free()]);
    const pem = pemOf(h);
    const damage = () => {
      const issued = h.acme.certificates.at(-1);
      issued.chainPem = issued.chainPem.slice(0, -200);
    };
    const { error } = await h.failingUp([free(TWO_NAMES)], { path: /\/certificate\//, onHit: damage });
    expect([error, pemOf(h)]).toEqual([expect.stringMatching(/is damaged or incomplete/), pem]);
    await h.up([free(TWO_NAMES)]);
    expectFits(h);
  },
};

module.exports = { expectOneOrder, problem, temporaryRows, TRIALS, TWO_NAMES, watchWildcard, WWW };
