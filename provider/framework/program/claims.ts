// The two facts that the framework itself acts on. Both keep the delete of any other resource off the object.
import { fact, Fact, Program, PublishedFact } from "./fact";
import { RemoteObject } from "./remote-object";

export const ClaimFact = fact<{ object: RemoteObject }>();
export const PartsFact = fact<{ objects: () => RemoteObject[] }>();

/** The resource asks for this object, or owns it. A second resource that claims it is refused. */
export const claim = (object: RemoteObject): PublishedFact => ClaimFact.about(object.key, { object });

/**
 * Like `claim`, for parts that others may declare too, such as the values of a DNS set. The resource's `conflicts` judges
 * those. It takes a function, as a zone has many parts and few runs delete anything.
 */
export const claimParts = (objects: () => RemoteObject[]): PublishedFact => PartsFact.about("", { objects });

export const isClaimedByAnother = (program: Program, { key }: RemoteObject): boolean =>
  program.find(ClaimFact, key) !== undefined;

/** Whether the object's owner is updated or replaced in this run, and so may give it up. */
export const isReleased = (program: Program, { key }: RemoteObject): boolean =>
  program.findReleased(ClaimFact, key).length > 0;

/** The values of one type among a resource's own facts. */
export const factValues = <T extends object>(type: Fact<T>, facts: PublishedFact[]): T[] =>
  facts.filter(({ fact }) => fact === type).map(({ value }) => value as T);
