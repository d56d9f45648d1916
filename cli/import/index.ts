import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { MijnHostError } from "../../provider/api/errors";
import { choice, domainNames } from "../options";
import { Inventory } from "./inventory";
import { Files, importFile, typescriptProject } from "./project";

function refuseOverwriting(folder: string, files: Files): void {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new MijnHostError(`${folder} is a file. Give --out a folder.`);
  const existing = Object.keys(files).filter((file) => existsSync(join(folder, file)));
  if (existing.length > 0)
    throw new MijnHostError(
      `Nothing was written: ${folder} already has ${existing.join(", ")}. Give --out an empty or new folder.`,
    );
}

export async function importCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      out: { type: "string" },
      domain: { type: "string", multiple: true },
      format: { type: "string", default: "typescript" },
    },
  });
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

  const files = render();
  refuseOverwriting(folder, files);
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text, { flag: "wx" });
  }
  for (const note of inventory.notes) console.log(`Note: ${note}`);
  const next = asProject
    ? "run `npm install` and `pulumi preview` there"
    : `run \`pulumi import --file ${join(folder, "import.json")}\``;
  console.log(`Wrote ${inventory.items.length} resources to ${folder}. Next, ${next}.`);
  return 0;
}
