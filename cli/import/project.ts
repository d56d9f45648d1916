// The files that an import writes, by their paths.
import { pluginToken } from "../../provider/framework/format/wire";
import { resourceOf } from "../../provider/resources";
import { Inputs as DomainInputs } from "../../provider/resources/domain/fields";
import { scaffold } from "../scaffold";
import { Files, json } from "../scaffold/files";
import { comment, literal } from "./literals";
import { Found, Item } from "./reader";

/** A zone that equals its declaration needs no `adopt`. Without it, a record added since the import stops the run. */
function inputsOf({ kind, inputs }: Item): object {
  if (kind === "DnsZone") return { ...inputs, undeclaredRecords: "refuse" };
  if (kind === "Domain" && (inputs as Partial<DomainInputs>).forwarder?.enabled === false)
    return { ...inputs, forwarder: { enabled: false } };
  // Written out, so that it is plain that a 1 would be a raise, and wipe the disk.
  if (kind === "Vps") return { ...inputs, reinstallCount: 0 };
  return "adopt" in resourceOf(kind).inputs.shape ? { ...inputs, adopt: true } : inputs;
}

function declaration(item: Item): string {
  const binding = item.variable ? `export const ${item.variable} = ` : "";
  return `${binding}new mijnhost.${item.kind}(${literal(item.name)}, ${literal(inputsOf(item))}, { protect: true });`;
}

const program = (head: string[], items: Item[]) => `${[head.join("\n"), ...items.map(declaration)].join("\n\n")}\n`;

export function typescriptProject(folder: string, { items, notes }: Found, plugin?: boolean): Files {
  const sdkImport = `import * as mijnhost from "pulumi-mijnhost${plugin ? "/plugin" : ""}";`;
  const isOfDomain = ({ kind }: Item) => kind === "Domain" || kind === "DnsZone";
  const domains = [...new Set(items.filter(isOfDomain).map(({ id }) => id))];
  const servers = items.filter(({ kind }) => kind === "Vps");
  const others = items.filter((item) => !isOfDomain(item) && !servers.includes(item));
  const domainFile = (domain: string) => {
    const own = items.filter((item) => isOfDomain(item) && item.id === domain);
    const used = own.flatMap(({ uses = [] }) => uses);
    return program([sdkImport, ...(used.length > 0 ? [`import { ${used.join(", ")} } from "../servers";`] : [])], own);
  };
  const head = [
    ...notes.map(comment),
    ...(others.length > 0 ? [sdkImport] : []),
    ...(servers.length > 0 ? ['import "./servers";'] : []),
    ...domains.map((domain) => `import ${literal(`./domains/${domain}.domain`)};`),
  ];
  return {
    "index.ts": program(head, others),
    ...(servers.length > 0 && { "servers.ts": program([sdkImport], servers) }),
    // Without the suffix, a domain such as example.js would read as a file name.
    ...Object.fromEntries(domains.map((domain) => [`domains/${domain}.domain.ts`, domainFile(domain)])),
    ...scaffold(folder, { description: "A mijn.host account", plugin }),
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
