// Times DNS under the real CLI, with default waits and default --parallel.
// Usage: main.js [--runs N] [--only records|zone|account|previews|certificates|growth] [--against CHECKOUT]
require("../lib/isolate");
const os = require("node:os");
const path = require("node:path");
const { parseArgs } = require("node:util");
const { measureGrowth } = require("./growth");
const { LATENCY_MS, measure } = require("./measure");
const { MISSED, targets } = require("./targets");

const domain = "example.com";
const sets = (count, octet = 1) =>
  Array.from({ length: count }, (_, n) => ({ name: `host${n}`, type: "A", values: [`192.0.2.${octet}`] }));
const records = (sdk) => sets(100).map((set) => new sdk.DnsRecord(set.name, { domain, ...set }));
const zone = (count, octet) => (sdk) =>
  new sdk.DnsZone("zone", { domain, records: sets(count, octet), ignoreRecords: [{ name: "foreign" }] });

const zoneScenario = (count) => ({
  group: "zone",
  contenders: ["ours", "floor"],
  steps: ["create", "change"].map((verb, n) => ({
    name: `${verb} a zone of ${count}`,
    command: "up",
    program: zone(count, n + 1),
    rows: count,
  })),
});

/** Adopted zones that each need a PUT, as they gain a set of two values. */
function accountScenario(count) {
  const domains = Array.from({ length: count }, (_, n) => `site${n}.example`);
  const declared = [
    { name: "foreign", type: "A", values: ["192.0.2.200"] },
    { name: "@", type: "MX", values: ["10 a.example.net.", "20 b.example.net."] },
  ];
  const program = (sdk) =>
    domains.map((name) => new sdk.DnsZone(name, { domain: name, records: declared, adopt: true }));
  return {
    group: "account",
    contenders: ["ours", "roundTrip"],
    domains,
    steps: [
      { name: `create ${count} zones`, command: "up", program, rows: 2 },
      { name: `refresh ${count} zones`, command: "refresh", rows: 2, repeats: 3 },
    ],
  };
}

/** The previews that plan every zone. */
function previewScenario(count) {
  const domains = Array.from({ length: count }, (_, n) => `site${n}.example`);
  const foreign = { name: "foreign", type: "A", values: ["192.0.2.200"] };
  const declaring = (more) => (sdk) =>
    domains.map((name) => new sdk.DnsZone(name, { domain: name, records: [foreign, ...more], adopt: true }));
  return {
    group: "previews",
    contenders: ["ours", "plugin", "floor"],
    domains,
    steps: [
      { name: `preview ${count} new zones`, command: "preview", program: declaring([]), rows: 0 },
      { name: `adopt ${count} zones`, command: "up", program: declaring([]), rows: 0 },
      { name: `preview a change to ${count} zones`, command: "preview", program: declaring(sets(1)), rows: 0 },
    ],
  };
}

/** Each certificate is for a name and its wildcard, in a zone of its own. */
function certificateScenario(count) {
  const domains = Array.from({ length: count }, (_, n) => `site${n}.example`);
  function program(sdk) {
    const { privateKeyPem: accountKeyPem } = new sdk.AcmeAccount("acme", { acceptTerms: true });
    for (const name of domains) new sdk.AcmeCertificate(name, { accountKeyPem, dnsNames: [name, `*.${name}`] });
  }
  const step = { name: `issue ${count} certificates`, command: "up", options: { parallel: 32 }, program, rows: 0 };
  return {
    group: "certificates",
    contenders: ["ours"],
    domains,
    behaviour: { publishMs: 10_000, acmeCachesDns: true },
    steps: [step],
  };
}

const SCENARIOS = [
  {
    group: "records",
    contenders: ["ours", "floor", "baseline", "sharedRead", "ownRead"],
    steps: [
      { name: "create 100 records", command: "up", program: records, rows: 100 },
      // A refresh is so short that one timing is mostly noise.
      { name: "refresh them", command: "refresh", rows: 100, repeats: 15, skips: ["sharedRead", "ownRead"] },
      { name: "destroy them", command: "destroy", rows: 0 },
    ],
  },
  zoneScenario(1000),
  zoneScenario(10_000),
  accountScenario(30),
  accountScenario(300),
  previewScenario(300),
  certificateScenario(1),
  certificateScenario(30),
];

const round = (number) => Number(number.toFixed(2));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function mediansByContender(samples) {
  const timings = {};
  for (const { contender, timing } of samples) (timings[contender] ??= []).push(timing);
  const medians = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, round(median(all.map((timing) => timing[key])))]));
  return Object.fromEntries(Object.entries(timings).map(([contender, all]) => [contender, medians(all)]));
}

async function main() {
  const { values } = parseArgs({
    options: { runs: { type: "string", default: "3" }, only: { type: "string" }, against: { type: "string" } },
  });
  const runs = Number(values.runs);
  const groups = Object.keys(targets()).filter((group) => group === (values.only ?? group));
  if (groups.length === 0) throw new Error("--only takes records, zone, account, previews, certificates or growth.");
  const against = values.against && path.resolve(values.against);
  const scenarios = SCENARIOS.filter(({ group }) => groups.includes(group)).map((scenario) => ({
    ...scenario,
    against,
    contenders: scenario.contenders.toSpliced(1, 0, ...(against && scenario.contenders.length > 1 ? ["other"] : [])),
  }));
  if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number from 1.");
  console.log(
    `${LATENCY_MS} ms of latency, ${os.availableParallelism()} cores, Node ${process.version}, the median of ${runs}.`,
  );
  // The first program in this process also loads Pulumi's own modules, which no contender should pay for.
  await measure({
    against,
    contenders: [against ? "other" : [], "floor"].flat(),
    steps: [{ command: "up", program: zone(1, 1), rows: 1 }],
  });
  const results = {};
  for (const scenario of scenarios) {
    const samples = [];
    for (let run = 0; run < runs; run++) samples.push(...(await measure(scenario)));
    for (const { name } of scenario.steps) {
      results[name] = mediansByContender(samples.filter(({ step }) => step === name));
      console.log(`\n${name} (memory and CPU are the provider process's)`);
      console.table(results[name]);
    }
  }
  if (groups.includes("growth")) {
    const growth = measureGrowth(runs);
    console.log("\nCPU seconds for an input and for ten times that");
    console.table(growth);
    Object.assign(results, growth);
  }
  for (const [label, figure, verdict] of groups.flatMap((group) => targets(results)[group]())) {
    console.log(`${verdict.padEnd(7)} ${label}: ${round(figure)}`);
    if (verdict === MISSED) process.exitCode = 1;
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
