// Runs in a folder where the package is installed, with that folder's Node and Pulumi SDK. Prints what it saw as JSON.
require("../../scripts/lib/isolate");
const { createRequire } = require("node:module");
const path = require("node:path");
const { runProgram } = require("../../scripts/lib/program");
const { createStack, createWorkspace } = require("../../scripts/lib/workspace");

async function main(installedIn, entry) {
  const installed = createRequire(path.join(installedIn, "package.json"));
  const sandbox = await installed("pulumi-mijnhost/sandbox").startSandbox();
  const workspace = createWorkspace({ installedIn, env: { ...sandbox.env, MIJNHOST_POLL_INTERVAL: "0.05" } });
  try {
    const stack = await createStack(workspace, {
      automation: installed("@pulumi/pulumi/automation"),
      program: async () =>
        runProgram(path.join(installedIn, "examples/site/index.ts"), (name) =>
          installed(name === "pulumi-mijnhost" ? entry : name),
        ),
      config: { domain: { value: "example.com" }, sshKeyId: { value: "1" }, protect: { value: "false" } },
    });
    const { summary } = await stack.up();
    await stack.preview({ refresh: true, expectNoChanges: true });
    await stack.destroy();
    console.log(
      JSON.stringify({
        node: parseInt(process.versions.node),
        created: summary.resourceChanges.create,
        charges: sandbox.ledger.length,
      }),
    );
  } finally {
    workspace.remove();
    await sandbox.close();
  }
}

main(...process.argv.slice(2));
