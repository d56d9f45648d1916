// Reads one object through its resource's own import, so that what is written is what the resource will find.
import * as z from "zod";
import { validate } from "../../provider/framework/engine/check";
import { read } from "../../provider/framework/engine/crud";
import { only, Props, traitsAt } from "../../provider/framework/resource/field";
import { parseInputs } from "../../provider/framework/resource/inputs";
import { Resource } from "../../provider/framework/resource/lifecycle";
import { perform } from "../../provider/framework/engine/operation";
import { Run } from "../../provider/framework/engine/run";
import { resourceOf } from "../../provider/resources";
import { Progress } from "../progress";

export interface Item {
  kind: string;
  /** The Pulumi name; unique within its kind once it is in the inventory. */
  name: string;
  id: string;
  /** Without secrets. */
  inputs: Props;
  outputs: Props;
  /** The variable that it is bound to. */
  variable?: string;
  /** The variables that its inputs refer to. */
  uses?: string[];
}

/** What to declare, and a note for all that is left out. */
export interface Found {
  items: Item[];
  notes: string[];
}

export const leftOut = (...notes: string[]): Found => ({ items: [], notes });

export const together = (all: Found[]): Found => ({
  items: all.flatMap(({ items }) => items),
  notes: all.flatMap(({ notes }) => notes),
});

const slugOf = (label: string) =>
  label
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, "-")
    .replace(/^[-.]+|-$/g, "") || "unnamed";

function reasonToOmit({ inputs }: Resource, key: string, value: unknown): string | undefined {
  const refusalsOf = (given: unknown) =>
    parseInputs(z.object({ [key]: inputs.shape[key] as z.ZodType }), { [key]: given }).refusals;
  const refusals = refusalsOf(value);
  const mayBeOmitted = !traitsAt(inputs, key).omissionCounts && refusalsOf(undefined).length === 0;
  return refusals.length > 0 && mayBeOmitted ? `the input does not take that value. ${refusals.join(" ")}` : undefined;
}

export class Reader {
  private readonly run = new Run({ readOnly: true });
  readonly api = this.run.api;

  constructor(readonly progress: Progress) {}

  async read(kind: string, id: string, label: string, extra: Props = {}): Promise<Found> {
    const resource = resourceOf(kind);
    const { show, warn } = this.progress;
    const call = { resource, name: `${kind} ${id}`, log: { progress: show, notice: show, warn } };
    const { inputs: found = {}, outputs = {} } =
      (await perform(this.run, call, (operation) => read(operation, id, {}))) ?? {};
    const plain = Object.keys(found).filter((key) => !traitsAt(resource.inputs, key).secret);
    const omitted = plain.flatMap((key) => {
      const reason = reasonToOmit(resource, key, found[key]);
      return reason ? [{ key, note: `${kind} ${label} is declared without its ${key}, as ${reason}` }] : [];
    });
    const kept = plain.filter((key) => !omitted.some((each) => each.key === key));
    const inputs = { ...only(found, kept), ...extra };
    const notes = omitted.map(({ note }) => note);
    if (plain.length < Object.keys(found).length)
      notes.push(`${kind} ${label} is declared without its secret inputs, which stay as they are.`);
    const { faults } = validate(resource, inputs);
    if (faults.length > 0)
      return leftOut(`${kind} ${label} is left out, as it cannot be declared as it is. ${faults.join("\n")}`);
    return { items: [{ kind, name: slugOf(label), id, inputs, outputs }], notes };
  }
}
