// A throw-away workspace that reaches the sandbox, and whose commands start and poll quickly.
const { createWorkspace } = require("../../scripts/lib/workspace");

/** Spares the CLI most of its garbage collection. */
const GOGC = "400";

function testWorkspace(sandbox, { env, ...options } = {}) {
  const workspace = createWorkspace({
    ...options,
    env: { ...sandbox.env, MIJNHOST_POLL_INTERVAL: "0.05", GOGC, ...env },
  });
  workspace.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve("./deferred-modules"))}`;
  return workspace;
}

module.exports = { testWorkspace };
