import { pluginToken } from "../provider/framework/format/wire";
import { FunctionModel, ResourceModel } from "./model";

/** A declaration's example refers to other resources as YAML does, with `${name.output}`. */
const asTypeScript = (args: unknown) => JSON.stringify(args ?? {}).replace(/"\$\{([\w.]+)\}"/g, "$1");

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function asPython(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(asPython).join(", ")}]`;
  if (typeof value !== "object" || !value)
    return JSON.stringify(value).replace(/^"\$\{([\w.]+)\}"$/, (_, output: string) => snakeCase(output));
  return `{${Object.entries(value)
    .map(([key, each]) => `"${snakeCase(key)}": ${asPython(each)}`)
    .join(", ")}}`;
}

const asKeywords = (args: object | undefined) =>
  Object.entries(args ?? {}).map(([key, value]) => `${snakeCase(key)}=${asPython(value)}`);

const asYaml = (args: object | undefined, indent: string) =>
  Object.entries(args ?? {})
    .map(([key, value]) => `${indent}${key}: ${JSON.stringify(value)}`)
    .join("\n");

export const resourceExample = ({ kind, example }: ResourceModel) => ({
  typescript: `new mijnhost.${kind}("example", ${asTypeScript(example)});`,
  python: `example = mijnhost.${kind}(${['"example"', ...asKeywords(example)].join(",\n    ")})`,
  yaml: `resources:\n  example:\n    type: ${pluginToken(kind)}\n    properties:\n${asYaml(example, "      ")}`,
});

export const functionExample = ({ name, example }: FunctionModel) => ({
  typescript: `const result = mijnhost.${name}Output(${example ? asTypeScript(example) : ""});`,
  python: `result = mijnhost.${snakeCase(name)}_output(${asKeywords(example).join(", ")})`,
  yaml: `variables:\n  result:\n    fn::invoke:\n      function: ${pluginToken(name)}${example ? `\n      arguments:\n${asYaml(example, "        ")}` : ""}`,
});

export const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;
