// Who holds which remote object in this run. A rename, an import, a `get` and a replacement all end in the delete of
// an entry whose object another entry now holds, and that delete must leave it alone.
import type { Context } from "./context";
import { Props } from "./field";
import { Refusal, Resource } from "./lifecycle";
import { State } from "./state";

export interface Holder {
  name: string;
  resource: Resource;
  /** What the program declares now, as far as it is known. */
  inputs: Props;
  state: State;
  /** `same`: this run does nothing to it. `get`: the program only looks at it. */
  step: "change" | "same" | "get";
}

export interface Rival {
  holder: Holder;
  /** Why both cannot stand, with the remedy. */
  reason: string;
}

const keysOf = ({ resource, inputs, state }: Holder) => resource.claims?.(inputs, state.owned) ?? [];

export class Claims {
  private readonly byName = new Map<string, { holder: Holder; keys: string[] }>();
  private readonly byKey = new Map<string, Set<Holder>>();
  private readonly released = new Map<string, Props[]>();

  /** Replaces all that was claimed under the holder's name. */
  add(holder: Holder): void {
    this.drop(holder.name);
    const keys = keysOf(holder);
    this.byName.set(holder.name, { holder, keys });
    for (const key of keys) this.byKey.set(key, (this.byKey.get(key) ?? new Set<Holder>()).add(holder));
  }

  /** Follows a create or update as it comes to own more. */
  update(name: string, state: State): void {
    const holder = this.byName.get(name)?.holder;
    if (holder?.state === state) this.add(holder);
  }

  /** Lets other resources take what this one has owned so far, unless it still declares that. */
  release(name: string): void {
    const holder = this.byName.get(name)?.holder;
    if (!holder || holder.step === "get") return;
    for (const key of keysOf({ ...holder, inputs: {} }))
      this.released.set(key, [...this.releasedUnder(key), { ...holder.state.owned }]);
  }

  /** What the entries that change or go in this run have owned. */
  releasedUnder(key: string): Props[] {
    return this.released.get(key) ?? [];
  }

  holders(key: string, exceptName?: string): Holder[] {
    return [...(this.byKey.get(key) ?? [])].filter(({ name }) => name !== exceptName);
  }

  ofKind(kind: string): Holder[] {
    return [...this.byName.values()].map(({ holder }) => holder).filter(({ resource }) => resource.kind === kind);
  }

  private drop(name: string): void {
    const old = this.byName.get(name);
    for (const key of old?.keys ?? []) this.byKey.get(key)?.delete(old?.holder as Holder);
  }
}

export const rivalsFor = (claims: Claims, key: string): Rival[] =>
  claims.holders(key).map((holder) => ({
    holder,
    reason: `The ${holder.name} already declares ${key}, and the two would undo each other. Merge them, or remove one.`,
  }));

/** Notes that the program declares this resource, and refuses it when another one has the same object. */
export function claim(context: Context, inputs: Props, state: State, step: Holder["step"]): void {
  const { claims, name, resource } = context;
  const holder = { name, resource, inputs, state, step };
  const rivals = resource.rivals?.(context, inputs) ?? keysOf(holder).flatMap((key) => rivalsFor(claims, key));
  const rival = rivals.find((each) => each.holder.name !== name && each.holder.step !== "get");
  if (rival && step !== "get") throw new Refusal(rival.reason);
  claims.add(holder);
}

/** The resources of the program that hold what an entry on its way out owns. */
export function heirsOf(context: Context, { declared, owned }: State): Holder[] {
  const { claims, resource } = context;
  const rivals = resource.rivals?.(context, declared)?.map(({ holder }) => holder);
  return rivals ?? (resource.claims?.({}, owned) ?? []).flatMap((key) => claims.holders(key));
}
