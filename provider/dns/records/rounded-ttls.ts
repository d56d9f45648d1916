// The API may store another TTL than the one asked for. State notes both, or every run would find a change.
import { RecordSet, setKey } from "./record-set";

export interface RoundedTtls {
  /** By `setKey`. */
  rounded: Record<string, { asked: number; stored: number }>;
}

/** The TTL that the API stored for this set's declared one, if that was another. */
export function roundedTtl({ rounded }: Partial<RoundedTtls>, set: Omit<RecordSet, "values">): number | undefined {
  const noted = rounded?.[setKey(set)];
  return noted && noted.asked === set.ttl ? noted.stored : undefined;
}

/** The set with the TTL that the zone has if it is as declared. */
export const withStoredTtl = (owned: Partial<RoundedTtls>, set: RecordSet): RecordSet => ({
  ...set,
  ttl: roundedTtl(owned, set) ?? set.ttl,
});
