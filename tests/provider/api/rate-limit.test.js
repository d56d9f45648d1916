// All times here are on a virtual clock.
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { managed, newRun } = require("../../support/direct");
const { VPS, record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");
const { inVirtualTime } = require("./virtual-time");

const ROW = { name: "www.example.com.", type: "A", value: "192.0.2.1", ttl: 300 };
const ORDER = { productId: "11", imageId: "1", hostname: "web.example.com", sshKeyId: "1" };
const TOO_MANY = { status: 429 };
const retryAfter = (value) => ({ status: 429, headers: { "Retry-After": String(value) } });

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));
const refusedShare = ({ requests }) => requests.filter(({ status }) => status === 429).length / requests.length;
const offsets = ({ requests }) => requests.map(({ at }) => at - requests[0].at);

async function withClient(options, settings, work) {
  const sandbox = await sandboxWith(options);
  await inVirtualTime((flight) =>
    work(sandbox, new MijnHostClient({ ...sandbox.settings, pollInterval: undefined, ...settings }), flight),
  );
}

test.each([
  [40, false],
  [1, false],
  [40, true],
])("40 zones deploy at 60 requests a minute, %i at a time (Retry-After: %s)", async (parallel, told) => {
  const domains = Array.from({ length: 40 }, (_, n) => `site${n}.example`);
  const sandbox = await sandboxWith({ domains, requestsPerMinute: 60, retryAfter: told });
  const zonefile = Array.from({ length: 12 }, (_, n) => `host${n} 300 IN A 192.0.2.${n + 1}\n`).join("");
  await inVirtualTime(async () => {
    for (const command of ["preview", "up"]) {
      const run = newRun(sandbox, { pollInterval: undefined, timeout: 600 });
      const left = [...domains];
      await times(parallel, async () => {
        while (left.length > 0) await managed(sandbox, "DnsZone")[command]({ domain: left.pop(), zonefile }, run);
      });
    }
  });
  expect(domains.map((domain) => sandbox.account.zone(domain).records.length)).toEqual(Array(40).fill(12));
  expect(refusedShare(sandbox)).toBeGreaterThan(0);
  expect(refusedShare(sandbox)).toBeLessThanOrEqual(0.2);
});

describe.each([
  ["DnsRecord", record("www", "A", "192.0.2.1")],
  ["Vps", VPS],
])("a read that a %s shares with others", (kind, inputs) => {
  async function createWith(answer, timeout) {
    const sandbox = await sandboxWith();
    sandbox.inject({ path: /dns$|products/, answer });
    const progress = [];
    const subject = { kind, name: "it", log: { progress: (line) => progress.push(line), notice() {}, warn() {} } };
    let outcome;
    await inVirtualTime(async () => {
      const started = Date.now();
      const { failures } = await newRun(sandbox, { pollInterval: undefined, timeout }).check(subject, {}, inputs);
      outcome = { failures, progress, seconds: (Date.now() - started) / 1000 };
    });
    return outcome;
  }

  test("says that it waits for the rate limit", async () => {
    expect(await createWith(retryAfter(40), 600)).toMatchObject({
      failures: [],
      progress: expect.arrayContaining(["Waiting for the rate limit of the API (next try in 40 s)"]),
    });
  });

  test("does not wait past the timeout", async () => {
    const { failures, seconds } = await createWith(retryAfter(40), 8);
    expect(failures).toEqual([expect.stringMatching(/429.*raise customTimeouts/)]);
    expect(seconds).toBeLessThan(8);
  });
});

test.each([
  [5, 1000],
  [20, 60_000],
  [60, 60_000],
])("the pace adapts to %i requests in %i ms", (requestsPerMinute, minuteMs) =>
  withClient({ requestsPerMinute, minuteMs }, {}, async (sandbox, client) => {
    const api = client.forOperation({ deadline: Infinity });
    await times(240, () => api.account.whoami());
    expect(refusedShare(sandbox)).toBeLessThanOrEqual(0.2);
    expect(offsets(sandbox).at(-1)).toBeLessThan((2 * 240 * minuteMs) / requestsPerMinute);
  }),
);

test("the full pace comes back after a stray 429", () =>
  withClient({}, {}, async (sandbox, client) => {
    sandbox.inject({ answer: TOO_MANY });
    for (let n = 0; n < 100; n++) await client.account.whoami();
    expect(offsets(sandbox).at(-1)).toBe(offsets(sandbox).at(-10));
  }));

test("all views share 16 places", () =>
  withClient({}, {}, async (_, client, flight) => {
    await times(50, () => client.forOperation({}).account.whoami());
    expect(flight.most).toBe(16);
  }));

