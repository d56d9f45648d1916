import { Command, InvalidArgumentError } from "commander";
import { MijnHostError } from "../../provider/shared/errors";
import { print, printableJson, printError } from "../terminal";
import { markdown } from "./markdown";
import { readPreview } from "./preview";
import { review, Review } from "./review";

const GATE_EXIT_CODE = 3;

const GATES = {
  loss: ({ losses }: Review) => losses.length > 0,
  // A cancellation that outweighs an order does not stop the order from being charged.
  charge: ({ cost }: Review) => cost.charges.some(({ euros }) => euros !== 0),
  error: ({ dnsErrors }: Review) => dnsErrors.length > 0,
  warning: ({ warnings, unknown }: Review) => warnings.length > 0 || unknown.some(({ warns }) => warns),
};
type Gate = keyof typeof GATES;

function gates(words: string, earlier: Gate[] = []): Gate[] {
  const named = words.split(",").map((word) => word.trim().toLowerCase());
  if (!named.every((word) => Object.hasOwn(GATES, word)))
    throw new InvalidArgumentError("Use loss, charge, error or warning, with commas between several.");
  return [...earlier, ...(named as Gate[])];
}

async function run({ json, failOn = [] }: { json?: boolean; failOn?: Gate[] }): Promise<void> {
  if (process.stdin.isTTY)
    throw new MijnHostError("It reads a preview from its input. Run `pulumi preview --json | npx mijnhost review`.");
  const result = review(await readPreview(process.stdin));
  print(json ? printableJson(result) : markdown(result));
  if (result.failed) throw new MijnHostError("The preview failed. Correct its errors, and preview again.");
  for (const gate of new Set(failOn.filter((each) => GATES[each](result)))) {
    printError(
      `mijnhost review: The preview holds ${gate === "error" ? "a DNS" : "a"} ${gate}, and --fail-on ${gate} is set.`,
    );
    process.exitCode = GATE_EXIT_CODE;
  }
}

export function define(command: Command): void {
  command
    .option("--json", "Print the same as data.")
    .option(
      "--fail-on <what>",
      `Exit with ${GATE_EXIT_CODE} on any of these: loss,charge,error,warning. An error is one in a DNS record.`,
      gates,
    )
    .addHelpText("after", "\nExample: pulumi preview --json | npx mijnhost review --fail-on loss")
    .action(run);
}
