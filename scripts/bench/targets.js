// What the benchmark's figures are held against.
const { JOBS } = require("./growth");

const [MET, MISSED] = ["met", "MISSED"];

/** By group. Each is a label, a figure, and a verdict. */
function targets(results) {
  const atMost = (label, figure, limit) => [`${label}, at most ${limit}`, figure, figure <= limit ? MET : MISSED];
  const requests = (name, limit) => atMost(`${name}: requests`, results[name].ours.requests, limit);
  const near = (rival, name, limit) =>
    atMost(`${name}: times the time of ${rival}`, results[name].ours.seconds / results[name][rival].seconds, limit);
  const writes = (name, speedUp) => {
    const figure = results[name].baseline.seconds / results[name].ours.seconds;
    return [
      requests(name, 150),
      atMost(`${name}: PUTs`, results[name].ours.puts, 0),
      [`${name}: times faster than the baseline, at least ${speedUp}`, figure, figure >= speedUp ? MET : MISSED],
      near("sharedRead", name, 1.4),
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
    growth: () => Object.keys(JOBS).map((name) => atMost(`${name}: growth of CPU time`, results[name].growth, 10)),
    certificates: () => [
      atMost(
        "an account and two names: requests to the authority",
        results["issue 1 certificates"].ours.toAuthority,
        18,
      ),
      atMost(
        "issue 30 certificates: times the time of one",
        results["issue 30 certificates"].ours.seconds / results["issue 1 certificates"].ours.seconds,
        2,
      ),
    ],
    previews: () =>
      ["preview 300 new zones", "preview a change to 300 zones"].flatMap((name) => {
        const { plugin, floor } = results[name];
        return [
          requests(name, 340),
          near("floor", name, 2.5),
          atMost(`${name}: requests of the plugin`, plugin.requests, 320),
          atMost(`${name}: the plugin's time, in times that of floor`, plugin.seconds / floor.seconds, 2),
        ];
      }),
    account: () => [
      requests("create 300 zones", 1510),
      requests("refresh 300 zones", 310),
      near("roundTrip", "refresh 300 zones", 1.3),
    ],
  };
}

module.exports = { MISSED, targets };
