import { join } from "node:path";
import { Command } from "commander";
import { MijnHostError } from "../../provider/api/errors";
import { choice, domainNames, shellPath } from "../options";
import { refuseOverwriting, writeFiles } from "../scaffold/files";
import { Inventory } from "./inventory";
import { importFile, typescriptProject } from "./project";

interface Options {
  out?: string;
  domain?: string[];
  format: string;
}

async function importAccount(values: Options, { args: positionals }: Command): Promise<void> {
  const folder = values.out;
  if (!folder) throw new MijnHostError("--out is missing. Give the folder to write to.");
  const asProject = choice("format", values.format, ["typescript", "import-file"]) === "typescript";
  const domains = domainNames(values.domain, positionals);
  const inventory = new Inventory((message) => console.error(message));
  const render = () => (asProject ? typescriptProject(folder, inventory) : importFile(inventory));
  // Once before the slow part, and once with every file known.
  refuseOverwriting(folder, render());

  await inventory.readDomains(domains);
  if (!domains) {
    await inventory.readProfiles();
    await inventory.readServers();
    await inventory.readCertificates();
  }

  writeFiles(folder, render());
  for (const note of inventory.notes) console.log(`Note: ${note}`);
  const next = asProject
    ? "run `npm install` and `pulumi preview` there"
    : `run \`pulumi import --file ${shellPath(join(folder, "import.json"))}\``;
  console.log(`Wrote ${inventory.items.length} resources to ${folder}. Next, ${next}.`);
}

export function define(command: Command): void {
  command
    .option("--out <dir>", "The folder to write to. No file is overwritten.")
    .option("--domain <name...>", "Only these domains and their zones.")
    .option("--format <format>", "typescript, or import-file for `pulumi import --file`.", "typescript")
    .allowExcessArguments()
    .action(importAccount);
}
