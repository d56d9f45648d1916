import { MijnHostError } from "../../api/errors";
import { Line } from "../format/lines";
import { PRIVATE_OUTPUT } from "../format/wire";
import { Declaration, Frozen, inputKeys, only, Props, sameMeaning, withoutUndefined } from "./field";
import { migrate, STATE_VERSION } from "./migrations";
import { Patch } from "./steps";

export interface State<I = Props, O = Props, W = Props> {
  readonly id: string;
  /** What the program last asked for. */
  readonly declared: Frozen<Partial<I>>;
  /** What we proved that we made or adopted, and the write or order in doubt. Only this may be deleted. */
  readonly owned: Frozen<Partial<W>>;
  /** What the last read saw. */
  readonly observed: Frozen<Partial<I & O>>;
}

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

/** One thing that an entry holds, and what deleting the entry does to it. */
export interface Holding extends Pick<Line, "loses"> {
  /** Its name in the account, if another resource could hold it too. */
  object?: string;
  /** That name holds a secret. */
  secret?: boolean;
  says: string;
  /** The cost that the delete ends. */
  saves?: Line["cost"];
  /** Other objects that this entry's writes may have changed. It is not saved. */
  overlaps?: string[];
}

/** The private output. The public ones hold the rest: what was observed, laid over what was declared. */
interface Private extends Pick<Saved, "account" | "unfinished" | "owned"> {
  version: number;
  declared: string[];
  /** The declared values that a different observation hides. */
  drifted?: Props;
}

export const newState = (): Saved => ({ id: "", declared: {}, owned: {}, observed: {} });

export const hasState = (outputs: Props): boolean => typeof outputs[PRIVATE_OUTPUT] === "string";

export const patched = <S extends { owned: object; observed: object }>(state: S, patch: Patch<object, object>): S => ({
  ...state,
  owned: { ...state.owned, ...patch.owned },
  observed: { ...state.observed, ...patch.seen },
});

/** The values that a program sees. */
export function outputsOf<V extends object>({ declared, observed }: { declared: object; observed: V }): V {
  return { ...declared, ...only(observed, Object.keys(observed)) } as V;
}

export function loadState(resource: Declaration, id: string, outputs: Props): Saved {
  if (!hasState(outputs))
    throw new MijnHostError(
      `The state of ${id} lacks its ${PRIVATE_OUTPUT} output. Restore the state from a backup, or delete the resource from state and adopt it.`,
    );
  const saved = JSON.parse(outputs[PRIVATE_OUTPUT] as string) as Private;
  if (saved.version > STATE_VERSION)
    throw new MijnHostError(
      `The state of ${id} has format ${saved.version}, and this release reads up to ${STATE_VERSION}. Upgrade pulumi-mijnhost.`,
    );
  const { account, unfinished, owned, declared, drifted } = migrate(resource.kind, id, outputs, saved);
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
