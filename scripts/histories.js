// Plays random histories against the rules in tests/model/, and prints what broke.
require("tsx/cjs");
require("./lib/isolate");
const fs = require("node:fs");
const path = require("node:path");
const { InvalidArgumentError, program } = require("commander");
const { play } = require("../tests/model/play");
const { prepareCsrs } = require("../tests/model/resources");
const { explain, search } = require("../tests/model/search");
const { transcript } = require("../tests/model/transcript");

function wholeNumber(text) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

async function playOne(history) {
  await prepareCsrs();
  const outcome = await play(history);
  console.log(transcript(history, outcome));
  return outcome.rule === undefined;
}

async function playMany({ runs, seed, explain: explained, transcripts }) {
  const started = performance.now();
  const totals = { commands: 0, requests: 0, faults: 0 };
  if (transcripts) fs.mkdirSync(transcripts, { recursive: true });
  const onPlayed = ({ seed: played, history, outcome }) => {
    if (transcripts) fs.writeFileSync(path.join(transcripts, `${played}.txt`), `${transcript(history, outcome)}\n`);
    for (const { requests, hits } of outcome.log.filter((item) => item.command)) {
      totals.commands++;
      totals.requests += requests.length;
      totals.faults += hits.length;
    }
  };
  const findings = await search({ seed, runs, onPlayed });
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  for (const finding of findings.slice(0, explained))
    console.log(`Seed ${finding.seeds[0]}. ${await explain(finding)}\n`);
  for (const { group, seeds } of findings)
    console.log(`${seeds.length} x ${group} (seeds ${seeds.slice(0, 3).join(", ")})`);
  const failed = findings.reduce((sum, { seeds }) => sum + seeds.length, 0);
  console.log(
    `${runs} histories from seed ${seed} in ${seconds} s: ${totals.commands} commands, ${totals.requests} requests, ` +
      `${totals.faults} faults. ${failed} broke a rule.`,
  );
  return failed === 0;
}

program
  .option("--runs <count>", "how many histories to play", wholeNumber, 2000)
  .option("--seed <number>", "the seed of the first; each next one takes the next number", wholeNumber, 1)
  .option("--explain <count>", "how many findings to shrink and print in full", wholeNumber, 5)
  .option(
    "--transcripts <folder>",
    "write what each history said and sent to <folder>/<seed>.txt, to compare with diff -r",
  )
  .option("--history <json>", "play only this history, as a finding prints it", (text) => JSON.parse(text))
  .action(async (options) => {
    process.exitCode = (await (options.history ? playOne(options.history) : playMany(options))) ? 0 : 1;
  })
  .parseAsync();
