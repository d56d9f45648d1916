// The `mijnhost` command.
import { Command, CommanderError } from "commander";
import { printable } from "../provider/framework/format/printable";
import { messageOf } from "../provider/shared/errors";
import { VERSION } from "../provider/shared/version";
import { printError } from "./terminal";

/** It adds the command's options and action. */
type Module = { define: (command: Command) => void };

/* eslint-disable @typescript-eslint/no-require-imports -- only the command that runs is loaded */
const COMMANDS: [name: string, load: () => Module, description: string][] = [
  [
    "init",
    () => require("./init") as Module,
    "Write a Pulumi project for a site: a server, its DNS records and a certificate.",
  ],
  [
    "catalogue",
    () => require("./catalogue") as Module,
    "List the servers, images and certificates on offer, with prices. It only reads.",
  ],
  [
    "import",
    () => require("./import") as Module,
    "Write a Pulumi project that adopts what the account holds. It only reads.",
  ],
  [
    "status",
    () => require("./status") as Module,
    "Show what the account costs, and what needs attention. It only reads.",
  ],
  [
    "review",
    () => require("./review") as Module,
    "Turn `pulumi preview --json` into Markdown for a pull request. It needs no key.",
  ],
  [
    "zone",
    () => require("./zone") as Module,
    "Check a zone file, scan a domain, save the zones of the account, or restore one.",
  ],
  [
    "vps",
    () => require("./vps") as Module,
    "List the servers, restart, start or stop one, rescue it, or make and restore its backups.",
  ],
  [
    "doctor",
    () => require("./doctor/command") as Module,
    "Check the key, and our assumptions about the account's answers. It only reads.",
  ],
  ["sandbox", () => require("./sandbox") as Module, "Run a local stand-in for the API, on loopback."],
];
/* eslint-enable @typescript-eslint/no-require-imports */

const FOOTER = `
\`mijnhost <command> --help\` gives a command's options. Commands that read the
account take their settings from MIJNHOST_API_KEY and the other MIJNHOST_ variables.`;

const USAGE_ERROR = 2;

/** Commander takes the next word as an option's value, even when that word is an option itself. */
function refuseMissingValues(command: Command): void {
  for (const option of command.options) {
    const values = [command.getOptionValue(option.attributeName())].flat() as unknown[];
    if (values.some((value) => typeof value === "string" && value.startsWith("--")))
      command.error(`option '${option.flags}' needs a value`);
  }
}

function programFor(wanted: string): Command {
  const program = new Command("mijnhost")
    .version(VERSION, "--version", "Print the version.")
    .helpOption("-h, --help", "Print this help.")
    .helpCommand("help [command]", "Print a command's options.")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", FOOTER)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(printable(`${`mijnhost ${wanted}`.trim()}: ${text.replace(/^error: /, "")}`)),
    })
    .showHelpAfterError(
      `Run \`mijnhost --help\` for the commands${wanted && `, or \`mijnhost ${wanted} --help\` for the options`}.`,
    )
    .hook("preAction", (_, command) => refuseMissingValues(command));
  for (const [name, load, description] of COMMANDS) {
    const command = program.command(name).description(description);
    if (name === wanted) load().define(command);
    for (const inner of command.commands)
      inner.showHelpAfterError(`Run \`mijnhost ${name} ${inner.name()} --help\` for the options.`);
  }
  return program;
}

export async function main(args: string[]): Promise<void> {
  const word = args.find((arg) => arg !== "help" && !arg.startsWith("-"));
  const wanted = COMMANDS.find(([name]) => name === word)?.[0] ?? "";
  // A command that cannot print goes on, as it may be halfway through a write to the account.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.stdout.once("error", (error) => {
    printError(
      `mijnhost ${wanted}: Its output could not be written (${messageOf(error)}). Check the file or pipe that it goes to.`,
    );
    process.once("exit", () => (process.exitCode = 1));
  });
  try {
    await programFor(wanted).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
    } else {
      printError(`mijnhost ${wanted}: ${printable(messageOf(error))}`);
      process.exitCode = 1;
    }
  }
}
