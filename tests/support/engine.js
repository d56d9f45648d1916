// Stacks under the real Pulumi CLI, through the Automation API.
const { execFile, spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const { createStack } = require("../../scripts/lib/workspace");
const { testWorkspace } = require("./workspace");

const ADAPTERS = { dynamic: "pulumi-mijnhost", plugin: "pulumi-mijnhost/plugin" };

const workspaces = [];
afterAll(() => workspaces.forEach((workspace) => workspace.remove()));

function workspaceFor(sandbox, env) {
  const workspace = testWorkspace(sandbox, { env });
  workspaces.push(workspace);
  /** Runs the plain CLI. */
  const pulumi = (...args) =>
    promisify(execFile)(workspace.cli, [...args, "--non-interactive"], {
      cwd: workspace.folder,
      env: { ...process.env, ...workspace.env },
    });
  return { ...workspace, pulumi };
}

class TestStack {
  /** Everything that the CLI has printed. */
  transcript = "";

  /** Runs a command. Gives its steps other than "same", by resource name, and its error instead of throwing. */
  async attempt(command, options = {}) {
    const steps = {};
    let text = "";
    const onEvent = ({ resOutputsEvent, resourcePreEvent }) => {
      const { op, urn } = (resOutputsEvent ?? resourcePreEvent)?.metadata ?? {};
      const name = urn?.split("::")[3];
      if (!op || /::pulumi:(pulumi|providers):/.test(urn) || /-replace/.test(op)) return;
      if (["same", "refresh", "read"].includes(op)) delete steps[name];
      else steps[name] = op;
    };
    const outcome = await this.stack[command]({
      onEvent,
      onOutput: (chunk) => (text += chunk),
      // With --diff, the provider's messages go here.
      onError: (chunk) => (text += chunk),
      ...options,
    }).catch((error) => ({ error }));
    this.transcript += text + (outcome.error?.message ?? "");
    const hasOutputs = command === "up" && !outcome.error && this.exported !== undefined;
    const outputs =
      hasOutputs &&
      JSON.parse((await this.workspace.pulumi("stack", "output", "--stack", "dev", "--json", "--show-secrets")).stdout);
    return { steps, text, outputs, error: outcome.error };
  }

  async succeed(command, options) {
    const result = await this.attempt(command, options);
    if (result.error) throw new Error(`pulumi ${command} failed:\n${result.error.message}`);
    return result;
  }

  preview = (options) => this.succeed("preview", options);
  up = (options) => this.succeed("up", options);
  refresh = (options) => this.succeed("refresh", options);
  destroy = (options) => this.succeed("destroy", options);

  /** The state file's text, in which secrets are encrypted. */
  get stateText() {
    return fs.readFileSync(path.join(this.workspace.folder, ".pulumi/stacks/project/dev.json"), "utf8");
  }

  /** The saved resources, by name. */
  get state() {
    const { resources = [] } = JSON.parse(this.stateText).checkpoint.latest;
    return Object.fromEntries(
      resources
        .filter(({ type }) => !type.startsWith("pulumi:"))
        .map((resource) => [resource.urn.split("::")[3], resource]),
    );
  }

  /** Starts an `up` of one resource that the test is going to interrupt. */
  upInChild(kind, name, inputs) {
    const { folder, env } = this.workspace;
    const declared = JSON.stringify({ entry: ADAPTERS[this.adapter], kind, name, inputs });
    return spawn(process.execPath, [require.resolve("./child-up"), declared], {
      cwd: folder,
      // What an interrupted run has saved so far is the point of these tests.
      env: { ...process.env, ...env, PULUMI_SKIP_CHECKPOINTS: "false" },
      stdio: "ignore",
    });
  }

  /** Signals the CLI that is running, whose pid is in its lock on the stack. */
  signal(name) {
    const locks = path.join(this.workspace.folder, ".pulumi/locks/organization/project/dev");
    const lock = fs.readdirSync(locks).find((file) => file.endsWith(".json"));
    process.kill(JSON.parse(fs.readFileSync(path.join(locks, lock), "utf8")).pid, name);
  }
}

/** `program` gets the adapter's SDK. A test may replace the stack's `program` and `adapter` between runs. */
async function stackFor(sandbox, adapter, program, { config, env } = {}) {
  const subject = Object.assign(new TestStack(), { adapter, program, workspace: workspaceFor(sandbox, env) });
  subject.stack = await createStack(subject.workspace, {
    config,
    program: async () => (subject.exported = subject.program(require(ADAPTERS[subject.adapter]))),
  });
  // After each command the Automation API makes up to three more CLI calls for these, which would take a third of the time.
  Object.assign(subject.stack, { info: async () => ({}), outputs: async () => ({}) });
  return subject;
}

/** Stack config for the sandbox, which data sources of the dynamic SDK read. */
const configFor = (sandbox) => ({
  "mijnhost:baseUrl": { value: sandbox.url },
  "mijnhost:apiKey": { value: sandbox.apiKey, secret: true },
});

module.exports = { ADAPTERS: Object.keys(ADAPTERS), configFor, stackFor, workspaceFor };
