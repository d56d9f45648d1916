// Writes every generated file. With --check it writes nothing, and fails if one is stale.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as prettier from "prettier";
import { DATA_SOURCES } from "../provider/functions";
import { KINDS, resourceOf } from "../provider/resources";
import { functionModel, resourceModel } from "./model";
import { assumptionsPage } from "./readings";
import { functionReference, resourceReference } from "./reference";
import { schema } from "./schema";
import { apiTypes, sdkKinds, sdkSurface, sdkTypes } from "./sdk";

async function main(checking: boolean): Promise<void> {
  const resources = KINDS.map(resourceOf).map(resourceModel);
  const functions = DATA_SOURCES.map(functionModel);
  const files = {
    "provider/api/types.ts": apiTypes(),
    "sdk/generated/types.ts": sdkTypes(resources, functions),
    "sdk/generated/kinds.ts": sdkKinds(resources),
    "sdk/generated/dynamic.ts": sdkSurface("dynamic", resources, functions),
    "sdk/generated/plugin.ts": sdkSurface("plugin", resources, functions),
    "schema.json": schema(resources, functions),
    "docs/resources.md": resourceReference(resources),
    "docs/data-sources.md": functionReference(functions),
    "docs/api-assumptions.md": assumptionsPage(),
  };
  for (const [filepath, text] of Object.entries(files)) {
    const formatted = await prettier.format(text, { ...(await prettier.resolveConfig(filepath)), filepath });
    if (existsSync(filepath) && readFileSync(filepath, "utf8") === formatted) continue;
    if (checking) {
      console.error(`${filepath} is stale. Run \`npm run generate\`.`);
      process.exitCode = 1;
    } else {
      writeFileSync(filepath, formatted);
    }
  }
}

void main(process.argv.includes("--check"));
