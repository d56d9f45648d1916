// Starts the slow files first, so that no core is left with one at the end. In a fresh clone jest goes by a file's size,
// and the slowest files are among the shortest.
const { default: Sequencer } = require("@jest/test-sequencer");

const SLOWEST_FIRST = [
  /histories\.test|sabotage|package\.test|moving\.test/,
  /\/tests\/(engine|projects|model|sweep)\//,
  /./,
];
const rank = ({ path }) => SLOWEST_FIRST.findIndex((pattern) => pattern.test(path));

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => rank(a) - rank(b));
  }
};
