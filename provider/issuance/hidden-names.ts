// A record below a name makes that name exist, and a wildcard answers only for names that do not (RFC 4592).
import { answeringName, isWithin, nameAndParents, parentOf } from "../dns/records/names";
import { RecordSet } from "../dns/records/record-set";
import { isStandIn } from "../dns/records/validation-rows";
import { valuesAfterRun } from "../dns/steps/declarations";
import { Zone } from "../dns/zone/zone";
import { Context } from "../framework/resource/context";

export interface Hidden {
  wildcard: string;
  /** The host, and the names between it and the wildcard, from the top down. */
  names: string[];
}

/** The names that a wildcard would no longer serve, once a record stands below `host`. Sets that `go` do not count. */
export function hiddenBelow(
  context: Context,
  zone: Zone,
  host: string,
  goes: (set: RecordSet) => boolean = () => false,
): Hidden | undefined {
  const isServed = (name: string) =>
    ["A", "AAAA", "CNAME", "MX", "TXT"].some((type) =>
      valuesAfterRun(context, zone, { name, type }).some((value) => !isStandIn({ name, type }, value)),
    );
  const stays = (set: RecordSet) => !goes(set) && !set.values.some((value) => isStandIn(set, value));
  const exists = (name: string) => isServed(name) || zone.sets.some((set) => isWithin(set.name, name) && stays(set));
  const wildcard = answeringName(host, zone.domain, exists);
  if (wildcard === host || !isServed(wildcard)) return undefined;
  const parent = parentOf(wildcard);
  return {
    wildcard,
    names: nameAndParents(host)
      .filter((name) => name !== parent && isWithin(name, parent))
      .reverse(),
  };
}
