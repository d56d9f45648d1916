// The files that an import writes, by their paths.
import { pluginToken } from "../../provider/framework/wire";
import { resourceOf } from "../../provider/resources";
import { scaffold } from "../scaffold";
import { Files, json } from "../scaffold/files";
import { Inventory, Item } from "./inventory";
import { comment, literal } from "./literals";

type Found = Pick<Inventory, "items" | "notes">;

const SDK_IMPORT = 'import * as mijnhost from "pulumi-mijnhost";';

/** A zone that equals its declaration needs no `adopt`. Without it, a record added since the import stops the run. */
function declaration({ kind, name, inputs }: Item): string {
  const adopts = kind !== "DnsZone" && "adopt" in resourceOf(kind).inputs.shape;
  return `new mijnhost.${kind}(${literal(name)}, ${literal(adopts ? { ...inputs, adopt: true } : inputs)}, { protect: true });`;
}

const program = (head: string[], items: Item[]) => `${[head.join("\n"), ...items.map(declaration)].join("\n\n")}\n`;

export function typescriptProject(folder: string, { items, notes }: Found): Files {
  const isOfDomain = ({ kind }: Item) => kind === "Domain" || kind === "DnsZone";
  const domains = [...new Set(items.filter(isOfDomain).map(({ id }) => id))];
  const others = items.filter((item) => !isOfDomain(item));
  const head = [
    ...notes.map(comment),
    ...(others.length > 0 ? [SDK_IMPORT] : []),
    ...domains.map((domain) => `import ${literal(`./domains/${domain}.domain`)};`),
  ];
  return {
    "index.ts": program(head, others),
    // Without the suffix, a domain such as example.js would read as a file name.
    ...Object.fromEntries(
      domains.map((domain) => [
        `domains/${domain}.domain.ts`,
        program(
          [SDK_IMPORT],
          items.filter((item) => isOfDomain(item) && item.id === domain),
        ),
      ]),
    ),
    ...scaffold(folder, { description: "A mijn.host account" }),
  };
}

/** Code generation makes a variable of each name, so names must differ across kinds too. */
export function importFile({ items }: Found): Files {
  const resources = items.map(({ kind, name, id }) => ({
    type: pluginToken(kind),
    name: `${kind.toLowerCase()}-${name}`,
    id,
  }));
  return { "import.json": json({ resources }) };
}
