// How a plan and a refresh read a zone, and the one step that writes to it.
import { ReadOnlyClient } from "../../api/read-only-client";
import { DomainFact, domainObject } from "../../facts/domain";
import { LastWriteFact, WritesToZoneFact } from "../../facts/zone-writes";
import { NOT_KNOWN_YET, PublishedFact } from "../../framework/program/fact";
import { Context } from "../../framework/resource/context";
import { Wanted } from "../../framework/resource/inputs";
import {
  isRefused,
  missingForNow,
  Patch,
  refuse,
  Refuse,
  Sender,
  warning,
  write,
  Write,
} from "../../framework/resource/steps";
import { isWithin } from "../records/names";
import { LastWrite, recentEdits, writeAfter } from "../writer/last-write";
import { Unhosted, ZoneReader } from "../writer/reader";
import { Change, ZoneWriter } from "../writer/writer";
import { asShownBy, changes, Edit } from "../zone/edits";
import { Zone } from "../zone/zone";
import { describeOldRows, Describing, rowDescriber } from "./lines";
import { AwaitsPublication, ZONE_WRITTEN } from "./publication";

export interface OwnedInZone extends AwaitsPublication {
  lastWrite: LastWrite;
  /** The last refresh found the domain on other nameservers. */
  elsewhere: boolean;
}

export type WritingContext = Context<{ owned: Partial<OwnedInZone> }> & Partial<Pick<Wanted, "isEdited">>;

/** What a resource publishes for a zone in which it declares or owns records. */
export const zoneWriterFacts = (domain: string, { lastWrite }: Partial<OwnedInZone>): PublishedFact[] => [
  WritesToZoneFact.about(domain, {}),
  ...(lastWrite ? [LastWriteFact.about(domain, { lastWrite })] : []),
];

const DEPEND_ON_DOMAIN =
  "If a Domain of this program orders it or switches its nameservers, give that Domain in this resource's dependsOn.";

export const needsAdopt = (domain: string): Refuse =>
  refuse(
    `Nothing was changed: ${domain} switches to mijn.host's nameservers in this run, and the API shows its zone only afterwards. Set adopt: true, so that a record in that zone cannot stop this resource after the switch.`,
  );

/** `domain` is in its canonical spelling, so that one zone has one reader and one writer. */
const writerOf = (api: ReadOnlyClient, domain: string) => new ZoneWriter(api, domain);

function lastWriteIn(domain: string, { lastWrite }: Partial<OwnedInZone>): LastWrite | undefined {
  return lastWrite && { ...lastWrite, edits: lastWrite.edits.filter(({ name }) => isWithin(name, domain)) };
}

/** The last writes of the program's other resources, those that are being replaced too. */
const othersWrites = ({ program }: Context, domain: string) =>
  [...program.findReleased(LastWriteFact, domain), ...program.findAll(LastWriteFact, domain)].map((found) =>
    lastWriteIn(domain, found),
  );

/** A replacement starts without state, so it learns from the resources that it follows which reads are stale. */
export function expectWritesOf(context: Context, domain: string, predecessors: Partial<OwnedInZone>[]): void {
  for (const owned of predecessors) context.shared(writerOf, domain).reader.expect(lastWriteIn(domain, owned));
}

export function readZone<T>(context: WritingContext, domain: string, read: (reader: ZoneReader) => Promise<T>) {
  const reader = context.shared(writerOf, domain).reader.expect(lastWriteIn(domain, context.state.owned));
  return read(reader).catch((error: unknown) => {
    if (error instanceof Unhosted) return error;
    throw error;
  });
}

/** A preview writes nothing, so one read is enough for it. An empty read may be false, though, and is confirmed first. */
async function readForPreview(reader: ZoneReader): Promise<Zone> {
  const view = await reader.view();
  return view.isEmpty ? reader.base() : view;
}

export const readZoneAhead = (context: Context, domain: string): Promise<Zone> =>
  readForPreview(context.shared(writerOf, domain).reader);

