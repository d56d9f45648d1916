const { exports: entries, name } = require("./package.json");

// Every machine tests in one zone. It is 14 hours from UTC, so that code which reads the local date by mistake fails.
process.env.TZ = process.env.TEST_TZ ?? "Pacific/Kiritimati";

const shared = {
  transform: { "\\.ts$": "<rootDir>/tests/support/transform.js" },
  setupFiles: ["<rootDir>/scripts/lib/isolate.js"],
  testEnvironment: "<rootDir>/tests/support/environment.js",
  roots: ["<rootDir>/tests"],
  // jest prints the time of a file that takes longer than this.
  slowTestThreshold: 0,
};

/** The package's own entries lead to the source, so these tests need no build. */
const onSource = {
  ...shared,
  moduleNameMapper: Object.fromEntries(
    Object.entries(entries).map(([entry, file]) => [
      `^${name}${entry.slice(1)}$`,
      file.replace(/^\.\/dist(.*)\.js$/, ".$1.ts").replace(".", "<rootDir>"),
    ]),
  ),
};
/** The package is built first, and loaded as a user's jest would load it. */
const onBuild = { ...shared, globalSetup: "<rootDir>/tests/support/build.js" };

const folder = (displayName, base) => ({
  ...base,
  displayName,
  testMatch: [`<rootDir>/tests/${displayName}/*.test.js`],
});

module.exports = {
  // Tests often wait, for a poll or for another process, so two cores have room for three files at once.
  maxWorkers: Math.max(3, require("node:os").availableParallelism() - 1),
  // A worker keeps what its test files loaded. Past a gigabyte it is slow, also to exit, which jest reports as a leak.
  workerIdleMemoryLimit: "400MB",
  testSequencer: "<rootDir>/tests/support/sequencer.js",
  maxConcurrency: 18,
  testTimeout: 300_000,
  projects: [
    {
      ...onSource,
      displayName: "quick",
      testPathIgnorePatterns: ["<rootDir>/tests/(model|sweep|built|engine|projects|languages|outside)/"],
    },
    folder("model", onSource),
    folder("sweep", onSource),
    folder("outside", onSource),
    folder("built", onBuild),
    folder("engine", onBuild),
    folder("projects", onBuild),
    folder("languages", onBuild),
  ],
};
