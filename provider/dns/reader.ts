import { MijnHostClient } from "../api/client";
import { MijnHostError } from "../api/errors";
import { SharedRead } from "../api/sharing";
import { changes, Edit, mergeEdits, needsNewTtl, valuesHold } from "./edits";
import { setKey } from "./record-set";
import { Zone } from "./zone";

export const SETTLE_MS = 750;
export const VIEW_LIFE_MS = 30_000;
const POLL_GAP_MS = 250;
const PATIENCE_MS = 20_000;
const LEAST_PATIENCE_MS = 1500;
/** How many more reads must agree before we believe that rows have gone. */
const SHRINK_CONFIRMATIONS = 3;
const EMPTY_CONFIRMATIONS = 1;

/** A write to look for, and the read that it was planned on. */
export interface Sent {
  edit: Edit;
  base: Zone;
}

/** Decides which reads of a zone to believe: they can lag behind writes, and can be falsely empty. */
export class ZoneReader {
  latest?: { zone: Zone; at: number };
  /** Our writes of this run that a read has shown. A read without them is stale. */
  private readonly written = new Map<string, Edit>();
  private readonly glances = new SharedRead(() => this.fetch());

  constructor(
    private readonly api: MijnHostClient,
    private readonly domain: string,
  ) {}

  async fetch(): Promise<Zone> {
    return new Zone(this.domain, await this.api.dns.records(this.domain));
  }

  /** One recent read that no other has confirmed, so what it lacks means nothing. */
  glance(): Promise<Zone> {
    return this.glances.since(Date.now() - VIEW_LIFE_MS);
  }

  /** Our earlier writes that this read lacks. */
  undone(zone: Zone): Edit[] {
    return [...this.written.values()].filter((edit) => changes(zone, edit));
  }

  /**
   * Polls for a read that shows `sent` and our earlier writes. When patience ends it returns what there is.
   * `changing` holds the keys of sets that we are writing meanwhile, and may grow during the read.
   */
  async read(
    sent: Sent[] = [],
    changing: ReadonlySet<string> = new Set(sent.map(({ edit }) => setKey(edit))),
  ): Promise<Zone> {
    const { pace } = this.api;
    const before = this.latest?.zone ?? (await this.glance());
    const shown = (zone: Zone, { edit, base }: Sent) => valuesHold(zone, edit) && !this.ttlUnmoved(base, zone, edit);
    const giveUpAt = Date.now() + this.patience;
    for (let poll = 0, doubts = 0; ; poll++) {
      const zone = await this.fetch();
      const current =
        sent.every((write) => shown(zone, write)) && this.undone(zone).every((edit) => changing.has(setKey(edit)));
      const shrunk = before.missingFrom(zone, changing).length > 0;
      const needed = shrunk ? SHRINK_CONFIRMATIONS : zone.isEmpty && !this.latest ? EMPTY_CONFIRMATIONS : 0;
      doubts = needed > 0 ? doubts + 1 : 0;
      if ((needed === 0 || doubts > needed) && (current || Date.now() >= giveUpAt)) {
        for (const write of sent) if (shown(zone, write)) this.remember(zone, write.edit);
        this.latest = { zone, at: Date.now() };
        return zone;
      }
      await pace.sleep(Math.min(pace.scaled(POLL_GAP_MS) * 1.3 ** poll, this.patience / 8));
    }
  }

  /** The base for a PUT: two equal reads that hold our writes, a settle time apart, the second just now. */
  async steadyRead(): Promise<Zone> {
    const { pace } = this.api;
    const giveUpAt = Date.now() + 3 * this.patience;
    do {
      const first = this.latest;
      await pace.sleep((first?.at ?? 0) + pace.scaled(SETTLE_MS) - Date.now());
      const zone = await this.read();
      if (first?.zone.equals(zone) && this.undone(zone).length === 0) return zone;
    } while (Date.now() < giveUpAt);
    throw new MijnHostError(
      `The zone ${this.domain} keeps changing or lacks our earlier writes, so replacing it could lose records. Wait for other writers to finish, then run again.`,
    );
  }

  private get patience(): number {
    return Math.max(this.api.pace.scaled(PATIENCE_MS), LEAST_PATIENCE_MS);
  }

  /** The API may round a TTL, so any move counts as the change having arrived. */
  private ttlUnmoved(before: Zone, zone: Zone, edit: Edit): boolean {
    return valuesHold(before, edit) && needsNewTtl(zone, edit) && before.get(edit)?.ttl === zone.get(edit)?.ttl;
  }

  private remember(zone: Zone, edit: Edit): void {
    const merged = mergeEdits(this.written.get(setKey(edit)), edit);
    const set = zone.get(edit);
    const uniform = set?.rows.every(({ ttl }) => ttl === set.ttl);
    this.written.set(setKey(edit), { ...merged, ttl: uniform ? set?.ttl : undefined });
  }
}
