// Tests are plain JavaScript on the build in dist/, loaded as a user's jest would load the package.
const shared = { transform: {}, setupFiles: ["<rootDir>/scripts/lib/isolate.js"], roots: ["<rootDir>/tests"] };

module.exports = {
  // Most of the time goes to waiting for the CLI or the sandbox.
  maxWorkers: Math.max(2, require("node:os").availableParallelism() - 1),
  maxConcurrency: 9,
  testTimeout: 300_000,
  projects: [
    { ...shared, displayName: "quick", testPathIgnorePatterns: ["/tests/engine/", "/tests/sweep/"] },
    { ...shared, displayName: "sweep", testMatch: ["<rootDir>/tests/sweep/*.test.js"] },
    { ...shared, displayName: "engine", testMatch: ["<rootDir>/tests/engine/*.test.js"] },
  ],
};
