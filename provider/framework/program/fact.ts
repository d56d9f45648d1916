// Resources know each other only through facts. One publishes a fact under a key, and another finds it by both:
//
//   export const DomainFact = fact<{ switchesNow: boolean }>();                   // in facts/
//   facts: ({ domainName }) => [DomainFact.about(domainName, { switchesNow })];   // in the Domain
//   context.program.find(DomainFact, domain)?.switchesNow;                        // in a DnsZone's plan
export interface Fact<T extends object> {
  about(key: string, value: T): PublishedFact;
}

export interface PublishedFact {
  fact: object;
  key: string;
  value: object;
}

export function fact<T extends object>(): Fact<T> {
  const self: Fact<T> = { about: (key, value) => ({ fact: self, key, value }) };
  return self;
}

/** The key of a fact about something whose name is an input that is not known yet. It may turn out to be any name. */
export const NOT_KNOWN_YET = "(not known yet)";

/** A fact, with the resource that has published it. */
export type FoundFact<T> = Readonly<T> & {
  readonly resourceName: string;
  /** This run has yet to create or update that resource. */
  readonly changes: boolean;
};

/**
 * What the program's other resources have published, as far as this process has met them. A resource that the program
 * only looks up with `get` publishes nothing.
 */
export interface Program {
  find<T extends object>(fact: Fact<T>, key: string): FoundFact<T> | undefined;
  /** Without a key, it gives the facts of this type under any key. */
  findAll<T extends object>(fact: Fact<T>, key?: string): FoundFact<T>[];
  /**
   * The facts that follow from state alone, of each resource that this run updates or replaces, the asking one too.
   * They tell what it owned when the run began, and may be about to give up.
   */
  findReleased<T extends object>(fact: Fact<T>, key: string): Readonly<T>[];
}

/** A refresh does not run the program. */
export const NO_PROGRAM: Program = { find: () => undefined, findAll: () => [], findReleased: () => [] };