test("requestsPerMinute spaces the requests, so that none is refused", () =>
  withClient({ requestsPerMinute: 30 }, { requestsPerMinute: " 30 " }, async (sandbox, client) => {
    await times(40, () => client.account.whoami());
    expect(offsets(sandbox)).toEqual(Array.from({ length: 40 }, (_, n) => n * 2000));
    expect([refusedShare(sandbox), jest.getTimerCount()]).toEqual([0, 0]);
  }));

test("Retry-After pauses every operation, and each says so", () =>
  withClient({}, {}, async (sandbox, client) => {
    const [first, second] = [jest.fn(), jest.fn()];
    sandbox.inject({ answer: retryAfter(7) });
    const order = client.forOperation({ progress: first }).vps.order(ORDER);
    await client.pace.sleep(1000);
    await Promise.all([order, client.forOperation({ progress: second }).account.whoami()]);
    expect(offsets(sandbox).slice(0, 2)).toEqual([0, 7000]);
    expect([first, second].map(({ mock }) => mock.calls)).toEqual([
      [["Waiting for the rate limit of the API (next try in 7 s)"]],
      [["Waiting for the rate limit of the API (next try in 6 s)"]],
    ]);
    expect(sandbox.ledger).toHaveLength(1);
  }));

test("a Retry-After past the deadline fails at once, and is still honoured", () =>
  withClient({}, {}, async (sandbox, client) => {
    const started = Date.now();
    sandbox.inject({ answer: retryAfter(3600) });
    await expect(client.domains.list()).rejects.toMatchObject({ kind: "rate-limit", retryAfterMs: 3_600_000 });
    await expect(client.vps.order(ORDER)).rejects.toMatchObject({ kind: "rate-limit", unclear: false });
    expect([sandbox.requests.length, Date.now(), jest.getTimerCount()]).toEqual([1, started, 0]);
  }));

test("without Retry-After it waits until the deadline", () =>
  withClient({ requestsPerMinute: 0 }, {}, async (sandbox, client) => {
    const deadline = Date.now() + 300_000;
    await expect(client.forOperation({ deadline }).domains.list()).rejects.toThrow(/mijnhost:requestsPerMinute/);
    expect([Date.now(), jest.getTimerCount()]).toEqual([deadline, 0]);
    expect(sandbox.requests.length).toBeLessThan(20);
  }));

test.each([[TOO_MANY], [{ status: 500 }]])("a cancellation ends the wait after %j at once", (answer) =>
  withClient({}, {}, async (sandbox, client) => {
    sandbox.inject({ answer, times: Infinity });
    const read = client.forOperation({}).domains.list();
    await client.pace.sleep(100);
    client.cancel();
    const cancelledAt = Date.now();
    await expect(read).rejects.toThrow(/cancelled/);
    expect(Date.now()).toBe(cancelledAt);
    await jest.runAllTimersAsync();
    expect(sandbox.requests).toHaveLength(1);
  }),
);

describe("with resend: false", () => {
  test.each([[TOO_MANY], [{ status: 500 }], ["reset"], [{ status: 400, description: "DNS records not managed" }]])(
    "a write answered by %j is sent once, and a read again",
    (answer) =>
      withClient({}, {}, async (sandbox, client) => {
        const api = client.forOperation({ resend: false }).forOperation({ resend: true });
        sandbox.inject({ answer, times: 2 });
        await expect(api.dns.deleteRecord("example.com", ROW)).rejects.toThrow(/DELETE/);
        expect(await api.dns.records("example.com")).toEqual([]);
        expect(sandbox.requests.map(({ method }) => method)).toEqual(["DELETE", "GET", "GET"]);
        if (answer === TOO_MANY) expect(offsets(sandbox)[1]).toBe(1000);
      }),
  );

  test("a write goes before the reads that wait", () =>
    withClient({}, { requestsPerMinute: 60 }, async (sandbox, client) => {
      const reads = times(4, () => client.account.whoami());
      await Promise.all([reads, client.forOperation({ resend: false }).dns.upsertRecord("example.com", ROW)]);
      expect(sandbox.requests.map(({ method }) => method)).toEqual(["GET", "PATCH", "GET", "GET", "GET"]);
    }));

  test("a write that a long pause has made stale is not sent", () =>
    withClient({}, {}, async (sandbox, client) => {
      sandbox.inject({ answer: retryAfter(30) });
      const read = client.account.whoami();
      await client.pace.sleep(1);
      const write = client.forOperation({ resend: false }).dns.upsertRecord("example.com", ROW);
      await expect(write).rejects.toMatchObject({ kind: "rate-limit", unclear: false });
      await read;
      expect(sandbox.writes()).toEqual([]);
    }));
});
