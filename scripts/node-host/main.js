// Stands in for Pulumi's Node language host where the CLI has none. Like that host, it starts the SDK's own program
// runner, which does the type check. Unlike it, it looks for no plugins and installs nothing.
const { spawn } = require("node:child_process");
const { createRequire } = require("node:module");
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const { RunResponse } = require("@pulumi/pulumi/proto/language_pb");
const { exitWithEngine } = require("../../dist/provider/framework/engine/orphan");

/** The runner's exit code after it has reported the error itself. */
const ALREADY_REPORTED = 32;
const EMPTY_ANSWERS = ["getPluginInfo", "getRequiredPlugins", "getRequiredPackages", "getProgramDependencies", "about"];

const programs = new Set();

function startRunner(request) {
  const info = request.getInfo();
  const folder = info.getProgramDirectory();
  const { typescript = true, tsconfig } = info.getOptions()?.toJavaScript() ?? {};
  const runner = createRequire(path.join(folder, "index.js")).resolve("@pulumi/pulumi/cmd/run");
  const flags = Object.entries({
    monitor: request.getMonitorAddress(),
    engine: process.argv.at(-1),
    organization: request.getOrganization(),
    project: request.getProject(),
    "root-directory": info.getRootDirectory(),
    stack: request.getStack(),
    pwd: request.getPwd(),
    parallel: request.getParallel(),
    "dry-run": request.getDryrun(),
  }).flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
  return spawn(process.execPath, [runner, ...flags, info.getEntryPoint(), ...request.getArgsList()], {
    cwd: folder,
    stdio: ["ignore", "inherit", "inherit"],
    env: {
      ...process.env,
      PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
      PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
      PULUMI_NODEJS_TYPESCRIPT: String(typescript),
      PULUMI_NODEJS_TSCONFIG_PATH: tsconfig,
    },
  });
}

async function run(request) {
  const program = startRunner(request);
  programs.add(program);
  const ending = await new Promise((resolve, reject) =>
    program.on("error", reject).on("exit", (code, signal) => resolve(code ?? signal)),
  );
  if (ending === ALREADY_REPORTED) return new RunResponse().setBail(true);
  return new RunResponse().setError(ending === 0 ? "" : `The program ended with ${ending}.`);
}

const answerEmpty = (name) => (_, respond) => respond(null, new LanguageRuntimeService[name].responseType());

const server = new grpc.Server();
server.addService(LanguageRuntimeService, {
  ...Object.fromEntries(EMPTY_ANSWERS.map((name) => [name, answerEmpty(name)])),
  run: ({ request }, respond) =>
    run(request)
      .catch((error) => new RunResponse().setError(error.message))
      .then((response) => respond(null, response)),
});
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  // The engine reads the port from the first line.
  process.stdout.write(`${port}\n`);
});

process.on("SIGINT", () => process.exit());
process.on("exit", () => programs.forEach((program) => program.kill()));
exitWithEngine();
