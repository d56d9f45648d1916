// Which resource of the program holds which remote object, as far as this process has met them.
import { createHash } from "node:crypto";
import { Holder } from "../resource/context";
import { Props } from "../resource/field";
import { holdingsOf, Resource } from "../resource/lifecycle";

export interface Claim extends Holder {
  resource: Resource;
}

export const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

const keysOf = ({ resource, inputs, state: { owned } }: Claim): string[] => [
  ...(resource.claims?.(inputs, owned) ?? []),
  ...(resource.shares?.(inputs, owned) ?? []),
];

/** A `get` keeps what it looks at, but not each record of a zone that it looks at. */
function objectsOf(claim: Claim): string[] {
  const { resource, inputs, state, step } = claim;
  const held = holdingsOf(resource, state).flatMap(({ object }) => object ?? []);
  return step === "get" ? held : [...held, ...keysOf(claim), ...(resource.keeps?.(inputs) ?? [])];
}

export class Claims {
  readonly startedAt = Date.now();
  private readonly byName = new Map<string, Claim>();
  private readonly byKey = new Map<string, Set<Claim>>();
  /** It is made when a delete asks, as a zone has many objects and few runs delete. */
  private byObject?: Map<string, Claim[]>;
  private readonly released = new Map<string, Props[]>();

  /** Replaces all that was claimed under the same name. */
  add(claim: Claim): void {
    const old = this.byName.get(claim.name);
    if (old) for (const key of keysOf(old)) this.byKey.get(key)?.delete(old);
    for (const key of keysOf(claim)) this.byKey.set(key, (this.byKey.get(key) ?? new Set<Claim>()).add(claim));
    this.byObject = undefined;
    this.byName.set(claim.name, claim);
  }

  /** Lets other resources take what this one has owned so far, unless it still declares that. */
  release(name: string): void {
    const claim = this.byName.get(name);
    if (!claim || claim.step === "get") return;
    for (const key of keysOf({ ...claim, inputs: {} })) {
      if (!this.released.has(key)) this.released.set(key, []);
      this.released.get(key)?.push(claim.state.owned);
    }
  }

  releasedUnder(key: string): Props[] {
    return this.released.get(key) ?? [];
  }

  holders(key: string, exceptName?: string): Claim[] {
    return [...(this.byKey.get(key) ?? [])].filter(({ name }) => name !== exceptName);
  }

  holdersOfObject(digest: string): Claim[] {
    if (!this.byObject) {
      const index = (this.byObject = new Map<string, Claim[]>());
      for (const claim of this.byName.values())
        for (const object of new Set(objectsOf(claim).map(digestOf)))
          if (index.has(object)) index.get(object)?.push(claim);
          else index.set(object, [claim]);
    }
    return this.byObject.get(digest) ?? [];
  }
}
