// A challenge below `www` makes that name exist, so a wildcard no longer serves it or the names below it. Temporary CNAMEs
// lead those to a name that the wildcard still serves.
import { isWithin, parentOf } from "../../dns/records/names";
import { RecordSet } from "../../dns/records/record-set";
import { isChallenge, isStandIn, standInTarget, ValidationRow } from "../../dns/records/validation-rows";
import { except, rowsOfOthers } from "../../dns/steps/validation";
import { Zone } from "../../dns/zone/zone";
import { note } from "../../framework/resource/steps";
import { hiddenBelow } from "../../issuance/hidden-names";
import { Place } from "../../issuance/obstacles";
import { hostedZone } from "../../issuance/public-records";
import { AcmeContext, AcmeStep } from "./fields";

export const isStandInRow = (row: ValidationRow): boolean => isStandIn(row, row.value);

/** Whether a stand-in serves the host of a challenge at this name, or a name above that. */
export const standsAbove = (standIn: { name: string }, challengeName: string): boolean =>
  isWithin(parentOf(challengeName), standIn.name.replace(/^\*\./, ""));

/** Those that the zone has for this place, whichever run wrote them. */
export const standInsIn = (zone: Zone, { domain, name }: Place): ValidationRow[] =>
  zone.sets
    .filter((set) => set.type === "CNAME" && standsAbove(set, name))
    .flatMap((set) => set.values.map((value) => ({ domain, name: set.name, type: set.type, value })))
    .filter(isStandInRow);

/** The stand-ins that a challenge at this place needs, in the order in which they are written. */
export async function standInsFor(
  context: AcmeContext,
  names: readonly string[],
  place: Place,
): Promise<ValidationRow[]> {
  const { domain } = place;
  const host = parentOf(place.name);
  const zone = names.some((name) => name === host || name === `*.${host}`) && (await hostedZone(context, domain));
  if (!zone) return [];
  const { rows = [] } = context.state.owned;
  const ours = [...rows, ...rowsOfOthers(context, domain)];
  // Someone else's challenge with no stand-in has hidden the name already, and may be there for good.
  const hasStandIn = [...standInsIn(zone, place), ...rows.filter(isStandInRow)].some((row) =>
    standsAbove(row, place.name),
  );
  const isOurs = (set: RecordSet) =>
    except(
      set.values.map((value) => ({ ...set, domain, value })),
      ours,
    ).length === 0;
  const hidden = hiddenBelow(context, zone, host, (set) => isChallenge(set) && (hasStandIn || isOurs(set)));
  if (!hidden) return [];
  const value = standInTarget(parentOf(hidden.wildcard));
  // Each of a pair hides the other's names until both are there, so the one that serves the certificate goes first.
  return hidden.names
    .flatMap((name) => (name === host && names.includes(host) ? [name, `*.${name}`] : [`*.${name}`, name]))
    .map((name) => ({ domain, name, type: "CNAME", value }));
}

export async function describeStandIns(
  context: AcmeContext,
  names: readonly string[],
  places: Place[],
): Promise<AcmeStep[]> {
  const lines: AcmeStep[] = [];
  for (const place of places) {
    const rows = await standInsFor(context, names, place);
    const says = `${parentOf(place.name)} resolves only through a wildcard. While it is proven, temporary CNAMEs keep it resolving: ${rows.map(({ name }) => name).join(", ")}.`;
    if (rows.length > 0) lines.push(note(says));
  }
  return lines;
}
