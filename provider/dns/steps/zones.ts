// How a plan and a refresh read a zone, and the one step that writes to it.
import { MijnHostClient } from "../../api/client";
import { Context, KnownClaims } from "../../framework/resource/context";
import { Door, missingForNow, Patch, refuse, Refuse, warning, write, Write } from "../../framework/resource/steps";
import { isWithin } from "../records/names";
import { LastWrite, recentEdits, writeAfter } from "../writer/last-write";
import { Unhosted, ZoneReader } from "../writer/reader";
import { Change, ZoneWriter } from "../writer/writer";
import { asShownBy, changes, Edit } from "../zone/edits";
import { Zone } from "../zone/zone";
import { describeOldRows, Describing } from "./lines";
import { AwaitsPublication } from "./publication";

export interface OwnedInZone extends AwaitsPublication {
  lastWrite: LastWrite;
  /** The last refresh found the domain on other nameservers. */
  elsewhere: boolean;
}

export type WritingContext = Context<{ owned: Partial<OwnedInZone> }>;

export const domainClaim = (domain: string): string => `the domain ${domain}`;
/** Every resource that writes to a zone shares this key. */
export const recordsClaim = (domain: string): string => `records in ${domain}`;
/** Shared by a resource whose last write may lie in a zone in which it no longer holds a record. */
export const PAST_WRITES_CLAIM = "past writes to zones";

export interface Switching {
  /** When a run last set out to switch the domain to mijn.host's nameservers. */
  switchedAt: number;
}

/** When the program's Domain last switched to mijn.host's nameservers, or 0. */
export const switchedAt = (claims: KnownClaims | undefined, domain = ""): number =>
  Math.max(0, ...(claims?.holders(domainClaim(domain)).map(({ state }) => Number(state.owned.switchedAt ?? 0)) ?? []));

/** Whether this run switches the domain to mijn.host's nameservers, so that its preview cannot see the zone. */
export const isSwitching = (claims: KnownClaims | undefined, domain?: string): boolean =>
  switchedAt(claims, domain) >= (claims?.startedAt ?? Infinity);

export const needsAdopt = (domain: string): Refuse =>
  refuse(
    `Nothing was changed: ${domain} switches to mijn.host's nameservers in this run, and the API shows its zone only afterwards. Set adopt: true, so that a record in that zone cannot stop this resource after the switch.`,
  );

/** `domain` is in its canonical spelling, so that one zone has one reader and one writer. */
const writerOf = (api: MijnHostClient, domain: string) => new ZoneWriter(api, domain);

function lastWriteIn(domain: string, { lastWrite }: Partial<OwnedInZone>): LastWrite | undefined {
  return lastWrite && { ...lastWrite, edits: lastWrite.edits.filter(({ name }) => isWithin(name, domain)) };
}

/** What the entries that this process has met own, those that are being replaced too. */
const ownedInZone = ({ claims }: Context, domain: string) =>
  [recordsClaim(domain), PAST_WRITES_CLAIM].flatMap((key) => [
    ...claims.releasedUnder(key),
    ...claims.holders(key).map(({ state }) => state.owned),
  ]);

/** A replacement starts without state, so it learns from the entries that it follows which reads are stale. */
export function expectWritesOf(context: Context, domain: string, entries: Partial<OwnedInZone>[]): void {
  for (const owned of entries) context.shared(writerOf, domain).reader.expect(lastWriteIn(domain, owned));
}

export function readZone<T>(context: WritingContext, domain: string, read: (reader: ZoneReader) => Promise<T>) {
  const reader = context.shared(writerOf, domain).reader.expect(lastWriteIn(domain, context.state.owned));
  return read(reader).catch((error: unknown) => {
    if (error instanceof Unhosted) return error;
    throw error;
  });
}

/** Where no read is too old, one need not be confirmed either, unless it is empty. */
export async function zoneToPlanOn(context: WritingContext, domain: string, since = context.since) {
  // A Domain that the run meets during the read comes too late to help.
  const isOrdered = context.claims
    .holders(domainClaim(domain))
    .some(({ step, inputs, state }) => step === "change" && inputs.orderType && state.owned.domain === undefined);
  const switches = isSwitching(context.claims, domain);
  const zone = await readZone(context, domain, async (reader) => {
    const view = since === 0 ? await reader.view() : undefined;
    return view && !view.isEmpty ? view : reader.base();
  });
  if (zone instanceof Zone) return zone;
  if (!isOrdered && !switches) return missingForNow(zone.message);
  const says = `${domain} ${switches ? "switches to mijn.host's nameservers" : "is ordered"} in this run, so what its zone holds is not known yet.`;
  return refuse(`${zone.message} Make this resource depend on the Domain.`, { says, unknown: true });
}

/** A refresh keeps the state of a domain on other nameservers, and notes the move as drift. A look-up has none to keep. */
export function readingOfUnhosted(domain: string, error: Unhosted, isLookUp: boolean) {
  if (!error.elsewhere) return undefined;
  if (isLookUp) throw error;
  const says = `${domain} now uses other nameservers, so its records at mijn.host are not served. The state is kept. Point the domain back at mijn.host's nameservers, or remove this resource from the program.`;
  return { owned: { elsewhere: true }, warnings: [warning(says)] };
}

/** What a refresh that believes this read leaves of `owned`. A write that the read lacks has been undone. */
export function afterRefresh(zone: Zone, { lastWrite }: Partial<OwnedInZone>): Partial<OwnedInZone> {
  const edits = recentEdits(lastWrite);
  const stands = edits.length > 0 && !(lastWrite?.shown && edits.some((edit) => changes(zone, edit)));
  return { elsewhere: undefined, lastWrite: stands ? lastWrite : undefined };
}

interface Writing<W, V> extends Pick<Change, "edits" | "bulk" | "shared"> {
  what: string;
  /** For the log of the rows that go. Omitted: nobody would put them back. */
  describing?: Describing;
  first?: Patch<W, V>;
  /** What a read that shows the edits proves. */
  proven?: (written: Zone, door: Door) => Patch<W, V>;
  /** What the nameservers must serve before the resource is done. */
  unpublished?: Edit[];
  /** More steps may follow it. */
  goesOn?: boolean;
}

export function zoneWrite<W extends OwnedInZone, V = never>(
  context: WritingContext,
  zone: Zone,
  { what, describing, first, proven, unpublished, goesOn = unpublished !== undefined, ...change }: Writing<W, V>,
): Write<W, V> {
  const { owned } = context.state;
  const { domain } = zone;
  const local = !change.edits.some((edit) => changes(zone, edit));
  const sent =
    local && recentEdits(owned.lastWrite).length === 0 ? undefined : writeAfter(owned.lastWrite, change.edits);
  const send = async (door: Door) => {
    if (describing) door.say(describeOldRows(zone, change.edits, describing));
    const written = await context.shared(writerOf, domain).write({
      ...change,
      door,
      lastWrite: owned.lastWrite,
      othersWrites: () => ownedInZone(context, domain).map((theirs) => lastWriteIn(domain, theirs)),
    });
    const edits = lastWriteIn(domain, { lastWrite: sent })?.edits.map((edit) => asShownBy(written, edit));
    const patch = proven?.(written, door);
    const lastWrite = edits && { at: Date.now(), edits, shown: true };
    return { ...patch, owned: { ...patch?.owned, lastWrite, unpublished, elsewhere: undefined } };
  };
  const step = { first: { ...first, owned: { ...first?.owned, lastWrite: sent } }, send, local };
  return write<object, V>(what, { ...step, confirmsItself: goesOn || "last" }) as Write<W, V>;
}
