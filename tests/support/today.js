// A date of the test's own choice, for what counts days: the real one may be a month's last, or change during the test.
const SHIFTED_CLOCK = require.resolve("./shifted-clock");
require(SHIFTED_CLOCK);

process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(SHIFTED_CLOCK)}`;

/** Makes it noon UTC of this date, here and in the commands that start from now on. */
function setToday(date) {
  delete process.env.TEST_CLOCK_SHIFT_MS;
  process.env.TEST_CLOCK_SHIFT_MS = String(Date.parse(`${date}T12:00:00Z`) - Date.now());
}

module.exports = { setToday };
