// The Python wheel and the Go module, from Pulumi's own generators.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const tar = require("tar");
const { GO_ENV, GO_FLAGS } = require("../lib/go");
const { VERSION: PULUMI_VERSION } = require("../lib/pulumi-cli");

const ROOT = path.join(__dirname, "../..");
const env = { ...process.env, ...GO_ENV };
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });

/** Pulumi's output types are dicts, and its own `Output.all` calls their `values()` (pulumi/pulumi#12806). */
function mendValues(file) {
  const getter = 'return pulumi.get(self, "values")';
  const source = fs.readFileSync(file, "utf8");
  if (!source.includes(getter))
    throw new Error(`Pulumi's generator no longer writes \`${getter}\`. Update mendValues.`);
  const helper = fs.readFileSync(path.join(__dirname, "python-values.py"), "utf8");
  fs.writeFileSync(file, `${source.replaceAll(getter, "return _Values(self)").trimEnd()}\n\n\n${helper}`);
}

function packSdks({ work, out, schema }) {
  const [python, goModule] = [path.join(work, "python"), path.join(work, "sdk")];
  const generate = ["./generate-sdks", path.join(out, "schema.json"), python, path.join(goModule, "go")];
  run(path.join(ROOT, "scripts/pulumi-cli"), "go", "run", ...GO_FLAGS, ...generate);
  for (const folder of [python, goModule]) fs.copyFileSync(path.join(ROOT, "LICENSE"), path.join(folder, "LICENSE"));

  const needs = `It needs the plugin of the same release: \`pulumi plugin install resource mijnhost ${schema.version} --file ARCHIVE\`.`;
  fs.writeFileSync(path.join(python, "README.md"), `${schema.description}\n\n${needs}\n`);
  mendValues(path.join(python, "pulumi_mijnhost/outputs.py"));
  run(python, "python3", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", out, ".");

  run(goModule, "go", "mod", "init", schema.language.go.importBasePath.replace(/\/go\/mijnhost$/, ""));
  // Tidying raises this to the oldest Go that Pulumi's SDK allows.
  run(goModule, "go", "mod", "edit", "-go=1.21", `-require=github.com/pulumi/pulumi/sdk/v3@v${PULUMI_VERSION}`);
  run(goModule, "go", "mod", "tidy");
  const file = path.join(out, `pulumi-mijnhost-go-v${schema.version}.tar.gz`);
  tar.create({ cwd: work, file, gzip: true, portable: true, sync: true }, ["sdk"]);
}

module.exports = { packSdks };
