// The files that an import writes, by their paths.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { pluginToken } from "../../provider/framework/wire";
import { resourceOf } from "../../provider/resources";
import { Inventory, Item } from "./inventory";
import { comment, literal } from "./literals";

export type Files = Record<string, string>;
type Found = Pick<Inventory, "items" | "notes">;

const SDK_IMPORT = 'import * as mijnhost from "pulumi-mijnhost";';
const json = (value: unknown) => `${JSON.stringify(value, undefined, 2)}\n`;

/** A zone that equals its declaration needs no `adopt`. Without it, a record added since the import stops the run. */
function declaration({ kind, name, inputs }: Item): string {
  const adopts = kind !== "DnsZone" && "adopt" in resourceOf(kind).inputs.shape;
  return `new mijnhost.${kind}(${literal(name)}, ${literal(adopts ? { ...inputs, adopt: true } : inputs)}, { protect: true });`;
}

const program = (head: string[], items: Item[]) => `${[head.join("\n"), ...items.map(declaration)].join("\n\n")}\n`;

/** The package is on no registry, so the project takes it from where this copy was installed from, or else links to it. */
function ownSource(): string {
  type Manifest = Partial<Record<"dependencies" | "devDependencies", Record<string, string>>>;
  const copy = dirname(require.resolve("pulumi-mijnhost/package.json"));
  const [installer = copy] = copy.split(`${sep}node_modules${sep}`);
  const file = join(installer, "package.json");
  const manifest = (existsSync(file) ? JSON.parse(readFileSync(file, "utf8").trim()) : {}) as Manifest;
  const source = { ...manifest.devDependencies, ...manifest.dependencies }["pulumi-mijnhost"] ?? `file:${copy}`;
  if (source.startsWith("file:")) return `file:${resolve(installer, source.slice("file:".length))}`;
  // A URL may hold a token.
  return source.replace(/^((?:git\+)?https?:\/\/)[^/@]*@/, "$1");
}

export function typescriptProject(folder: string, { items, notes }: Found): Files {
  const name =
    basename(resolve(folder))
      .toLowerCase()
      .replace(/[^a-z0-9_-]+/g, "-")
      .replace(/^[^a-z]+/, "") || "mijnhost";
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
    "Pulumi.yaml": `name: "${name}"\nruntime: nodejs\ndescription: A mijn.host account\n`,
    "package.json": json({
      name,
      private: true,
      main: "index.ts",
      dependencies: { "@pulumi/pulumi": "^3.216.0", "pulumi-mijnhost": ownSource() },
      devDependencies: { "@types/node": "^20.0.0", typescript: "^5.0.0" },
    }),
    "tsconfig.json": json({
      compilerOptions: { strict: true, target: "ES2022", module: "Node16", skipLibCheck: true },
      include: ["index.ts", "domains"],
    }),
    ".gitignore": "node_modules/\n",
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
