// Takes the root project through its whole life, with plain `pulumi` commands, against the sandbox.
require("./lib/isolate");
const assert = require("node:assert/strict");
const { startSandbox } = require("pulumi-mijnhost/sandbox");
const { Project } = require("./lib/project");
const { ROOT, createWorkspace } = require("./lib/workspace");

const step = (title) => console.log(`\n=== ${title}\n`);

async function tour(sandbox, project) {
  async function pulumi(command, purpose) {
    step(`pulumi ${command}: ${purpose}`);
    const args = [...command.split(" "), "--non-interactive"];
    const { code } = await project.exec(project.workspace.cli, args, { shown: true });
    assert.equal(code, 0, `pulumi ${command} failed.`);
  }
  await project.createStack({
    "mijnhost:apiKey": { value: sandbox.apiKey, secret: true },
    "mijnhost:baseUrl": sandbox.url,
    domain: "example.com",
    sshKeyId: "1",
    protect: "false",
  });
  const zone = sandbox.account.zone("example.com");

  step("pulumi preview --json | npx mijnhost review: what it would order, and what that costs");
  const review = await project.review();
  console.log(review.text);
  assert.equal(review.code, 0, "the review failed.");
  assert.match(review.stdout, /\+€[\d.]+ a month, €[\d.]+ once/, "the review should give both totals");
  assert.deepEqual(sandbox.ledger, [], "a preview should order nothing");

  await pulumi("up --yes --skip-preview", "order the server and the certificate, and wait for both");
  const { ipv4Address } = await project.outputs();
  assert.deepEqual(zone.values("@", "A"), [ipv4Address], "example.com should point at the new server");

  step("Someone points example.com elsewhere in the control panel");
  zone.remove("@", "A").add("@", "A", "192.0.2.66");
  console.log(`example.com A is now ${zone.values("@", "A")}`);

  await pulumi("refresh --yes --skip-preview", "find the drift");
  assert.ok(project.stateText.includes('"192.0.2.66"'), "the refresh should find the changed record");

  await pulumi("up --yes --skip-preview", "mend it");
  assert.deepEqual(zone.values("@", "A"), [ipv4Address]);
  console.log(`example.com A is ${zone.values("@", "A")} again`);

  await pulumi("destroy --yes --skip-preview", "remove the records and cancel the server");
  assert.deepEqual(zone.records, []);

  step("What the account was charged");
  for (const { euros, description } of sandbox.ledger) console.log(`€${euros.toFixed(2)}  ${description}`);
  assert.equal(sandbox.ledger.length, 2, "the server and the certificate should each be charged once");
}

async function main() {
  const sandbox = await startSandbox({ orderMs: 3000 });
  const project = new Project(createWorkspace({ env: sandbox.env }), ROOT);
  // Ctrl-C reaches the CLI too. Its failure ends the tour, which then cleans up.
  process.on("SIGINT", () => {});
  try {
    await tour(sandbox, project);
  } finally {
    project.remove();
    await sandbox.close();
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
