import { Command, InvalidArgumentError } from "commander";
import { MijnHostClient } from "../../provider/api/client";
import { asciiName } from "../../provider/api/names";
import { printableLine } from "../../provider/framework/format/printable";
import { MijnHostError } from "../../provider/shared/errors";
import { items, numberUpTo } from "../options";
import { Progress } from "../progress";
import { print, printableJson } from "../terminal";
import { readAccount } from "./account";
import { report } from "./report";
import { ASSETS, lacks, Status, statusOf } from "./status";

const MOST_DAYS = 3650;

function failuresOf(status: Status, days: number | undefined, live: boolean): string[] {
  const failing = status.attention.filter(({ fails }) => fails).map(({ message }) => message);
  // Only the zones tell which names the servers have certificates for.
  const needed = [...ASSETS, ...(live && status.servers.length > 0 ? (["dns"] as const) : [])];
  const unread = days === undefined ? [] : needed.filter((part) => lacks(status, part));
  return [
    ...(failing.length > 0 ? [`--fail-within ${days} has found something that expires or ends.`, ...failing] : []),
    ...unread.map((part) => `--fail-within cannot pass, as not all ${part === "dns" ? "zones" : part} could be read.`),
    ...status.missing
      .filter(({ part, forbidden }) => !forbidden || unread.some((each) => each === part))
      .map(({ message }) => message),
  ];
}

interface Options {
  json?: boolean;
  failWithin?: string;
  tag?: string;
  ignore?: string[];
  live: boolean;
  httpsPort: string;
}

async function showStatus({
  json,
  failWithin,
  tag: givenTag,
  ignore: names = [],
  live,
  httpsPort,
}: Options): Promise<void> {
  const days = failWithin === undefined ? undefined : numberUpTo("fail-within", failWithin, MOST_DAYS);
  const port = numberUpTo("https-port", httpsPort, 65_535);
  if (port < 1 || !Number.isInteger(port))
    throw new MijnHostError("--https-port takes a whole number from 1 to 65535.");
  const api = new MijnHostClient({ readOnly: true });
  const progress = new Progress();
  const [tag, ignore] = [givenTag?.trim().toLowerCase(), items(names).map(asciiName)];
  const status = statusOf(
    await progress.during(() => readAccount(api, progress, { tag, httpsPort: live ? port : undefined })),
    {
      failWithin: days,
      tag,
      ignore,
    },
  );
  print(json ? printableJson(status) : report(status));
  const failures = failuresOf(status, days, live);
  if (failures.length > 0) throw new MijnHostError(failures.map(printableLine).join("\n"));
}

function onlyOne(tag: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give one tag, and run the command again for another.");
  return tag;
}

export function define(command: Command): void {
  command
    .option("--json", "Print the same as JSON.")
    .option(
      "--fail-within <days>",
      "Exit with 1 when a certificate that is in use or served expires, or a cancelled server or domain ends, within this many days.",
    )
    .option("--https-port <port>", "The port on which the account's servers serve their certificates.", "443")
    .option("--no-live", "Do not connect to the account's servers to look at their certificates.")
    .option("--tag <tag>", "Show only the domains with this tag, and the servers and certificates in them.", onlyOne)
    .option("--ignore <names...>", "The names or ids of things that are meant to end, and so fail nothing.")
    .action(showStatus);
}
