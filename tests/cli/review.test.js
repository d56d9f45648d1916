// Previews that are hard to bring about. tests/projects/previews.test.js has the real ones.
const { formatLine, parseLine } = require("../../provider/framework/format/lines");
const { accountTag, stateTag } = require("../../provider/framework/format/saved-delete");
const { markdown } = require("../../cli/review/markdown");
const { readPreview } = require("../../cli/review/preview");
const { review } = require("../../cli/review/review");
const { mijnhost } = require("../support/cli");

const urn = (kind, name, type = `mijnhost:index:${kind}`) => `urn:pulumi:dev::site::${type}::${name}`;
const said = (kind, name, line) => ({ urn: urn(kind, name), severity: "info", message: `${formatLine(line)}\n` });
const creation = (kind, name, inputs) => ({ op: "create", urn: urn(kind, name), newState: { inputs } });
const deletion = (kind, oldState, op = "delete") => ({ op, urn: urn(kind, "old"), oldState });
const text = (steps, diagnostics) => JSON.stringify({ steps, diagnostics, changeSummary: { same: 1 } }, null, 4);
const reviewed = async (...parts) => review(await readPreview([Buffer.from(text(...parts))]));
const run = (input, ...args) => mijnhost({ env: {} }, ["review", ...args], { input });

const ACCOUNT = { host: "mijn.host", customer: "70001" };
const described = (...holdings) => ({ __mijnhostDelete: JSON.stringify({ account: accountTag(ACCOUNT), holdings }) });
const CANCELS = {
  object: "the server 7",
  key: "77",
  says: "Cancels it.",
  loses: true,
  saves: { euros: 10, per: "month" },
};
const SERVER = { id: "vps-1", outputs: described(CANCELS) };
const WITHOUT_KEY = { id: "vps-1", outputs: described({ ...CANCELS, key: undefined }) };
const order = (cost) => [[creation("Vps", "new")], [said("Vps", "new", { says: "Orders.", cost })]];

test.each([
  { says: "plain" },
  { says: "the server 7", takeover: { account: ACCOUNT, isPaid: true } },
  { says: "@ TXT a, of customer 1 at b in example.com", takeover: { account: { host: "127.0.0.1:8484" } } },
  { says: "It has gone.", drift: true, gone: "3c4d" },
  { says: "a wipe", loses: true, unknown: true },
  { says: "an order", cost: { euros: 9.95, per: "once" } },
  { says: "an order", cost: { euros: undefined, per: "month" } },
  { says: "a cancellation", cost: { euros: 8, per: "year" }, saves: true },
  { says: "a finding", error: true },
])("reads back the line %j", (line) => expect(parseLine(formatLine(line))).toEqual(line));

const takeover = (says, account = ACCOUNT) => [said("Vps", "new", { says, takeover: { account } })];
const gone = ({ id, outputs }) => [said("Vps", "old", { says: "Gone.", drift: true, gone: stateTag(id, outputs) })];

test.each([
  ["a server", SERVER, [], 1],
  ["a server that is retained", { ...SERVER, retainOnDelete: true }, [], 0],
  ["what its description calls no loss", { outputs: described({ says: "Forgets it." }) }, [], 0],
  ["an entry without a description", { outputs: {} }, [], 1],
  ["an entry whose description is a secret", { outputs: { __mijnhostDelete: "[secret]" } }, [], 1],
  ["a server whose takeover is announced", SERVER, takeover("the server 7"), 0],
  ["a server that state format 3 names without a key", WITHOUT_KEY, takeover("the server 7"), 0],
  ["such a server, while another is taken over", WITHOUT_KEY, takeover("the server 8"), 1],
  ["a server, while another is taken over", SERVER, takeover("the server 8"), 1],
  [
    "a server, while one of its id is taken over in another account",
    SERVER,
    takeover("the server 7", { ...ACCOUNT, customer: "70002" }),
    1,
  ],
  ["a server that a refresh found gone", SERVER, gone(SERVER), 0],
  ["a server, while the entry that it replaced has gone", SERVER, gone({ ...SERVER, id: "vps-0" }), 1],
])("deleting %s", async (_, state, diagnostics, losses) => {
  const steps = [deletion("Vps", state), creation("Vps", "new", { adoptId: "7" })];
  expect((await reviewed(steps, diagnostics)).losses).toHaveLength(losses);
});

