// Check has no state. It validates, and plans a create. An update is planned by diff.
import { messageOf, MijnHostError } from "../api/errors";
import { claim } from "./claims";
import { Context } from "./context";
import { inputKeys, only, Props, sameValue } from "./field";
import { parseInputs, unquotedNumberWarnings, wantedOf } from "./inputs";
import { Refusal, Wanted } from "./lifecycle";
import { announce, Step, throwRefusals, warning } from "./plan";
import { newState } from "./state";
import { NOTICE_INPUT } from "./wire";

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
  throwRefusals(steps);
  return [...steps, ...(resource.warnings?.(wanted.inputs, state, context) ?? []).map(warning)];
}

export async function check(context: Context, olds: Props, news: Props): Promise<Checked> {
  const { resource, memory } = context;
  const creates = Object.keys(olds).length === 0;
  const { inputs, refusals } = parseInputs(resource.inputs, news);
  const wanted = wantedOf(resource, inputs);
  const failures = [...refusals, ...validationFailures(context, wanted)];
  context.hideSecretsOf(news);
  announce(context, unquotedNumberWarnings(resource.inputs, news, inputs).map(warning));
  memory.oldInputs = only(olds, inputKeys(resource));
  memory.checked = !creates;
  if (!creates) {
    // Under ignoreChanges, the inputs are what a refresh found, which no program may be able to declare.
    const keys = Object.keys({ ...memory.oldInputs, ...news }).filter((key) => !key.startsWith("__"));
    const asBefore = (key: string) => sameValue(olds[key], news[key]) || sameValue(olds[key], inputs[key]);
    return failures.length > 0 && keys.every(asBefore)
      ? { inputs: memory.oldInputs, failures: [] }
      : { inputs, failures };
  }
  try {
    const steps = await planCreate(context, wanted);
    if (failures.length > 0) return { inputs, failures };
    announce(context, steps);
    // Under --diff, messages go to stderr, which pipelines often drop. An input shows in the diff itself.
    const prices = steps.flatMap(({ says, cost }) => (cost ? (says ?? []) : []));
    return { inputs: prices.length > 0 ? { ...inputs, [NOTICE_INPUT]: prices.join(" ") } : inputs, failures };
  } catch (error) {
    const more = failures.length === 0 || error instanceof Refusal ? reasonsOf(error) : [];
    return { inputs, failures: [...new Set([...failures, ...more])] };
  }
}
