// The resources of the program that this process has met, with their facts. Plans see it only as a `Program`.
import { Props } from "../resource/field";
import { deleteEffectsOf, factsOf, Resource } from "../resource/lifecycle";
import { State } from "../resource/state";
import { ClaimFact, factValues, PartsFact } from "./claims";
import { Fact, FoundFact, Program, PublishedFact } from "./fact";
import { keyDigest, RemoteObject } from "./remote-object";

export interface KnownResource {
  name: string;
  resource: Resource;
  /** What the program declares now, as far as it is known. */
  inputs: Props;
  state: State;
  /** `same`: this run does nothing more to it. `get`: the program only looks it up. */
  op: "change" | "same" | "get";
}

interface WithFacts extends KnownResource {
  facts: PublishedFact[];
}

/** Values by their fact's type and key, in the order of adding. */
class FactIndex<V> {
  private readonly byType = new Map<object, Map<string, Set<V>>>();

  at(type: object, key: string): Set<V> {
    const byKey = this.byType.get(type) ?? new Map<string, Set<V>>();
    const values = byKey.get(key) ?? new Set<V>();
    this.byType.set(type, byKey.set(key, values));
    return values;
  }

  list(type: object, key?: string): V[] {
    const byKey = this.byType.get(type);
    const sets = key === undefined ? [...(byKey?.values() ?? [])] : [byKey?.get(key) ?? []];
    return sets.flatMap((values) => [...values]);
  }
}

/** What no other resource's delete may remove. For a `get` of a zone that is not each of its records. */
function objectsOf({ resource, state, facts }: WithFacts): RemoteObject[] {
  return [
    ...deleteEffectsOf(resource, state).flatMap(({ object }) => object ?? []),
    ...factValues(ClaimFact, facts).map(({ object }) => object),
    ...factValues(PartsFact, facts).flatMap(({ objects }) => objects()),
  ];
}

export class KnownResources {
  private readonly byName = new Map<string, WithFacts>();
  private readonly published = new FactIndex<FoundFact<object>>();
  private readonly released = new FactIndex<object>();
  /** It is made when a delete asks. */
  private byObject?: Map<string, KnownResource[]>;

  /** Replaces all that was known under the same name. */
  set(known: KnownResource): void {
    const { name, resource, inputs, state, op } = known;
    for (const { fact, key, value } of this.byName.get(name)?.facts ?? [])
      this.published.at(fact, key).delete(value as FoundFact<object>);
    const facts = (op === "get" ? [] : factsOf(resource, inputs, state)).map((each) => ({
      ...each,
      value: { ...each.value, resourceName: name, changes: op === "change" },
    }));
    for (const { fact, key, value } of facts) this.published.at(fact, key).add(value);
    this.byName.set(name, { ...known, facts });
    this.byObject = undefined;
  }

  /** Lets other resources take what this one has owned so far, unless it still declares that. */
  release(name: string): void {
    const known = this.byName.get(name);
    if (!known || known.op === "get") return;
    for (const { fact, key, value } of factsOf(known.resource, {}, known.state)) this.released.at(fact, key).add(value);
  }

  /** The program as the resource of this name sees it. */
  programFor(name: string): Program {
    const findAll = <T extends object>(fact: Fact<T>, key?: string) =>
      this.published.list(fact, key).filter(({ resourceName }) => resourceName !== name) as FoundFact<T>[];
    return {
      findAll,
      find: (fact, key) => findAll(fact, key)[0],
      findReleased: <T extends object>(fact: Fact<T>, key: string) => this.released.list(fact, key) as T[],
    };
  }

  /** The resources that hold the object of this `keyDigest`. */
  holdersOf(digest: string): KnownResource[] {
    return (this.byObject ??= this.indexObjects()).get(digest) ?? [];
  }

  private indexObjects(): Map<string, KnownResource[]> {
    const index = new Map<string, KnownResource[]>();
    for (const known of this.byName.values())
      for (const digest of new Set(objectsOf(known).map(keyDigest))) {
        if (!index.has(digest)) index.set(digest, []);
        index.get(digest)?.push(known);
      }
    return index;
  }
}
