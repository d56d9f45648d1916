// Lists, and answers of any size.
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { created } = require("../../support/direct");
const { VPS } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const OUT_OF_RANGE = { status: 400, description: "Page out of range" };
const ok = (data, beside) => ({ status: 200, body: { status: 200, data, ...beside } });
const rows = (from, count) => Array.from({ length: count }, (_, n) => ({ id: from + n, hostname: "a.example" }));
const page = (from, count, pagination) => ok({ vps: rows(from, count), pagination });

async function answering(...answers) {
  const sandbox = await sandboxWith();
  answers.forEach((answer, n) => sandbox.inject({ answer, times: n === answers.length - 1 ? Infinity : 1 }));
  return { sandbox, client: new MijnHostClient(sandbox.settings) };
}

test("lists that answer their first page with Page out of range are empty, and block no order", async () => {
  const sandbox = await sandboxWith();
  sandbox.inject({ path: "/orders/", answer: OUT_OF_RANGE, times: Infinity });
  sandbox.inject({ path: "/vps/", answer: OUT_OF_RANGE, times: 2 });
  expect((await created(sandbox, "Vps", VPS)).outputs.vpsId).toBe(String(sandbox.account.servers[0].id));
});

const [TOTAL, BESIDE] = [{ total: 250 }, { meta: { last_page: 2 } }];
test.each([
  ["a total and no limit", [page(0, 100, TOTAL), page(100, 100, TOTAL), page(200, 50, TOTAL)], 250],
  ["has_more", [page(0, 3, { has_more: true }), page(3, 1, { has_more: false })], 4],
  ["paging beside the data", [ok(rows(0, 2), BESIDE), ok(rows(2, 2), BESIDE)], 4],
  ["a full page and no paging", [page(0, 100), page(100, 7)], 107],
  ["a full page that is the last", [page(0, 100), OUT_OF_RANGE], 100],
  ["a full page that comes again", [page(0, 100), page(0, 100)], 100],
  ["a row that leaves meanwhile", [page(0, 2, { total: 3 }), OUT_OF_RANGE, page(1, 2, { total: 2 })], 2],
])("a list with %s is read whole", async (_, answers, count) => {
  const { sandbox, client } = await answering(...answers);
  expect(new Set((await client.vps.list()).map(({ vpsId }) => vpsId)).size).toBe(count);
  expect(sandbox.requests).toHaveLength(answers.length);
});

test.each([
  ["gives its first page again", [page(0, 25, TOTAL)]],
  ["has no rows", [page(0, 0, TOTAL)]],
])("a list that promises more and %s is an error", async (_, answers) => {
  const { client } = await answering(...answers);
  await expect(client.vps.list()).rejects.toThrow(/pages of the list do not add up/);
});

const text = (data) => ({ status: 200, body: `{"status":200,"data":${data}}` });
const repeated = (item, count) => `[${Array(count).fill(item).join()}]`;
test.each([
  ["a million empty rows", () => text(`{"records":${repeated("{}", 1e6)}}`), "50000 rows"],
  ["200,000 rows", () => ok({ vps: rows(0, 200_000) }), "50000 rows"],
  ["a total of 200,000", () => page(0, 100, { total: 200_000 }), "50000 rows"],
  ["a million rows in short lists", () => text(repeated(repeated("{}", 1000), 1000)), "500000 values"],
  ["nesting 20,000 deep", () => text("[".repeat(20_000) + "]".repeat(20_000)), "32 levels"],
  ["33 MB", () => ok("x".repeat(33 * 2 ** 20)), "32 MB"],
  ["2,000 pages", () => page(0, 1, { total_pages: 2000 }), "1000 pages"],
])("an answer with %s is refused, and not asked for again", async (_, answer, limit) => {
  const { sandbox, client } = await answering(answer());
  await expect(client.vps.list()).rejects.toThrow(`is over the limit of ${limit}`);
  expect(sandbox.requests).toHaveLength(1);
});

test("an answer at the limits is read, and brackets in text do not count", async () => {
  const { client } = await answering(ok({ note: `\\"${"[,".repeat(60_000)}\\`, vps: rows(0, 50_000) }));
  expect(await client.vps.list()).toHaveLength(50_000);
});

test("an order whose answer is too large may have been placed", async () => {
  const { client } = await answering(text("[".repeat(40) + "]".repeat(40)));
  await expect(client.certificates.order("61", 1)).rejects.toMatchObject({ unclear: true, transient: false });
});
