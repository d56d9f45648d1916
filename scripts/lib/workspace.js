// A throw-away Pulumi project, with its own home and local backend, for the demo, the benchmark and the tests.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { findCli } = require("./pulumi-cli");

const ROOT = path.join(__dirname, "../..");
const NODE_HOST = "pulumi-language-nodejs";

const holds = (folder, file) => fs.existsSync(path.join(folder, file));

/** The folders of PATH. Only with `pluginOnPath` does one of them hold our plugin. */
function searchPath(pluginOnPath) {
  const cliHome = path.dirname(fs.realpathSync(path.join(findCli(), "pulumi")));
  const folders = [
    findCli(),
    path.join(ROOT, "node_modules/@pulumi/pulumi"),
    path.join(ROOT, "bin"),
    path.dirname(process.execPath),
    ...process.env.PATH.split(path.delimiter),
  ].filter((folder) => pluginOnPath || !holds(folder, "pulumi-resource-mijnhost"));
  // A host on PATH wins over the one beside the CLI, so ours is added only when there is no other.
  const hasHost = [cliHome, ...folders].some((folder) => holds(folder, NODE_HOST));
  return hasHost ? folders : [...folders, path.join(ROOT, "scripts/node-host")];
}

function createWorkspace({ env = {}, pluginOnPath = true } = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mijnhost-")));
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(folder, "node_modules"));
  return {
    folder,
    cli: path.join(findCli(), "pulumi"),
    env: {
      PATH: searchPath(pluginOnPath).join(path.delimiter),
      PULUMI_HOME: path.join(folder, "home"),
      PULUMI_BACKEND_URL: `file://${folder}`,
      PULUMI_CONFIG_PASSPHRASE: "throw-away",
      PULUMI_SKIP_UPDATE_CHECK: "true",
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
      NODE_OPTIONS: `--require ${JSON.stringify(require.resolve("./loopback-only"))}`,
      ...env,
    },
    remove: () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** A stack whose program runs in this process. `config` holds `{ value, secret }` by key. */
async function createStack(workspace, { program, config = {}, projectName = "project" }) {
  const automation = require("@pulumi/pulumi/automation");
  require("./fresh-connections");
  // The Automation API first runs `pulumi version` with this process's own environment.
  if (!process.env.PATH.startsWith(findCli())) process.env.PATH = findCli() + path.delimiter + process.env.PATH;
  Object.assign(process.env, { PULUMI_HOME: workspace.env.PULUMI_HOME, PULUMI_SKIP_UPDATE_CHECK: "true" });
  const options = { workDir: workspace.folder, pulumiHome: workspace.env.PULUMI_HOME, envVars: workspace.env };
  const stack = await automation.LocalWorkspace.createStack({ projectName, stackName: "dev", program }, options);
  if (Object.keys(config).length > 0) await stack.setAllConfig(config);
  return stack;
}

module.exports = { ROOT, createStack, createWorkspace };
