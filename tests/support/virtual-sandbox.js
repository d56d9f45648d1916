// The sandbox without sockets and on the virtual clock: the provider's requests are handed straight to `serve`.
const crypto = require("node:crypto");
const { promisify } = require("node:util");
const axios = require("axios");
const { CHANNELS } = require("../../provider/dns/live/query");
const { DEFAULT_BEHAVIOUR } = require("../../sandbox/behaviour");
const { DAY_MS } = require("../../sandbox/dates");
const { reply } = require("../../sandbox/dns/server");
const { BASE_PATH, serve } = require("../../sandbox/serve");
const { World } = require("../../sandbox/world");
const { isWrite } = require("./requests");
const { VirtualClock } = require("./virtual-clock");

const ORIGIN = "http://127.0.0.1:1";

/** What `startSandbox` gives, short of a server. A fault may also have `when`, a test of the request's method. */
function unservedSandbox({ domains = ["example.com"], ...behaviour } = {}) {
  const world = new World({ ...DEFAULT_BEHAVIOUR, ...behaviour });
  const account = world.addAccount("sandbox-key");
  for (const domain of domains) account.addDomain(domain);
  const [faults, requests] = [[], []];
  const sandbox = {
    world,
    account,
    requests,
    apiKey: account.apiKey,
    behaviour: world.behaviour,
    ledger: world.ledger,
    acme: world.acme,
    acmeStaging: world.acmeStaging,
    addOutsideZone: (...zone) => world.addOutsideZone(...zone),
    addOutsideDomain: (...domain) => world.addOutsideDomain(...domain),
    handOver: (name) => world.handOver(name),
    zone: account.domains[0]?.zone,
    addAccount: (key) => world.addAccount(key),
    inject: (fault) => void faults.push({ ...fault }),
    clearFaults: () => void faults.splice(0),
    finishOrders: () => world.advance(Infinity),
    writes: () => requests.filter(isWrite),
    /** Sees each request before it is served, which gives it its `answer`. It may return a function, to be called afterwards. */
    onRequest: undefined,
    async serve(incoming, response) {
      const after = sandbox.onRequest?.(incoming);
      const active = faults.filter(({ when }) => when?.(incoming.method) ?? true);
      await serve(world, { faults: active, requests }, incoming, response);
      after?.();
    },
  };
  return sandbox;
}

function exchange(sandbox, { method = "GET", url, data, headers, signal, responseType }) {
  if (!url.startsWith(`${ORIGIN}/`)) throw new Error(`${url} is not the sandbox.`);
  return new Promise((resolve, reject) => {
    const fail = (code) => reject(new axios.AxiosError(code, code));
    if (signal?.aborted) return fail("ERR_CANCELED");
    signal?.addEventListener("abort", () => fail("ERR_CANCELED"));
    // Failing to parse an empty body would be the sandbox's slowest step.
    const body = typeof data === "string" ? data : JSON.stringify(data ?? null);
    const incoming = {
      method,
      body,
      url: url.slice(ORIGIN.length),
      headers: { "api-key": headers["API-key"], host: new URL(ORIGIN).host },
      socket: { resetAndDestroy: () => fail("ECONNRESET") },
      async *[Symbol.asyncIterator]() {
        yield body;
      },
    };
    const writeHead = (status, sent) => ({
      end(text) {
        const named = Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]);
        const parsed = () => (text.startsWith("{") ? JSON.parse(text) : text);
        incoming.answer = text;
        resolve({ status, headers: Object.fromEntries(named), data: responseType ? Buffer.from(text) : parsed() });
      },
    });
    sandbox.serve(incoming, { writeHead }).catch(reject);
  });
}

/** While `sandbox.dnsIsBlocked`, no query is answered. */
const dnsChannel = (sandbox, transport) => (_, query, receive) => {
  if (!sandbox.dnsIsBlocked) receive(reply(sandbox.world, query, transport));
  return () => {};
};

const signed = new Map();

/** Signing and verifying would take most of the time, so the authority does each piece of work once. */
function rememberingAuthority(clock, { issue, requestedNames }) {
  const once = async (key, work) => {
    // An ACME order's CSR, which is not PEM, is seldom seen twice.
    if (!key.startsWith("-----")) return clock.during(work());
    if (!signed.has(key)) signed.set(key, work());
    return structuredClone(await clock.during(signed.get(key)));
  };
  return {
    requestedNames: (csr) => once(csr, () => requestedNames(csr)),
    issue(csr, names, from, days) {
      const day = csr.startsWith("-----") ? from - (from % DAY_MS) : from;
      return once(`${csr} ${day} ${days}`, () => issue(csr, names, day, days));
    },
  };
}

/** Ids and passwords that are the same in every run of a seed. They leave the world's own series of draws alone. */
function seededCrypto(seed) {
  let draws = 0;
  const randomBytes = (outputLength) =>
    crypto.createHash("shake128", { outputLength }).update(`${seed} ${++draws}`).digest();
  const randomUUID = () =>
    randomBytes(15)
      .toString("hex")
      .replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
  return { randomBytes, randomUUID };
}

/** Cryptography runs on other threads, whose speed must not decide what happens first. */
function cryptographyInTurn(clock) {
  const { subtle } = crypto.webcrypto;
  const inTurn =
    (work) =>
    (...args) =>
      clock.inTurn(work(...args));
  const generateKeyPair = Object.assign(crypto.generateKeyPair.bind(crypto), {
    [promisify.custom]: inTurn(promisify(crypto.generateKeyPair)),
  });
  return [
    replace(crypto, { generateKeyPair }),
    ...["importKey", "exportKey", "sign", "verify"].map((name) =>
      replace(subtle, { [name]: inTurn(subtle[name].bind(subtle)) }),
    ),
  ];
}

/** Sets properties, and returns the function that puts the old ones back. */
function replace(object, properties) {
  const before = Object.fromEntries(Object.keys(properties).map((key) => [key, object[key]]));
  Object.assign(object, properties);
  return () => Object.assign(object, before);
}

/** Lends `use` a sandbox. Time, chance and HTTP belong to it meanwhile, so only one can be in use in a process. */
async function withVirtualSandbox(options, use) {
  const clock = new VirtualClock();
  const sandbox = unservedSandbox({ latencyMs: 40, orderMs: 2000, taskMs: 2000, ...options });
  const settings = {
    apiKey: sandbox.apiKey,
    baseUrl: ORIGIN + BASE_PATH,
    dnsServer: "127.0.0.1:1",
    acmeDirectory: `${ORIGIN}/acme/directory`,
  };
  // Once the caller is killed, nothing that it still tries to send arrives.
  Object.assign(sandbox, { clock, settings, callerIsDead: false });
  sandbox.world.authority = rememberingAuthority(clock, sandbox.world.authority);
  const undo = [
    replace(axios, { request: (config) => (sandbox.callerIsDead ? new Promise(() => {}) : exchange(sandbox, config)) }),
    replace(CHANNELS, { udp: dnsChannel(sandbox, "udp"), tcp: dnsChannel(sandbox, "tcp") }),
    ...cryptographyInTurn(clock),
    replace(crypto, seededCrypto(sandbox.behaviour.seed)),
    replace(Math, { random: () => sandbox.world.random() }),
  ];
  try {
    return await use(sandbox);
  } finally {
    undo.forEach((restore) => restore());
    clock.uninstall();
  }
}

module.exports = { unservedSandbox, withVirtualSandbox };
