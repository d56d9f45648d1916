import { join } from "node:path";
import { Command } from "commander";
import { printableLine } from "../../provider/framework/format/printable";
import { MijnHostError } from "../../provider/shared/errors";
import { choice, domainNames, shellPath } from "../options";
import { Progress } from "../progress";
import { refuseOverwriting, writeFiles } from "../scaffold/files";
import { print } from "../terminal";
import { takeInventory } from "./inventory";
import { importFile, typescriptProject } from "./project";
import { Found, leftOut, Reader } from "./reader";
import { withServerReferences } from "./references";

interface Options {
  out?: string;
  domain?: string[];
  format: string;
  plugin?: boolean;
}

async function importAccount(values: Options, { args: positionals }: Command): Promise<void> {
  const folder = values.out;
  if (!folder) throw new MijnHostError("--out is missing. Give the folder to write to.");
  const asProject = choice("format", values.format, ["typescript", "import-file"]) === "typescript";
  const domains = domainNames(values.domain, positionals);
  const render = (found: Found) => (asProject ? typescriptProject(folder, found, values.plugin) : importFile(found));
  // Once before the slow part, and once with every file known.
  refuseOverwriting(folder, render(leftOut()));

  const progress = new Progress(true);
  const read = await progress.during(() => takeInventory(new Reader(progress), domains));
  const found = asProject ? withServerReferences(read) : read;

  writeFiles(folder, render(found));
  for (const note of found.notes) print(`Note: ${printableLine(note)}`);
  const next = asProject
    ? "run `npm install`, `pulumi stack init` and `pulumi preview` there"
    : `run \`pulumi import --file ${shellPath(join(folder, "import.json"))}\``;
  print(`Wrote ${found.items.length} resources to ${folder}. Next, ${next}.`);
}

export function define(command: Command): void {
  command
    .option("--out <dir>", "The folder to write to. No file is overwritten.")
    .option("--domain <name...>", "Only these domains and their zones.")
    .option("--format <format>", "typescript, or import-file for `pulumi import --file`.", "typescript")
    .option("--plugin", "Use the plugin instead of dynamic providers.")
    .allowExcessArguments()
    .action(importAccount);
}
