// Check has no state. It validates, and plans a create. An update is planned by diff.
import { attempt, messageOf } from "../../shared/errors";
import { inputKeys, only, Props, recordInputs, sameValue, where } from "../resource/field";
import { knownPart, parseInputs, unquotedNumberWarnings, Wanted, wantedOf } from "../resource/inputs";
import { Resource } from "../resource/lifecycle";
import { warning } from "../resource/steps";
import { defer } from "./deferred";
import { displayedInputs } from "./display";
import { Operation } from "./operation";
import { announce, declare, preview } from "./preview";

export interface Checked {
  inputs: Props;
  /** Not tied to a property, as the engine would then print that input's value, secret or not. */
  failures: string[];
}

/** The inputs, and all that is wrong with them as far as that takes no request. */
export function validate(resource: Resource, given: Props): { inputs: Props; accepted: Props; faults: string[] } {
  const { inputs, accepted, refusals, objections } = parseInputs(resource.inputs, given);
  const faults = attempt(() => resource.validate?.(wantedOf(resource, inputs)) ?? []);
  return { inputs, accepted, faults: refusals.concat(objections, faults instanceof Error ? faults.message : faults) };
}

/**
 * A resource that does not change is not refused. Its inputs may have been accepted by an earlier release or, under
 * ignoreChanges, be what a refresh found.
 */
function isAsBefore(olds: Props, given: Props, parsed: Props): boolean {
  const keys = Object.keys({ ...olds, ...given }).filter((key) => !key.startsWith("__"));
  return keys.every((key) => sameValue(olds[key], given[key]) || sameValue(olds[key], parsed[key]));
}

/** It plans even when some inputs have `faults`, so that one preview can report everything that is wrong. */
async function failuresOfCreate(operation: Operation, wanted: Wanted, faults: string[]): Promise<string[]> {
  // A resource that is checked again as a create is being replaced.
  operation.run.resources.release(operation.name);
  try {
    const conflicts = await declare(operation, wanted.inputs, "change");
    if (conflicts.length > 0) return [...faults, ...conflicts];
    if (faults.length === 0 && (await defer(operation, wanted))) return [];
    const { lines, refusals } = await preview(operation, wanted);
    if (faults.length + refusals.length > 0) return [...new Set([...faults, ...refusals])];
    announce(operation, wanted, lines);
    return [];
  } catch (error) {
    return faults.length > 0 ? faults : [messageOf(error)];
  }
}

export async function check(operation: Operation, olds: Props, news: Props): Promise<Checked> {
  const { resource, memory } = operation;
  const creates = Object.keys(olds).length === 0;
  // A wildcard in ignoreChanges brings back what the last check added.
  const given = where(news, (key) => key in resource.inputs.shape || !(key in olds));
  const { inputs, accepted, faults: found } = validate(resource, given);
  // A fault in a record quotes any part of it, which no search for the whole secret would find.
  const quotesSecret = operation.isSecret(...recordInputs(resource));
  const faults = found.map((fault) => (quotesSecret ? fault.replace(/"(?:[^"\\]|\\.)*"/g, "[secret]") : fault));
  operation.redaction.learn(given, inputs);
  operation.say(unquotedNumberWarnings(resource.inputs, given, inputs).map(warning));
  memory.oldInputs = only(olds, inputKeys(resource));
  const waived = !creates && faults.length > 0 && isAsBefore(memory.oldInputs, given, inputs);
  const checked = waived ? memory.oldInputs : accepted;
  const wanted = wantedOf(resource, checked);
  const failures = creates ? await failuresOfCreate(operation, wanted, faults) : waived ? [] : faults;
  if (failures.length === 0) operation.say(resource.inputWarnings?.(operation.context(), wanted.inputs) ?? []);
  memory.checked = creates ? undefined : checked;
  return {
    // A refused input has become unknown, and outside a preview the engine would report that in place of the failures.
    inputs: failures.length > 0 ? knownPart(checked) : displayedInputs(operation, checked),
    failures: failures.map((failure) => operation.redaction.text(failure)),
  };
}
