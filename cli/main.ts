// The `mijnhost` command.
import { messageOf } from "../provider/api/errors";
import { VERSION } from "../provider/api/version";
import { doctorCommand } from "./doctor";
import { importCommand } from "./import";
import { sandboxCommand } from "./sandbox";

const USAGE = `Usage: mijnhost <command> [options]

  sandbox   Run a local stand-in for the API, on loopback.
              --port N            8484 by default; 0 picks a free one
              --domain NAME       a domain that the account starts with; example.com by default
              --dialect NAME      plain, nested, dutch or alien
              --order-seconds N   how long an order takes; 3 by default

  doctor    Check the key, and hold the account's responses against what the provider assumes. It only reads.

  import    Write a Pulumi project that adopts what the account holds. It only reads.
              --out DIR           where to; no file is overwritten
              --domain NAME ...   only these domains and their zones
              --format FORMAT     typescript (default), or import-file for \`pulumi import --file\`

doctor and import take their settings from MIJNHOST_API_KEY and the other MIJNHOST_ variables.`;

const COMMANDS = new Map([
  ["sandbox", sandboxCommand],
  ["doctor", doctorCommand],
  ["import", importCommand],
]);

const isUsageError = (error: unknown) => String((error as { code?: string }).code).startsWith("ERR_PARSE_ARGS");

async function run([name = "", ...args]: string[]): Promise<number> {
  const asksHelp = [name, ...args].some((arg) => arg === "--help" || arg === "-h") || name === "help";
  if (asksHelp || name === "--version") {
    console.log(asksHelp ? USAGE : VERSION);
    return 0;
  }
  const command = COMMANDS.get(name);
  if (!command) {
    console.error(name ? `There is no command "${name}".\n\n${USAGE}` : USAGE);
    return 2;
  }
  try {
    return await command(args);
  } catch (error) {
    console.error(
      `mijnhost ${name}: ${messageOf(error)}${isUsageError(error) ? "\nRun `mijnhost --help` for the options." : ""}`,
    );
    return isUsageError(error) ? 2 : 1;
  }
}

export async function main(args: string[]): Promise<void> {
  process.exitCode = await run(args);
}
