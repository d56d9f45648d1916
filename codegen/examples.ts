import { pluginToken } from "../provider/framework/wire";
import { FunctionModel, ResourceModel } from "./model";

/** A declaration's example refers to other resources as YAML does, with `${name.output}`. */
const asTypeScript = (args: unknown) => JSON.stringify(args ?? {}).replace(/"\$\{([\w.]+)\}"/g, "$1");

const asYaml = (args: object | undefined, indent: string) =>
  Object.entries(args ?? {})
    .map(([key, value]) => `${indent}${key}: ${JSON.stringify(value)}`)
    .join("\n");

export const resourceExample = ({ kind, example }: ResourceModel) => ({
  typescript: `new mijnhost.${kind}("example", ${asTypeScript(example)});`,
  yaml: `resources:\n  example:\n    type: ${pluginToken(kind)}\n    properties:\n${asYaml(example, "      ")}`,
});

export const functionExample = ({ name, example }: FunctionModel) => ({
  typescript: `const result = mijnhost.${name}Output(${example ? asTypeScript(example) : ""});`,
  yaml: `variables:\n  result:\n    fn::invoke:\n      function: ${pluginToken(name)}${example ? `\n      arguments:\n${asYaml(example, "        ")}` : ""}`,
});

export const fenced = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;
