// Between a resource's state and the outputs that Pulumi saves for it.
import { MijnHostError } from "../../shared/errors";
import { PRIVATE_OUTPUT } from "../format/wire";
import { Declaration, inputKeys, only, Props, sameMeaning, withoutUndefined } from "../resource/field";
import { Resource } from "../resource/lifecycle";
import { OldState } from "../resource/migrations";
import { outputsOf, State } from "../resource/state";

const STATE_VERSION = 4;

export interface Account {
  host: string;
  customer?: string;
  keyDigest?: string;
}

export interface Saved extends State {
  readonly account?: Account;
  /** A write may have been sent that no finished update accounts for. A refresh erases the engine's own note of that. */
  readonly unfinished?: boolean;
}

/** The private output. The public ones hold the rest: what was observed, laid over what was declared. */
interface Private extends Pick<Saved, "account" | "unfinished" | "owned"> {
  version: number;
  declared: string[];
  /** The declared values that a different observation hides. */
  drifted?: Props;
  /** Version 1 had this in place of `owned`. */
  memo?: Props;
}

export const hasState = (outputs: Props): boolean => typeof outputs[PRIVATE_OUTPUT] === "string";

function migrated({ migrations }: Resource, state: OldState, version: number): OldState {
  for (let from = version; from < STATE_VERSION; from++) state = { ...state, ...migrations?.[from]?.(state) };
  return state;
}

export function loadState(resource: Resource, id: string, outputs: Props): Saved {
  if (!hasState(outputs))
    throw new MijnHostError(
      `The state of ${id} lacks its ${PRIVATE_OUTPUT} output. Restore the state from a backup, or delete the resource from state and adopt it.`,
    );
  const saved = JSON.parse(outputs[PRIVATE_OUTPUT] as string) as Private;
  const { version, account, drifted } = saved;
  if (version > STATE_VERSION)
    throw new MijnHostError(
      `The state of ${id} has format ${version}, and this release reads up to ${STATE_VERSION}. Upgrade pulumi-mijnhost.`,
    );
  const asSaved = {
    id,
    outputs,
    declared: only({ ...outputs, ...drifted }, saved.declared),
    owned: saved.memo ?? saved.owned ?? {},
    unfinished: saved.unfinished,
  };
  const { declared, owned, unfinished } = migrated(resource, asSaved, version);
  const isObserved = (key: string) => !saved.declared.includes(key) || drifted?.[key] !== undefined;
  const keys = [...inputKeys(resource), ...Object.keys(resource.outputs.shape)];
  return { id, account, unfinished, owned, declared, observed: only(outputs, keys.filter(isObserved)), thisRun: [] };
}

export function saveState(resource: Declaration, state: Saved): Props {
  const { account, unfinished, owned, declared } = state;
  const values = outputsOf(state);
  const keys = Object.keys(declared);
  // What has not changed keeps the program's spelling.
  const changed = keys.filter((key) => !sameMeaning(resource.inputs, key, declared, values));
  const drifted = changed.length > 0 ? only(declared, changed) : undefined;
  const saved: Private = { version: STATE_VERSION, account, unfinished, declared: keys, drifted, owned };
  return withoutUndefined({
    ...resource.outputs.safeParse({}).data,
    ...values,
    ...declared,
    ...only(values, changed),
    [PRIVATE_OUTPUT]: JSON.stringify(saved),
  });
}
