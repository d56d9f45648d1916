// Deleting a DnsRecord removes the values that it owns, and no others.
import { setLabel, setObject, valueObject } from "../../dns/records/record-objects";
import { setKey } from "../../dns/records/record-set";
import { declaredValues } from "../../dns/steps/declarations";
import { readZone, zoneWrite } from "../../dns/steps/zones";
import { removal, without } from "../../dns/zone/edits";
import { Zone } from "../../dns/zone/zone";
import { Context } from "../../framework/resource/context";
import { DeleteEffect } from "../../framework/resource/lifecycle";
import { Step, warning } from "../../framework/resource/steps";
import { Owned, ownedSetOf, RecordState } from "./fields";

export function deleteEffects({ owned: { record } }: RecordState, isSecret: Context["isSecret"]): DeleteEffect[] {
  if (!record?.domain) return [];
  const { domain } = record;
  const set = ownedSetOf(record);
  const secret = isSecret("values");
  const displaced = { ...set, type: set.type === "CNAME" ? "*" : "CNAME" };
  return set.values.map((value) => ({
    object: valueObject(domain, set, value),
    secret,
    says: `${domain}: - ${setLabel(domain, set)} ${secret ? "[secret]" : value}`,
    loses: true,
    overlaps: () => [setObject(domain, set), setObject(domain, displaced)],
  }));
}

export async function planDelete(context: Context<RecordState>, going: DeleteEffect[]): Promise<Step<Owned>[]> {
  const { record = {}, wholeSet } = context.state.owned;
  const domain = record.domain as string;
  const set = ownedSetOf(record);
  const zone = await readZone(context, domain, (reader) => reader.base());
  const forgotten = `${setKey(set)} is only forgotten, as ${domain} uses other nameservers. If it returns to mijn.host's, check its zone for this record.`;
  if (!(zone instanceof Zone)) return zone.elsewhere ? [warning(forgotten)] : [];
  const keys = new Set(going.map(({ object }) => object?.key));
  const edits = [
    removal({ ...set, values: set.values.filter((value) => keys.has(valueObject(domain, set, value).key)) }),
  ];
  const others = wholeSet ? without(zone.valuesOf(set), [...set.values, ...declaredValues(context, domain, set)]) : [];
  const describing = { isOurs: () => true, secret: context.isSecret("values") };
  return [
    ...(others.length > 0
      ? [warning(`Leaves the values of ${setKey(set)} that are not this resource's: ${others.join(", ")}`)]
      : []),
    zoneWrite<Owned>(context, zone, { what: setKey(set), edits, describing }),
  ];
}