test("a replaced record is lost once, however its steps are listed", async () => {
  const old = { outputs: described({ says: "example.com: - www A 192.0.2.1", loses: true }) };
  const steps = ["create-replacement", "replace", "delete-replaced"].map((op) => deletion("DnsRecord", old, op));
  for (const some of [steps, [steps[1]], [steps[2]]])
    expect((await reviewed(some)).losses).toEqual([
      { resource: "DnsRecord old", text: "example.com: - www A 192.0.2.1" },
    ]);
});

test("a delete that is left over from an earlier replacement counts beside a new one", async () => {
  const next = { id: "vps-2", outputs: described({ says: "Forgets it." }) };
  const steps = ["replace", "delete-replaced"].map((op) => deletion("Vps", next, op));
  expect((await reviewed([...steps, deletion("Vps", SERVER, "delete-replaced")])).losses).toHaveLength(1);
});

test("a price that is not known is said to be so, and counts as a charge", async () => {
  const { code, stdout } = await run(text(...order({ per: "month" })), "--fail-on", "Charge");
  expect(stdout).toContain("**One price is not known yet**");
  expect(stdout).not.toContain("€0.00");
  expect(code).toBe(3);
});

test("an order is a charge even when a cancellation outweighs it, and a cancellation alone is none", async () => {
  const [steps, diagnostics] = order({ euros: 4, per: "month" });
  const both = await run(text([...steps, deletion("Vps", SERVER)], diagnostics), "--fail-on", "charge");
  expect([both.code, both.stdout]).toEqual([3, expect.stringContaining("**-€6.00 a month**")]);
  expect((await run(text([deletion("Vps", SERVER)]), "--fail-on", "charge")).code).toBe(0);
});

test("another provider's changes are listed, without its messages", async () => {
  const bucket = urn("", "logs", "aws:s3/bucket:Bucket");
  const result = await reviewed([{ op: "delete", urn: bucket }], [{ urn: bucket, severity: "info", message: "hush" }]);
  expect(markdown(result)).toContain("`aws:s3/bucket:Bucket logs`: delete");
  expect(JSON.stringify(result)).not.toContain("hush");
});

test("names and values stay text", async () => {
  const name = "a: `b` <img src=x>\n# c\u001b[2J";
  const { label } = require("../../cli/review/resources").nameOf(urn("DnsRecord", name));
  const line = { severity: "info", message: `warning: ${label}: [loss] - @ TXT \`\`\`\`[x](y) @team\n\n` };
  const printed = markdown(await reviewed([creation("DnsRecord", name, { domain: "<b>.example" })], [line]));
  const outsideCode = printed.replace(/(`+).*?[^`]\1(?!`)/gs, "");
  expect(printed).toContain("[x](y) @team");
  expect(outsideCode).not.toMatch(/[<@[`]|# c/);
  expect(printed).not.toContain("\u001b");
});

test.each([
  ["a BOM and CRLF", (json) => Buffer.from(`\ufeff${json.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", (json) => Buffer.from(`\ufeff${json}`, "utf16le")],
  ["other output around it", (json) => Buffer.from(`warning: {old}\n${json}\nA new version is out\n`)],
])("reads a preview with %s", async (_, save) => {
  expect(review(await readPreview([save(text(...order({ euros: 4, per: "once" })))])).cost.once).toBe(4);
});

test.each([
  ["", /input is empty/],
  ["Previewing update (dev): hush", /not the whole output/],
  [text([creation("Vps", "hush")]).slice(0, -40), /not the whole output/],
  ['{"version":3,"deployment":{}}', /not the whole output/],
  ['{"sequence":0}\n{"sequence":1}', /stream of events/],
])("refuses %j, without quoting it", async (input, message) => {
  const { code, stdout, stderr } = await run(input);
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringMatching(message)]);
  expect(stderr).not.toContain("hush");
});

test("refuses input above the limit before it ends", async () => {
  const chunk = Buffer.alloc(2 ** 26);
  const endless = (function* () {
    for (;;) yield chunk;
  })();
  await expect(readPreview(endless)).rejects.toThrow(/limit of 256 MB/);
});

test("a preview without its summary has failed, and an empty one has no changes", async () => {
  expect(await run('{"steps":[]}')).toMatchObject({ code: 1, stdout: expect.stringContaining("failed") });
  expect(await run(text([]))).toMatchObject({ code: 0, stdout: "## No changes\n" });
});
