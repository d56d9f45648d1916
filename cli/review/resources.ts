// The resources that a preview names, each with the lines that the provider printed for it.
import { Line, parseLine } from "../../provider/framework/lines";
import { printableLine } from "../../provider/framework/printable";
import { dynamicToken, pluginToken } from "../../provider/framework/wire";
import { KINDS } from "../../provider/resources";
import { Diagnostic, Preview, PreviewStep } from "./preview";

export interface Said extends Line {
  says: string;
  warns?: boolean;
  /** Its cost is one that ends. */
  saves?: boolean;
}

export interface Named {
  /** The kind, or the whole type of another provider's resource, and the name. */
  label: string;
  /** Absent for another provider's resource. */
  kind?: string;
}

export interface Reviewed extends Named {
  steps: PreviewStep[];
  lines: Said[];
}

export function nameOf(urn: string): Named {
  const [, , types = "", ...name] = urn.split("::");
  const type = types.split("$").at(-1) ?? "";
  const kind = KINDS.find((each) => type === dynamicToken(each) || type === pluginToken(each));
  return { kind, label: printableLine(`${kind ?? type} ${name.join("::")}`) };
}

const WARNING = "warning: ";
const withoutLevel = (text: string) => (text.startsWith(WARNING) ? text.slice(WARNING.length) : text);

/** A dynamic provider can only print, so its lines have no URN, and start with the label instead. */
function printedBy(text: string, known: Map<string, Reviewed>): Named | undefined {
  const kind = KINDS.find((each) => text.startsWith(`${each} `));
  const labels = kind ? [...text.matchAll(/: /g)].map(({ index }) => text.slice(0, index)) : [];
  const label = labels.findLast((each) => known.has(each)) ?? labels[0];
  return label === undefined ? undefined : { kind, label };
}

function* linesIn({ urn, message, severity }: Diagnostic, known: Map<string, Reviewed>): Generator<[Named, Said]> {
  if (severity !== "info" && severity !== "warning") return;
  const sender = urn ? nameOf(urn) : undefined;
  for (const line of message.split(/\r?\n/).filter(Boolean)) {
    const text = withoutLevel(line);
    const about = sender?.kind ? sender : printedBy(text, known);
    if (!about) continue;
    const said = parseLine(printableLine(about === sender ? text : text.slice(about.label.length + 2)));
    yield [about, { ...said, warns: severity === "warning" || text !== line }];
  }
}

/** Resources of one kind and name, under different parents, come as one. */
export function resourcesIn({ steps = [], diagnostics = [] }: Preview): Reviewed[] {
  const known = new Map<string, Reviewed>();
  const entry = ({ label, kind }: Named) => {
    const resource = known.get(label) ?? { label, kind, steps: [], lines: [] };
    known.set(label, resource);
    return resource;
  };
  for (const step of steps) entry(nameOf(step.urn)).steps.push(step);
  for (const diagnostic of diagnostics)
    for (const [about, said] of linesIn(diagnostic, known)) entry(about).lines.push(said);
  return [...known.values()];
}
