// Runs `pulumi up` of one resource in a process of its own. A program whose CLI is interrupted does not end cleanly.
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

async function main({ entry, kind, name, inputs }) {
  const program = async () => void new (require(entry)[kind])(name, inputs);
  const stack = await LocalWorkspace.selectStack(
    { projectName: "project", stackName: "dev", program },
    { workDir: process.cwd() },
  );
  await stack.up();
}

process.on("unhandledRejection", () => (process.exitCode = 1));
main(JSON.parse(process.argv[2])).then(
  () => process.exit(),
  () => process.exit(1),
);
