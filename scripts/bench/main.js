// Times DNS under the real CLI, with default waits and default --parallel. Usage: main.js [--runs N] [--only records|zone|account]
require("../lib/isolate");
const os = require("node:os");
const { parseArgs } = require("node:util");
const { LATENCY_MS, measure } = require("./measure");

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
      { name: `preview ${count} zones`, command: "preview", program, rows: 0 },
      { name: `create ${count} zones`, command: "up", program, rows: 2 },
      { name: `refresh ${count} zones`, command: "refresh", rows: 2, repeats: 3 },
    ],
  };
}

const SCENARIOS = [
  {
    group: "records",
    contenders: ["ours", "floor", "baseline"],
    steps: [
      { name: "create 100 records", command: "up", program: records, rows: 100 },
      // A refresh is so short that one timing is mostly noise.
      { name: "refresh them", command: "refresh", rows: 100, repeats: 7 },
      { name: "destroy them", command: "destroy", rows: 0 },
    ],
  },
  zoneScenario(1000),
  zoneScenario(10_000),
  accountScenario(30),
  accountScenario(300),
];

/** By group. Each is a label, a figure, and whether that meets its target. */
function targets(results) {
  const atMost = (label, figure, limit) => [`${label}, at most ${limit}`, figure, figure <= limit];
  const requests = (name, limit) => atMost(`${name}: requests`, results[name].ours.requests, limit);
  const near = (rival, name, limit) =>
    atMost(`${name}: times the time of ${rival}`, results[name].ours.seconds / results[name][rival].seconds, limit);
  const writes = (name, speedUp) => {
    const figure = results[name].baseline.seconds / results[name].ours.seconds;
    return [
      requests(name, 125),
      atMost(`${name}: PUTs`, results[name].ours.puts, 0),
      [`${name}: times faster than the baseline, at least ${speedUp}`, figure, figure >= speedUp],
    ];
  };
  const growth = (verb, key) =>
    atMost(
      `${verb} 10000 against 1000: growth of ${key}`,
      results[`${verb} a zone of 10000`].ours[key] / results[`${verb} a zone of 1000`].ours[key],
      10,
    );
  return {
    records: () => [
      ...writes("create 100 records", 4),
      requests("refresh them", 5),
      near("floor", "refresh them", 1.3),
      ...writes("destroy them", 4),
    ],
    zone: () =>
      ["create", "change"].flatMap((verb) => [
        requests(`${verb} a zone of 1000`, 10),
        near("floor", `${verb} a zone of 1000`, 3),
        ...["seconds", "cpuSeconds", "megabytes"].map((key) => growth(verb, key)),
      ]),
    account: () => [
      requests("preview 300 zones", 310),
      requests("create 300 zones", 1510),
      requests("refresh 300 zones", 310),
      near("roundTrip", "refresh 300 zones", 1.3),
    ],
  };
}

const round = (number) => Number(number.toFixed(2));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function main() {
  const { values } = parseArgs({ options: { runs: { type: "string", default: "3" }, only: { type: "string" } } });
  const runs = Number(values.runs);
  const scenarios = SCENARIOS.filter(({ group }) => group === (values.only ?? group));
  if (scenarios.length === 0) throw new Error("--only takes records, zone or account.");
  if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number from 1.");
  console.log(
    `${LATENCY_MS} ms of latency, ${os.availableParallelism()} cores, Node ${process.version}, the median of ${runs}. Each run takes about 6 minutes.`,
  );
  const results = {};
  for (const scenario of scenarios) {
    const { contenders, steps } = scenario;
    const samples = [];
    for (let run = 0; run < runs; run++) samples.push(...(await measure(scenario)));
    for (const { name } of steps) {
      const medians = (all) =>
        Object.fromEntries(Object.keys(all[0]).map((key) => [key, round(median(all.map((timing) => timing[key])))]));
      const timings = (contender) =>
        samples.filter((sample) => sample.step === name && sample.contender === contender).map(({ timing }) => timing);
      results[name] = Object.fromEntries(contenders.map((contender) => [contender, medians(timings(contender))]));
      console.log(`\n${name} (memory and CPU are the provider process's)`);
      console.table(results[name]);
    }
  }
  const groups = [...new Set(scenarios.map(({ group }) => group))];
  for (const [label, figure, met] of groups.flatMap((group) => targets(results)[group]())) {
    console.log(`${met ? "met   " : "MISSED"} ${label}: ${round(figure)}`);
    if (!met) process.exitCode = 1;
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
