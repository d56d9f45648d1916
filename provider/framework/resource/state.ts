import { Frozen, only, Props } from "./field";
import { Patch, RunEvent } from "./steps";

export interface State<I = Props, O = Props, W = Props> {
  readonly id: string;
  /** What the program last asked for. */
  readonly declared: Frozen<Partial<I>>;
  /** What we proved that we made or adopted, and the write or order in doubt. Only this may be deleted. */
  readonly owned: Frozen<Partial<W>>;
  /** What the last read saw. */
  readonly observed: Frozen<Partial<I & O>>;
  /** What has happened to the resource in this run. It is never saved. */
  readonly thisRun: readonly RunEvent[];
}

export const hasHappened = ({ thisRun }: Pick<State, "thisRun">, event: RunEvent): boolean => thisRun.includes(event);

export const newState = (): State => ({ id: "", declared: {}, owned: {}, observed: {}, thisRun: [] });

export const patched = <S extends State<object, object, object>>(state: S, patch: Patch<object, object>): S => ({
  ...state,
  owned: { ...state.owned, ...patch.owned },
  observed: { ...state.observed, ...patch.seen },
  thisRun: patch.event && !hasHappened(state, patch.event) ? [...state.thisRun, patch.event] : state.thisRun,
});

/** The values that a program sees. */
export function outputsOf<V extends object>({ declared, observed }: { declared: object; observed: V }): V {
  return { ...declared, ...only(observed, Object.keys(observed)) } as V;
}
