// A throw-away Pulumi project, with its own home and local backend, for the demo, the benchmark and the tests.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { findCli } = require("./pulumi-cli");

const ROOT = path.join(__dirname, "../..");
const NODE_HOST = "pulumi-language-nodejs";

/** The folders of PATH. Only with `pluginOnPath` does one of them hold our plugin. */
const searchPath = (pluginOnPath) =>
  [
    findCli(),
    path.join(ROOT, "node_modules/@pulumi/pulumi"),
    path.join(ROOT, "bin"),
    path.dirname(process.execPath),
    ...process.env.PATH.split(path.delimiter),
  ].filter((folder) => pluginOnPath || !fs.existsSync(path.join(folder, "pulumi-resource-mijnhost")));

/** The CLI looks among its home's plugins last, so it takes our stand-in only when it has no host of its own. */
function addNodeHost(home) {
  const plugin = path.join(home, "plugins/language-nodejs-v0.0.1");
  fs.mkdirSync(plugin, { recursive: true });
  fs.symlinkSync(path.join(ROOT, "scripts/node-host", NODE_HOST), path.join(plugin, NODE_HOST));
}

function createWorkspace({ env = {}, pluginOnPath = true } = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mijnhost-")));
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(folder, "node_modules"));
  addNodeHost(path.join(folder, "home"));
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

/** Finding it runs `pulumi version`, which once is enough. */
let pulumiCommand;

/** A stack whose program runs in this process. `config` holds `{ value, secret }` by key. */
async function createStack(workspace, { program, config = {}, projectName = "project" }) {
  const automation = require("@pulumi/pulumi/automation");
  require("./fresh-connections");
  // The Automation API looks for the CLI with this process's own environment.
  if (!process.env.PATH.startsWith(findCli())) process.env.PATH = findCli() + path.delimiter + process.env.PATH;
  Object.assign(process.env, { PULUMI_HOME: workspace.env.PULUMI_HOME, PULUMI_SKIP_UPDATE_CHECK: "true" });
  pulumiCommand ??= await automation.PulumiCommand.get();
  const options = {
    pulumiCommand,
    workDir: workspace.folder,
    pulumiHome: workspace.env.PULUMI_HOME,
    envVars: workspace.env,
  };
  const stack = await automation.LocalWorkspace.createStack({ projectName, stackName: "dev", program }, options);
  if (Object.keys(config).length > 0) await stack.setAllConfig(config);
  return stack;
}

module.exports = { ROOT, createStack, createWorkspace };
