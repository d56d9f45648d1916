// Plays many histories, and groups those that break a rule.
const fc = require("fast-check");
const { histories } = require("./histories");
const { play } = require("./play");
const { prepareCsrs } = require("./resources");
const { transcript } = require("./transcript");

const MOST_SHRINKS = 400;

/** Failures that differ only in ids, values and the names of resources are one finding. */
const groupOf = ({ rule, message }) =>
  `${rule}: ${message.split("\n")[0]}`
    .replace(/\b(first|second)-\w+/g, "V")
    .replace(/\b_\w+|\S+\.ca\.invalid/g, "V")
    .replace(/\b(web|db|www|site|first|second|cert|twin|zone|home|shop|dns)(2*|-\w+)\b/g, "R")
    .replace(/\d+/g, "N")
    .slice(0, 170);

/** Even seeds run as the plugin does. The mode is not drawn, so it has no effect on a seed's steps. */
const historiesAt = (seed) => histories.map((history) => ({ ...history, canDefer: seed % 2 === 0 }));

/** Each history has a seed of its own, so that any one can be played again without those before it. */
const historyAt = (seed) => fc.sample(historiesAt(seed), { seed, numRuns: 1, unbiased: true })[0];

/** The smallest history found that fails as the one of this seed does. */
async function shrink(seed, group) {
  let plays = 0;
  const fails = async (history) => {
    const outcome = await play(history);
    return outcome.rule !== undefined && groupOf(outcome) === group;
  };
  const holds = async (history) => ++plays > MOST_SHRINKS || !(await fails(history));
  const property = fc.asyncProperty(historiesAt(seed), holds);
  const { counterexample } = await fc.check(property, { seed, numRuns: 1, unbiased: true });
  if (!counterexample) throw new Error(`The history of seed ${seed} failed once and then passed: ${group}`);
  // fast-check drops steps and faults. Resources that play no part are dropped here.
  let [history] = counterexample;
  for (const slot of history.slots) {
    const steps = history.steps.filter((step) => step.slot !== slot);
    const smaller = { ...history, slots: history.slots.filter((other) => other !== slot), steps };
    if (await fails(smaller)) history = smaller;
  }
  return history;
}

/** Every timer and every failed request makes an error, and their stack traces are slow to take. */
function withoutStacks(work) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  return work().finally(() => (Error.stackTraceLimit = limit));
}

/** Plays the histories of `runs` seeds from `seed` on. Gives `{ group, rule, seeds }` for each finding, commonest first. */
async function search({ seed, runs, onPlayed }) {
  await prepareCsrs();
  const findings = new Map();
  for (let next = seed; next < seed + runs; next++) {
    const history = historyAt(next);
    const outcome = await withoutStacks(() => play(history));
    onPlayed?.({ seed: next, history, outcome });
    if (!outcome.rule) continue;
    const group = groupOf(outcome);
    if (!findings.has(group)) findings.set(group, { group, rule: outcome.rule, seeds: [] });
    findings.get(group).seeds.push(next);
  }
  return [...findings.values()].sort((a, b) => b.seeds.length - a.seeds.length);
}

/** A finding's first history, shrunk, with all that was said and sent. */
async function explain({ group, seeds }) {
  const history = await shrink(seeds[0], group);
  return transcript(history, await play(history));
}

module.exports = { explain, historyAt, search };