/** A write must never rest on a single read, so outside a preview the read is confirmed. */
export async function zoneToPlanOn(context: WritingContext, domain: string, freshness = context.freshness) {
  // It is looked up first, since a Domain that the run meets during the read comes too late to help.
  const declared = context.program.find(DomainFact, domain);
  const mayArrive = declared?.changes || context.program.find(DomainFact, NOT_KNOWN_YET) !== undefined;
  const [isOrdered, switches] = [declared?.changes && declared.isOrdered, declared?.switchesNow];
  const zone = await readZone(context, domain, (reader) =>
    freshness === "any" ? readForPreview(reader) : reader.base(),
  );
  if (zone instanceof Zone) return zone;
  // A misspelt domain must stop the run before a server is ordered. But a resource that is left as it was stops no renewal.
  if (!mayArrive && context.isEdited?.())
    return { ...refuse(`${zone.message} ${DEPEND_ON_DOMAIN}`), missing: domainObject(domain) };
  if (!isOrdered && !switches) return missingForNow(zone.message);
  const says = `${domain} ${switches ? "switches to mijn.host's nameservers" : "is ordered"} in this run, so what its zone holds is not known yet.`;
  return refuse(`${zone.message} Make this resource depend on the Domain.`, { says, unknown: true });
}

/** For a plan that knows its domain, and too little else to go on. */
export async function refuseUnhosted(context: WritingContext, domain: string | undefined): Promise<Refuse[]> {
  return domain === undefined ? [] : [await zoneToPlanOn(context, domain)].filter(isRefused);
}

/** A refresh keeps the state of a domain on other nameservers, and notes the move as drift. A look-up has none to keep. */
export function readingOfUnhosted(domain: string, error: Unhosted, isLookUp: boolean) {
  if (!error.elsewhere) return undefined;
  if (isLookUp) throw error;
  const says = `${domain} now uses other nameservers, so its records at mijn.host are not served. The state is kept. Point the domain back at mijn.host's nameservers, or remove this resource from the program.`;
  return { owned: { elsewhere: true }, warnings: [warning(says)] };
}

/** A refresh has believed this read. If that lacks a write which an earlier read showed, someone has undone the write. */
export function afterRefresh(zone: Zone, { lastWrite }: Partial<OwnedInZone>): Partial<OwnedInZone> {
  const edits = recentEdits(lastWrite);
  const stands = edits.length > 0 && !(lastWrite?.shown && edits.some((edit) => changes(zone, edit)));
  return { elsewhere: undefined, lastWrite: stands ? lastWrite : undefined };
}

interface Writing<W, V> extends Pick<Change, "edits" | "bulk" | "shared" | "givesWay" | "whyOutdated"> {
  what: string;
  /** With this, the rows that go are logged, so that they can be put back. Validation records need no such log. */
  describing?: Describing;
  first?: Patch<W, V>;
  /** What a read that shows only a part of the edits proves. */
  halfway?: (read: Zone) => Patch<W, V>;
  /** What a read that shows the edits proves. */
  proven?: (written: Zone, sender: Sender) => Patch<W, V>;
  /** What the nameservers must serve before the resource is done. */
  unpublished?: Edit[];
  /** More steps may follow it. */
  goesOn?: boolean;
}

export function zoneWrite<W extends OwnedInZone, V = never>(
  context: WritingContext,
  zone: Zone,
  {
    what,
    describing,
    first,
    halfway,
    proven,
    unpublished,
    goesOn = unpublished !== undefined,
    ...change
  }: Writing<W, V>,
): Write<W, V> {
  const { owned } = context.state;
  const { domain } = zone;
  const local = !change.edits.some((edit) => changes(zone, edit));
  const sent =
    local && recentEdits(owned.lastWrite).length === 0 ? undefined : writeAfter(owned.lastWrite, change.edits);
  const send = async (sender: Sender, save: (patch: Patch<W, V>) => void) => {
    if (describing) sender.say(describeOldRows(zone, change.edits, describing));
    const written = await context.shared(writerOf, domain).write({
      ...change,
      sender,
      lastWrite: owned.lastWrite,
      othersWrites: () => othersWrites(context, domain),
      describeRow: rowDescriber(zone, describing),
      onProgress: halfway && ((read) => save(halfway(read))),
    });
    const edits = lastWriteIn(domain, { lastWrite: sent })?.edits.map((edit) => asShownBy(written, edit));
    const patch = proven?.(written, sender);
    const lastWrite = edits && { at: Date.now(), edits, shown: true };
    const nowOwned = { ...patch?.owned, lastWrite, unpublished, elsewhere: undefined };
    return { ...patch, owned: nowOwned, event: ZONE_WRITTEN };
  };
  const step = { first: { ...first, owned: { ...first?.owned, lastWrite: sent } }, send, local };
  return write<object, V>(what, { ...step, confirmsItself: goesOn || "last" }) as Write<W, V>;
}

/** A domain is in one account only, so a key that sees it is for the account that its records were made under. */
export const holdsDomain = async ({ api, state }: Context<{ declared: { domain?: string } }>): Promise<boolean> =>
  (await api.domains.find(state.declared.domain as string)) !== undefined;
