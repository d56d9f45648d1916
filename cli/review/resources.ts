// The resources that a preview names, each with the lines that the provider printed for it.
import { NAME_INPUT } from "../../provider/dynamic/carried";
import { Line, parseLine } from "../../provider/framework/format/lines";
import { printableLine } from "../../provider/framework/format/printable";
import { dynamicToken, pluginToken } from "../../provider/framework/format/wire";
import { KINDS } from "../../provider/resources";
import { Diagnostic, Preview, PreviewStep } from "./preview";

export interface ReviewLine extends Line {
  says: string;
}

export interface Named {
  /** The kind, or the whole type of another provider's resource, and the name. */
  label: string;
  /** Absent for another provider's resource. */
  kind?: string;
}

export interface ReviewedResource extends Named {
  steps: PreviewStep[];
  lines: ReviewLine[];
}

/** Whether it is a `get`. */
export const isLookUp = ({ steps }: ReviewedResource): boolean => steps.some(({ op }) => op.startsWith("read"));

export function nameOf(urn: string): Named {
  const [, , types = "", ...name] = urn.split("::");
  const type = types.split("$").at(-1) ?? "";
  const kind = KINDS.find((each) => type === dynamicToken(each) || type === pluginToken(each));
  return { kind, label: printableLine(`${kind ?? type} ${name.join("::")}`) };
}

const WARNING = "warning: ";
const withoutLevel = (text: string) => (text.startsWith(WARNING) ? text.slice(WARNING.length) : text);

/** A dynamic provider can only print, so its lines have no URN, and start with the label instead. */
function printedBy(text: string, known: Map<string, Named>): { about: Named; rest: string } | undefined {
  const kind = KINDS.find((each) => text.startsWith(`${each} `));
  const labels = kind ? [...text.matchAll(/: /g)].map(({ index }) => text.slice(0, index)) : [];
  const label = labels.findLast((each) => known.has(each)) ?? labels[0];
  return label === undefined
    ? undefined
    : { about: known.get(label) ?? { kind, label }, rest: text.slice(label.length + 2) };
}

function* linesIn({ urn, message, severity }: Diagnostic, known: Map<string, Named>): Generator<[Named, ReviewLine]> {
  if (severity !== "info" && severity !== "warning") return;
  const sender = urn ? nameOf(urn) : undefined;
  for (const line of message.split(/\r?\n/).filter(Boolean)) {
    const text = withoutLevel(line);
    const { about, rest = text } = sender?.kind ? { about: sender } : (printedBy(text, known) ?? {});
    if (about) yield [about, { ...parseLine(printableLine(rest)), warns: severity === "warning" || text !== line }];
  }
}

/** In a refresh, a dynamic resource goes by the name that it had at its last update, which an alias may have changed since. */
function labelsIn(steps: PreviewStep[]): Map<string, Named> {
  const current = steps.map(({ urn }) => nameOf(urn));
  const earlier = steps.flatMap(({ urn, oldState }) => {
    const [named, name] = [nameOf(urn), oldState?.outputs[NAME_INPUT]];
    return typeof name === "string" ? [[printableLine(`${named.kind} ${name}`), named] as const] : [];
  });
  const planned = current.map((named) => [named.label, named] as const);
  return new Map(isRefresh(steps) ? [...planned, ...earlier] : [...earlier, ...planned]);
}

/** In the preview of `pulumi refresh`, the stack itself takes no other step. */
function isRefresh(steps: PreviewStep[]): boolean {
  const ofStack = steps.filter(({ urn }) => urn.split("::")[2] === "pulumi:pulumi:Stack");
  return ofStack.length > 0 && ofStack.every(({ op }) => op === "refresh");
}

/** Resources of one kind and name, under different parents, come as one. */
export function resourcesIn({ steps = [], diagnostics = [] }: Preview): ReviewedResource[] {
  const resources = new Map<string, ReviewedResource>();
  const resourceFor = ({ label, kind }: Named) => {
    const resource = resources.get(label) ?? { label, kind, steps: [], lines: [] };
    resources.set(label, resource);
    return resource;
  };
  for (const step of steps) resourceFor(nameOf(step.urn)).steps.push(step);
  const labels = labelsIn(steps);
  for (const diagnostic of diagnostics)
    for (const [about, line] of linesIn(diagnostic, labels)) resourceFor(about).lines.push(line);
  return [...resources.values()];
}
