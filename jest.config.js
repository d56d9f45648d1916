// Tests are plain JavaScript on the build in dist/, loaded as a user's jest would load the package.
const shared = { transform: {}, setupFiles: ["<rootDir>/scripts/lib/isolate.js"], roots: ["<rootDir>/tests"] };

module.exports = {
  // The default leaves one core free, which on two cores is half of them.
  maxWorkers: Math.max(2, require("node:os").availableParallelism() - 1),
  // A worker keeps what its test files loaded. Past a gigabyte it is slow, also to exit, which jest reports as a leak.
  workerIdleMemoryLimit: "400MB",
  maxConcurrency: 18,
  testTimeout: 300_000,
  projects: [
    { ...shared, displayName: "quick", testPathIgnorePatterns: ["<rootDir>/tests/(engine|projects|sweep|model)/"] },
    { ...shared, displayName: "model", testMatch: ["<rootDir>/tests/model/*.test.js"] },
    { ...shared, displayName: "sweep", testMatch: ["<rootDir>/tests/sweep/*.test.js"] },
    { ...shared, displayName: "engine", testMatch: ["<rootDir>/tests/engine/*.test.js"] },
    { ...shared, displayName: "projects", testMatch: ["<rootDir>/tests/projects/*.test.js"] },
  ],
};
