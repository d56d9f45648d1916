// Check has no state. It validates, and plans a create. An update is planned by diff.
import { messageOf, MijnHostError } from "../api/errors";
import { claim } from "./claims";
import { Context } from "./context";
import { displayedInputs, recordInputs } from "./display";
import { inputKeys, only, Props, sameValue } from "./field";
import { knownPart, parseInputs, unquotedNumberWarnings, wantedOf } from "./inputs";
import { Refusal, Wanted } from "./lifecycle";
import { announce, Step, throwRefusals, warning } from "./plan";
import { printable } from "./printable";
import { newState } from "./state";

export interface Checked {
  inputs: Props;
  /** Not tied to a property, as the engine would then print that input's value, secret or not. */
  failures: string[];
}

const reasonsOf = (error: unknown) => (error instanceof Refusal ? error.reasons : [messageOf(error)]);

function validationFailures({ resource }: Context, wanted: Wanted): string[] {
  try {
    resource.validate?.(wanted);
    return [];
  } catch (error) {
    if (!(error instanceof MijnHostError)) throw error;
    return reasonsOf(error);
  }
}

async function planCreate(context: Context, wanted: Wanted): Promise<Step[]> {
  const { claims, name, resource } = context;
  const state = newState();
  // A resource that is checked again as a create is being replaced.
  claims.release(name);
  claim(context, wanted.inputs, state, "change");
  const steps = await resource.plan(context, wanted, state);
  throwRefusals(context, steps);
  return [...steps, ...(resource.warnings?.(wanted.inputs, state, context) ?? []).map(warning)];
}

/** Under ignoreChanges, the inputs are what a refresh found, which no program may be able to declare. */
function isAsBefore(olds: Props, given: Props, parsed: Props): boolean {
  const keys = Object.keys({ ...olds, ...given }).filter((key) => !key.startsWith("__"));
  return keys.every((key) => sameValue(olds[key], given[key]) || sameValue(olds[key], parsed[key]));
}

async function failuresOfCreate(context: Context, wanted: Wanted, failures: string[]): Promise<string[]> {
  try {
    const steps = await planCreate(context, wanted);
    if (failures.length === 0) announce(context, steps);
    return failures;
  } catch (error) {
    const more = failures.length === 0 || error instanceof Refusal ? reasonsOf(error) : [];
    return [...new Set([...failures, ...more])];
  }
}

export async function check(context: Context, olds: Props, news: Props): Promise<Checked> {
  const { resource, memory } = context;
  const creates = Object.keys(olds).length === 0;
  // A wildcard in ignoreChanges brings back what the last check added.
  const given = only(
    news,
    Object.keys(news).filter((key) => key in resource.inputs.shape || !(key in olds)),
  );
  const { inputs, refusals } = parseInputs(resource.inputs, given);
  const wanted = wantedOf(resource, inputs);
  // A fault in a record quotes any part of it, which no search for the whole secret would find.
  const quotesSecret = context.isSecret(...recordInputs(resource));
  const faults = [...refusals, ...validationFailures(context, wanted)].map((fault) =>
    quotesSecret ? fault.replace(/"(?:[^"\\]|\\.)*"/g, "[secret]") : fault,
  );
  context.hideSecretInputs(given);
  announce(context, unquotedNumberWarnings(resource.inputs, given, inputs).map(warning));
  memory.oldInputs = only(olds, inputKeys(resource));
  const waived = !creates && faults.length > 0 && isAsBefore(memory.oldInputs, given, inputs);
  const failures = creates ? await failuresOfCreate(context, wanted, faults) : waived ? [] : faults;
  const accepted = waived ? memory.oldInputs : inputs;
  memory.checked = creates ? undefined : accepted;
  return {
    // A refused input has become unknown, and outside a preview the engine would report that in place of the failures.
    inputs: failures.length > 0 ? knownPart(accepted) : displayedInputs(context, accepted),
    failures: failures.map((failure) => printable(context.hide(failure))),
  };
}
