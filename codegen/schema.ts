// Writes schema.json, in Pulumi's package schema format.
import { dynamicToken, pluginToken } from "../provider/framework/format/wire";
import { VERSION } from "../provider/shared/version";
import { fenced, functionExample, resourceExample } from "./examples";
import { FunctionModel, isRequired, NamedType, namedTypes, Property, ResourceModel, Type } from "./model";
import { SETTING_PROPERTIES } from "./settings";

function typeSpec(type: Type): object {
  if (type.kind === "array") return { type: "array", items: typeSpec(type.item) };
  if (type.kind === "object" || type.kind === "enum") return { $ref: `#/types/${pluginToken(type.name)}` };
  return type.kind === "unknown" ? { $ref: "pulumi.json#/Any" } : { type: type.kind };
}

function propertySpecs(properties: Property[], asInputs = false): object {
  const specs = properties.map(({ name, type, description, secret, replaces, default: fallback }) => {
    // Pulumi's schema takes no list or object as a default.
    const scalar = typeof fallback === "object" ? undefined : fallback;
    const inputTraits = asInputs && { default: scalar, willReplaceOnChanges: replaces };
    return [
      name,
      { ...typeSpec(type), description: description || undefined, secret: secret || undefined, ...inputTraits },
    ];
  });
  return Object.fromEntries(specs) as object;
}

const names = (properties: Property[]) => properties.map(({ name }) => name);
const returned = (properties: Property[]) => ({
  type: "object",
  properties: propertySpecs(properties),
  required: names(properties.filter(({ optional }) => !optional)),
});
const accepted = (properties: Property[]) => ({
  type: "object",
  properties: propertySpecs(properties, true),
  required: names(properties.filter(isRequired)),
});

function withExample(description: string, example: Record<string, string>): string {
  const code = Object.entries(example)
    .map(([language, text]) => fenced(language, text))
    .join("\n");
  return `${description}\n\n{{% examples %}}\n## Example Usage\n{{% example %}}\n${code}\n{{% /example %}}\n{{% /examples %}}`;
}

function resourceSpec(resource: ResourceModel): object {
  const { kind, description, onDelete, idForm, inputs, state } = resource;
  const { properties, required } = accepted(inputs);
  return {
    description:
      withExample(`${description}\n\nOn delete: ${onDelete}`, resourceExample(resource)) +
      (idForm ? `\n\n## Import\n\nThe id is ${idForm}` : ""),
    ...returned(state),
    inputProperties: properties,
    requiredInputs: required,
    aliases: [{ type: dynamicToken(kind) }],
  };
}

const functionSpec = (source: FunctionModel) => ({
  description: withExample(source.description, functionExample(source)),
  inputs: source.args.length > 0 ? accepted(source.args) : undefined,
  outputs: returned(source.result.map((property) => ({ ...property, secret: source.secret }))),
});

export function schema(resources: ResourceModel[], functions: FunctionModel[]): string {
  const inputTypes = new Set(namedTypes(resources.flatMap(({ inputs }) => inputs)).map(({ name }) => name));
  const namedSpec = (type: NamedType) =>
    type.kind === "enum"
      ? { type: "string", enum: type.values.map((value) => ({ value })) }
      : { description: type.description, ...(inputTypes.has(type.name) ? accepted : returned)(type.properties) };
  const types = namedTypes([
    ...resources.flatMap(({ state }) => state),
    ...functions.flatMap(({ args, result }) => [...args, ...result]),
  ]);
  const settings = propertySpecs(SETTING_PROPERTIES);
  return JSON.stringify(
    {
      name: "mijnhost",
      displayName: "mijn.host",
      version: VERSION,
      description:
        "Unofficial Pulumi provider for the mijn.host API v2: VPS, certificates, DNS, contact profiles and domains.",
      keywords: ["pulumi", "mijn.host", "category/cloud", "kind/native"],
      license: "MIT",
      config: { variables: settings },
      provider: { description: "The settings for one mijn.host account.", type: "object", inputProperties: settings },
      resources: Object.fromEntries(resources.map((resource) => [pluginToken(resource.kind), resourceSpec(resource)])),
      functions: Object.fromEntries(functions.map((source) => [pluginToken(source.name), functionSpec(source)])),
      types: Object.fromEntries(types.map((type) => [pluginToken(type.name), namedSpec(type)])),
      language: {
        // The code that `pulumi import` prints takes its import line from this name.
        nodejs: { packageName: "pulumi-mijnhost/plugin", respectSchemaVersion: true },
        python: { packageName: "pulumi_mijnhost", respectSchemaVersion: true, pyproject: { enabled: true } },
        go: {
          importBasePath: "pulumi-mijnhost/sdk/go/mijnhost",
          respectSchemaVersion: true,
          generateResourceContainerTypes: true,
        },
        csharp: { rootNamespace: "Pulumi", namespaces: { mijnhost: "MijnHost" }, respectSchemaVersion: true },
        java: { basePackage: "com.pulumi" },
      },
    },
    undefined,
    2,
  );
}
