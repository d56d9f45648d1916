const { inspect } = require("node:util");
const { MijnHostClient } = require("pulumi-mijnhost/client");
const { redactor } = require("../../../provider/shared/redact");

const redact = (text, secrets) => redactor(secrets)(text);
const { sandboxWith } = require("../../support/sandbox");

const SECRET = `p@ss "w/ö"&(rd)\\`;

test.each([
  SECRET,
  SECRET.toUpperCase(),
  encodeURIComponent(SECRET),
  "p%40ss+%22w%2F%C3%B6%22%26%28rd%29%5C",
  JSON.stringify(SECRET).slice(1, -1),
  'p@ss \\"w\\/\\u00f6\\"&(rd)\\\\',
  "p@ss &quot;w/ö&quot;&amp;(rd)\\",
])("the spelling %s is hidden", (spelling) => {
  expect(redact(`Bad code=${spelling}.`, [SECRET])).toBe("Bad code=[secret].");
});

test.each([
  ["Code 1 of order 1001, or %201", ["1"], "Code [secret] of order 1001, or %20[secret]"],
  ["a secret and [secret]", ["secret"], "a [secret] and [secret]"],
  ["abcdefgh", ["abcdef", "abcdefgh"], "[secret]"],
  ["left alone", ["", " ", ".*", "\ud800"], "left alone"],
  ["got padded!", [" padded\r\n"], "got [secret]!"],
  [`bad line ${"B".repeat(64)}`, [`${"A".repeat(64)}\n${"B".repeat(64)}\n`], "bad line [secret]"],
])("%j with %j gives %j", (text, secrets, expected) => expect(redact(text, secrets)).toBe(expected));

test("a secret of any length is hidden", () => {
  const secret = Array.from({ length: 20_000 }, (_, n) => n).join();
  expect(redact(`<${secret}>`, [secret])).toMatch(/^<(\[secret\])+>$/);
});

test("an operation's secrets are hidden in errors and in an order's texts", async () => {
  const sandbox = await sandboxWith({ orderMs: Infinity });
  const api = new MijnHostClient(sandbox.settings).forOperation({ secrets: ["moving-code"] }).forOperation({});
  const id = await api.domains.order({ domain: "taken.example", type: "transfer", transferCode: "moving-code" });
  sandbox.account.orders[0].error = "The code moving-code is wrong";
  for (const order of [await api.orders.get(id), ...(await api.orders.list())])
    expect(order.errors).toEqual(["The code [secret] is wrong"]);
  sandbox.inject({ answer: { status: 400, description: `${"x".repeat(495)}moving-code` } });
  const error = await api.nameservers.getRaw("moving-code").catch((thrown) => thrown);
  expect(error.message).toMatch(/^GET \/domains\/nameservers\/\[secret\] failed/);
  expect(inspect([error, api], { depth: 10 })).not.toMatch(/movin|sandbox-key/);
});
