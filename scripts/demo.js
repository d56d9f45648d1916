// Takes the main example through its whole life, with the real Pulumi CLI, against the sandbox.
require("./lib/isolate");
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { startSandbox } = require("pulumi-mijnhost/sandbox");
const { runProgram } = require("./lib/program");
const { ROOT, createStack, createWorkspace } = require("./lib/workspace");

const project = fs.readFileSync(path.join(ROOT, "Pulumi.yaml"), "utf8");
const setting = (key) => new RegExp(`^${key}: (.+)$`, "m").exec(project)[1].trim();
const step = (title) => console.log(`\n=== ${title}\n`);
const shown = { onOutput: (text) => process.stdout.write(text), color: process.stdout.isTTY ? "always" : "never" };

async function tour(sandbox, workspace) {
  const stack = await createStack(workspace, {
    projectName: setting("name"),
    program: async () => runProgram(path.join(ROOT, setting("main"), "index.ts")),
    config: {
      "mijnhost:apiKey": { value: sandbox.apiKey, secret: true },
      "mijnhost:baseUrl": { value: sandbox.url },
      domain: { value: "example.com" },
      sshKeyId: { value: "1" },
      protect: { value: "false" },
    },
  });
  const zone = sandbox.account.zone("example.com");

  step("pulumi preview: what it would order, and what that costs");
  await stack.preview(shown);

  step("pulumi up: order the server and the certificate, and wait for both");
  const { outputs } = await stack.up(shown);

  step("Someone points example.com elsewhere in the control panel");
  zone.remove("@", "A").add("@", "A", "192.0.2.66");
  console.log(`example.com A is now ${zone.values("@", "A")}`);

  step("pulumi refresh: find the drift");
  const { summary } = await stack.refresh(shown);
  assert.equal(summary.resourceChanges.update, 1, "the refresh should show the one changed record");

  step("pulumi up: mend it");
  await stack.up(shown);
  assert.deepEqual(zone.values("@", "A"), [outputs.ipv4Address.value]);
  console.log(`example.com A is ${zone.values("@", "A")} again`);

  step("pulumi destroy");
  await stack.destroy(shown);
  assert.deepEqual(zone.records, []);

  step("What the account was charged");
  for (const { euros, description } of sandbox.ledger) console.log(`€${euros.toFixed(2)}  ${description}`);
  assert.equal(sandbox.ledger.length, 2, "the server and the certificate should each be charged once");
}

async function main() {
  const sandbox = await startSandbox({ orderMs: 3000 });
  const workspace = createWorkspace();
  try {
    await tour(sandbox, workspace);
  } finally {
    workspace.remove();
    await sandbox.close();
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
