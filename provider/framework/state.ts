import { MijnHostError } from "../api/errors";
import type { Account } from "./account";
import { inputKeys, only, Props, sameMeaning, withoutUndefined } from "./field";
import { Resource } from "./lifecycle";
import { fromVersion1, Version1 } from "./version-1";
import { PRIVATE_OUTPUT } from "./wire";

const STATE_VERSION = 2;

export interface State<I = Props, O = Props, W = Props> {
  id: string;
  /** What the program last asked for. */
  declared: Partial<I>;
  /** What we proved that we made or adopted, and the write or order in doubt. Only this may be deleted. */
  owned: Partial<W>;
  /** What the last read saw. */
  observed: Partial<I & O>;
}

export interface Saved extends State {
  account?: Account;
  /** A write may have been sent that no finished update accounts for. A refresh erases the engine's own note of that. */
  unfinished?: boolean;
}

/** The private output. The public ones hold the rest: what was observed, laid over what was declared. */
export interface Private extends Pick<Saved, "account" | "unfinished" | "owned"> {
  version: number;
  declared: string[];
  /** The declared values that a different observation hides. */
  drifted?: Props;
}

export const newState = (): Saved => ({ id: "", declared: {}, owned: {}, observed: {} });

export const hasState = (outputs: Props): boolean => typeof outputs[PRIVATE_OUTPUT] === "string";

/** The values that a program sees. */
export function outputsOf<V extends object>({ declared, observed }: { declared: object; observed: V }): V {
  return { ...declared, ...only(observed, Object.keys(observed)) } as V;
}

export function loadState(resource: Resource, id: string, outputs: Props): Saved {
  if (!hasState(outputs))
    throw new MijnHostError(
      `The state of ${id} lacks its ${PRIVATE_OUTPUT} output. Restore the state from a backup, or delete the resource from state and adopt it.`,
    );
  const saved = JSON.parse(outputs[PRIVATE_OUTPUT] as string) as Private | Version1;
  if (saved.version > STATE_VERSION)
    throw new MijnHostError(
      `The state of ${id} has format ${saved.version}, and this release reads up to ${STATE_VERSION}. Upgrade pulumi-mijnhost.`,
    );
  const { account, unfinished, owned, declared, drifted } =
    "memo" in saved ? fromVersion1(resource.kind, id, outputs, saved) : saved;
  const keys = [...inputKeys(resource), ...Object.keys(resource.outputs.shape)];
  return {
    id,
    account,
    unfinished,
    owned,
    declared: only({ ...outputs, ...drifted }, declared),
    observed: only(
      outputs,
      keys.filter((key) => !declared.includes(key) || drifted?.[key] !== undefined),
    ),
  };
}

export function saveState(resource: Resource, state: Saved): Props {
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
