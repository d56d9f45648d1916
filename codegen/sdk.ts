import * as z from "zod";
import * as account from "../provider/api/shapes/account";
import * as certificates from "../provider/api/shapes/certificates";
import * as domains from "../provider/api/shapes/domains";
import * as profiles from "../provider/api/shapes/profiles";
import * as vps from "../provider/api/shapes/vps";
import {
  capitalize,
  FunctionModel,
  isRequired,
  NamedType,
  namedTypes,
  objectOf,
  objectTypes,
  ResourceModel,
} from "./model";
import { SETTING_PROPERTIES } from "./settings";
import { docComment, HEADER, interfaceOf } from "./typescript";

const API_TYPES = [vps, certificates, domains, profiles, account]
  .flatMap((shapes) => Object.values<z.ZodObject>(shapes))
  .filter((shape) => shape.meta()?.title)
  .map(objectOf);

const isApiType = ({ name }: { name: string }) => API_TYPES.some((type) => type.name === name);

export const apiTypes = (): string => [HEADER, ...API_TYPES.map((type) => interfaceOf("plain", type))].join("\n");

function functionTypes({ name, args, result, resultType }: FunctionModel): string[] {
  const type = capitalize(name);
  return [
    interfaceOf("plain", { name: `${type}Args`, description: "", properties: args }),
    interfaceOf("input", { name: `${type}OutputArgs`, description: "", properties: args }),
    resultType
      ? `export type ${type}Result = ${resultType.name};\n`
      : interfaceOf("plain", { name: `${type}Result`, description: "", properties: result }),
  ];
}

/** The code that `pulumi import` prints has `VpsPowerState.Running` for "running", with the names of Pulumi's own generator. */
function enumOf(type: NamedType): string[] {
  if (type.kind !== "enum") return [];
  const members = type.values.map((value) => `${capitalize(value).replace(/\W+/g, "_")}: ${JSON.stringify(value)}`);
  return [`export const ${type.name} = { ${members.join(", ")} } as const;\n`];
}

export function sdkTypes(resources: ResourceModel[], functions: FunctionModel[]): string {
  const returned = objectTypes([
    ...resources.flatMap(({ state }) => state),
    ...functions.flatMap(({ result }) => result),
  ]);
  const body = [
    interfaceOf("input", {
      name: "ProviderArgs",
      description: "What is omitted comes from the stack config, and then from the environment.",
      properties: SETTING_PROPERTIES,
    }),
    ...returned.filter((type) => !isApiType(type)).map((type) => interfaceOf("plain", type)),
    ...objectTypes(resources.flatMap(({ inputs }) => inputs)).map((type) =>
      interfaceOf("input", { ...type, name: `${type.name}Args` }),
    ),
    ...resources.flatMap(({ kind, inputs, state }) => [
      interfaceOf("input", { name: `${kind}Args`, description: `The inputs of a \`${kind}\`.`, properties: inputs }),
      interfaceOf("output", {
        name: `${kind}Outputs`,
        description: `The outputs of a \`${kind}\`, its inputs among them.`,
        properties: state,
      }),
    ]),
    ...namedTypes(resources.flatMap(({ inputs }) => inputs)).flatMap(enumOf),
    ...functions.flatMap(functionTypes),
  ].join("\n");
  const used = API_TYPES.map(({ name }) => name).filter((name) => new RegExp(`(: \\(?|<\\(?|= )${name}\\b`).test(body));
  return `${HEADER}import * as pulumi from "@pulumi/pulumi";\nimport { ${used.join(", ")} } from "../../provider/api/types";\n\n${body}`;
}

/** What the SDK must know of each kind, so that a program need not load the declarations. */
export function sdkKinds(resources: ResourceModel[]): string {
  const kinds = resources.map(({ kind, state, readAhead }) => {
    const names = (properties: typeof state) => JSON.stringify(properties.map(({ name }) => name));
    return `export const ${kind} = { name: "${kind}", outputs: ${names(state)}, secrets: ${names(state.filter(({ secret }) => secret))}, hiddenDiffs: ${names(state.filter(({ holdsRecords }) => holdsRecords))}${readAhead ? `, readAheadBy: "${readAhead.input}"` : ""} };\n`;
  });
  return [HEADER, ...kinds].join("\n");
}

function classOf({ kind, description, onDelete, idForm, inputs }: ResourceModel, base: string): string {
  const get = `${docComment(`Reads an existing one without managing it. The id is ${idForm}`)}static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): ${kind} {
    return new ${kind}(name, {}${inputs.some(isRequired) ? ` as types.${kind}Args` : ""}, { ...opts, id });
  }`;
  return `export interface ${kind} extends types.${kind}Outputs {}
  ${docComment(`${description} On delete: ${onDelete}`)}export class ${kind} extends ${base} {
    constructor(name: string, args: types.${kind}Args, opts?: pulumi.CustomResourceOptions) {
      super(kinds.${kind}, name, args, opts);
    }

    ${idForm ? get : ""}
  }\n`;
}

function functionsOf({ name, description, args, secret }: FunctionModel): string {
  const type = `types.${capitalize(name)}`;
  const fallback = args.some(isRequired) ? "" : " = {}";
  const call = `invokeOutput<${type}Result>("${name}", args, opts)`;
  return `${docComment(description)}export function ${name}(args: ${type}Args${fallback}, opts?: pulumi.InvokeOptions): Promise<${type}Result> {
    return invoke("${name}", args, opts);
  }

  ${docComment(secret ? `${description} The result is secret.` : description)}export function ${name}Output(args: ${type}OutputArgs${fallback}, opts?: pulumi.InvokeOutputOptions): pulumi.Output<${type}Result> {
    return ${secret ? `pulumi.secret(${call})` : call};
  }\n`;
}

export function sdkSurface(
  adapter: "dynamic" | "plugin",
  resources: ResourceModel[],
  functions: FunctionModel[],
): string {
  const base = `${capitalize(adapter)}Resource`;
  const imports = `import * as pulumi from "@pulumi/pulumi";
    import { invoke, invokeOutput } from "../${adapter}/invoke";
    import { ${base} } from "../${adapter}/resource";
    import * as kinds from "./kinds";
    import * as types from "./types";\n`;
  return [
    HEADER + imports,
    ...resources.map((resource) => classOf(resource, base)),
    ...functions.map(functionsOf),
  ].join("\n");
}
