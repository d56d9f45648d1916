// The sandbox against the reference, over plain HTTP.
const net = require("node:net");
const { csrFor } = require("../support/inputs");
const { sandboxWith } = require("../support/sandbox");

let sandbox;
beforeEach(async () => (sandbox = await sandboxWith({ orderMs: Infinity })));

async function call(request, body, key = sandbox.apiKey) {
  const [method, path] = request.split(" ");
  const response = await fetch(sandbox.url + path, {
    method,
    headers: { "API-key": key },
    body: body && JSON.stringify(body),
  });
  return { http: response.status, ...(await response.json()) };
}

const ORDER = { product_id: 11, image_id: 1, hostname: "web.example.com", ssh_key_id: 1 };
const RECORD = { name: "www.example.com.", type: "A", value: "192.0.2.1" };

test.each([
  ["POST /vps/products", undefined, 400, "Wrong request method"],
  ["GET /domains/extensions/?page=9", undefined, 400, "Page out of range"],
  ["GET /certificates/7", undefined, 400, "Certificate not found"],
  ["POST /certificates/order", { product_id: 61, duration: 9 }, 400, "Package or duration not available"],
  ["POST /certificates/csr", {}, 400, "Missing or invalid subject field"],
  ["POST /vps/7/reinstall", { image_id: 1 }, 400, "No access to this VPS"],
  ["POST /vps/x/reinstall", { image_id: 1 }, 400, "No valid VPS ID provided"],
  ["GET /domains/availability/", undefined, 400, "No domain set"],
  ["GET /domains/availability/example", undefined, 400, "Your domain request contains an empty extension"],
  ["DELETE /domains/example.com/dns", {}, 400, "No record provided. Use the 'record' object to pass a DNS record."],
  ["DELETE /domains/example.com/dns", { record: RECORD }, 404, "Record not found"],
  ["DELETE /domains/example.org/dns", { record: RECORD }, 400, "You have no access to this resource."],
  ["PUT /domains/example.com/dns", { records: [] }, 400, "No records provided"],
  ["GET /domains/contacts/7", undefined, 400, "Profile not found or does not belong to customer"],
  ["GET /domains/contacts/x", undefined, 400, "No profile ID set"],
  ["GET /affiliate/commissions/7", undefined, 404, "Commission not found"],
])("%s gives the documented error", async (request, body, status, status_description) => {
  expect(await call(request, body)).toEqual({ http: status, status, status_description });
});

test.each([
  ["valid", "wrong", "No valid API key set"],
  ["expired", "sandbox-key", "API key has expired"],
  ["not-whitelisted", "sandbox-key", "Remote IP address is not found in the API key whitelist"],
])("a %s key %s is a 401", async (keyState, key, status_description) => {
  sandbox.account.keyState = keyState;
  expect(await call("GET /domains/", undefined, key)).toMatchObject({ http: 401, status_description });
});

test("an order charges at once and each time, and delivers later", async () => {
  await call("POST /vps/order", ORDER);
  await call("POST /vps/order", ORDER);
  expect([sandbox.ledger.length, sandbox.account.servers.length]).toEqual([2, 0]);
  sandbox.finishOrders();
  expect((await call("POST /vps/order", ORDER)).status_description).toBe("Duplicate hostname");
  expect((await call("POST /vps/order", { ...ORDER, hostname: "b.example.com", product_id: "11" })).http).toBe(400);
});

test("a certificate is issued only once its record is in the zone", async () => {
  const { id } = sandbox.account.addCertificate();
  await call(`POST /certificates/${id}/request`, {
    profile_id: sandbox.account.addContact("office").id,
    csr: await csrFor(["example.com"]),
    validation_method: "dns",
    approver_email: "a@example.com",
  });
  const { data } = await call(`GET /certificates/${id}`);
  expect(data).toMatchObject({ certificate_status: "REQ", certificate: null });
  const [{ dns_record, dns_type, dns_value }] = data.validation;
  sandbox.zone.add(`${dns_record}.`, dns_type, `${dns_value}.`);
  expect((await call(`GET /certificates/${id}`)).data.certificate_status).toBe("ACT");
});

test.each([
  ["replace-all", ["192.0.2.1"]],
  ["replace-one", ["192.0.2.1", "192.0.2.9"]],
  ["append", ["192.0.2.1", "192.0.2.8", "192.0.2.9"]],
])("PATCH as %s", async (patch, values) => {
  sandbox.behaviour.patch = patch;
  sandbox.zone.add("www", "A", "192.0.2.8").add("www", "A", "192.0.2.9");
  await call("PATCH /domains/example.com/dns", { record: { ...RECORD, ttl: 60 } });
  expect(sandbox.zone.values("www", "A")).toEqual(values);
});

test("with lag, a read can be stale after a fresh one", async () => {
  sandbox.behaviour.lagMs = 600_000;
  await call("PATCH /domains/example.com/dns", { record: { ...RECORD, ttl: 60 } });
  let sizes = "";
  while (sizes.length < 12) sizes += (await call("GET /domains/example.com/dns")).data.records.length;
  expect(sizes).toContain("10");
});

test("the test set-up refuses any host but loopback", () => {
  // With its own lookup, the socket could reach nothing even if the guard were gone.
  const lookup = jest.fn();
  expect(() => net.connect({ host: "blocked.invalid", port: 443, lookup })).toThrow(/only loopback/);
  expect(lookup).not.toHaveBeenCalled();
});

test.each([
  [false, null],
  [true, expect.stringMatching(/^\d+$/)],
])("each account has its own rate limit (retryAfter: %s)", async (retryAfter, header) => {
  const sandbox = await sandboxWith({ requestsPerMinute: 2, retryAfter, minuteMs: 3_600_000 });
  sandbox.addAccount("other-key");
  const answers = [];
  for (const key of [sandbox.apiKey, sandbox.apiKey, sandbox.apiKey, "other-key"])
    answers.push(await fetch(`${sandbox.url}/whoami`, { headers: { "API-key": key } }));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
  expect(answers[2].headers.get("Retry-After")).toEqual(header);
});
