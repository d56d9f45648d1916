// Gets the real Pulumi CLI: from PATH, the cache, the official installer, or a Go build.
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { GO_ENV, GO_FLAGS } = require("./go");

const VERSION = "3.277.0";
const YAML_HOST = "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml@v1.36.0";
const TOOLS = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "pulumi-mijnhost");
const CACHE = path.join(TOOLS, VERSION);

const buildOnly = process.env.MIJNHOST_PULUMI_CLI === "build";

/** The folder that holds `pulumi`, if there is one already. */
function findCli() {
  const folders = [...(buildOnly ? [] : process.env.PATH.split(path.delimiter)), path.join(CACHE, "bin")];
  return folders.find((folder) => fs.existsSync(path.join(folder, "pulumi")));
}

async function download(root) {
  console.log(`Downloading the Pulumi CLI ${VERSION} with the official installer. This takes about a minute.`);
  const { PulumiCommand } = require("@pulumi/pulumi/automation");
  await PulumiCommand.install({ version: require("semver").parse(VERSION), root });
}

function build(root) {
  if (spawnSync("go", ["version"]).status !== 0)
    throw new Error("Building the Pulumi CLI needs Go. Install Go, or put `pulumi` on PATH.");
  console.log(`Building the Pulumi CLI ${VERSION} with Go. This takes a few minutes, once.`);
  const bin = path.join(root, "bin") + path.sep;
  const env = { ...process.env, ...GO_ENV, GOBIN: bin };
  const options = { cwd: path.join(__dirname, "../pulumi-cli"), stdio: "inherit", env };
  const linking = `-ldflags=-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=${VERSION}`;
  execFileSync("go", ["build", ...GO_FLAGS, linking, "-o", bin, "tool"], options);
  // The YAML host does not compile against the CLI's own dependencies, so it is built apart.
  execFileSync("go", ["install", ...GO_FLAGS, "-ldflags=-s -w", YAML_HOST], options);
  // An official install has the host for dynamic providers beside the CLI.
  const dynamicHost = "pulumi-resource-pulumi-nodejs";
  fs.copyFileSync(require.resolve(`@pulumi/pulumi/${dynamicHost}`), path.join(bin, dynamicHost));
}

async function ensureCli() {
  if (findCli()) return console.log(`Using the Pulumi CLI in ${findCli()}.`);
  // Only a complete copy gets the cache's name.
  fs.mkdirSync(path.dirname(CACHE), { recursive: true });
  const partial = fs.mkdtempSync(`${CACHE}-partial-`);
  try {
    if (buildOnly) build(partial);
    else {
      await download(partial).catch((error) => {
        console.log(`The installer failed: ${error.message.split("\n")[0]}`);
        build(partial);
      });
    }
    fs.rmSync(CACHE, { recursive: true, force: true });
    fs.renameSync(partial, CACHE);
  } finally {
    fs.rmSync(partial, { recursive: true, force: true });
  }
  console.log(`The Pulumi CLI is kept in ${CACHE}.`);
}

module.exports = { TOOLS, VERSION, ensureCli, findCli };
