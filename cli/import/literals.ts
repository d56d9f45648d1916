// Values as TypeScript source. All text from the account goes through here, so it cannot become code.
import { isObject } from "../../provider/shared/json";
import { printableLine } from "../../provider/framework/format/printable";
import { printableJson } from "../terminal";

const WIDTH = 110;

/** Source text of our own making, such as a reference to a server's address. */
export class Code {
  constructor(readonly source: string) {}
}

export const comment = (text: string): string => `// ${printableLine(text).replace(/\s+/g, " ")}`;

/** One line if it fits, and otherwise one member on each line. */
export function literal(value: unknown, indent = ""): string {
  if (value instanceof Code) return value.source;
  if (!Array.isArray(value) && !isObject(value)) return printableJson(value);
  const inner = `${indent}  `;
  const members = Array.isArray(value)
    ? value.map((item) => literal(item, inner))
    : Object.entries(value).map(
        ([key, item]) => `${/^[a-z]\w*$/i.test(key) ? key : literal(key)}: ${literal(item, inner)}`,
      );
  const [open, close] = Array.isArray(value) ? ["[", "]"] : ["{ ", " }"];
  const line = `${open}${members.join(", ")}${close}`;
  if (indent.length + line.length <= WIDTH && !line.includes("\n")) return line;
  return `${open.trim()}\n${members.map((member) => `${inner}${member},\n`).join("")}${indent}${close.trim()}`;
}
