const { managed } = require("../../support/direct");
const { record } = require("../../support/inputs");
const { sandboxWith } = require("../../support/sandbox");

const WWW = record("www", "A", "192.0.2.1");

test.each([
  ["DnsRecord", { ...WWW, ttl: "5m" }, "ttl: must be a number, in digits and without a unit."],
  ["DnsRecord", { ...WWW, ttl: 1.5 }, "ttl: must be a whole number."],
  ["DnsRecord", { ...WWW, adopt: "maybe" }, "adopt: must be true or false."],
  ["DnsRecord", { ...WWW, values: "192.0.2.1" }, "values: must be a list, also for one value."],
  ["DnsRecord", { ...WWW, name: ["www"] }, "name: must be text."],
  ["DnsZone", { domain: "example.com", records: ["www"] }, "records[0]: must be an object, with keys and values."],
  ["DnsZone", { domain: "example.com", records: [{ name: "www", type: "A" }] }, "records[0].values: is required."],
])("a %s with an input of the wrong type is told the right form: %j", async (kind, inputs, message) => {
  await expect(managed(await sandboxWith(), kind).preview(inputs)).rejects.toThrow(message);
});
