// A throw-away workspace that reaches the sandbox, and whose commands start and poll quickly.
const { createWorkspace } = require("../../scripts/lib/workspace");

const QUICKER = {
  MIJNHOST_POLL_INTERVAL: "0.05",
  // Spares the CLI most of its garbage collection.
  GOGC: "400",
  // The CLI then writes its state once, at the end, and not twice for each resource.
  PULUMI_SKIP_CHECKPOINTS: "true",
  PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
};
const PRELOADS = ["./deferred-modules", "./cached-typescript"];

function testWorkspace(sandbox, { env, ...options } = {}) {
  const workspace = createWorkspace({ ...options, env: { ...sandbox.env, ...QUICKER, ...env } });
  for (const file of PRELOADS) workspace.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve(file))}`;
  return workspace;
}

module.exports = { testWorkspace };
