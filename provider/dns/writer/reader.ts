import { Mutex } from "async-mutex";
import { ignoring, isApiError } from "../../api/errors";
import { ReadOnlyClient } from "../../api/read-only-client";
import { SharedRead } from "../../framework/resource/shared-read";
import { MijnHostError } from "../../shared/errors";
import { isFresh, since } from "../../shared/freshness";
import { setKey, SetName } from "../records/record-set";
import { isStandIn } from "../records/validation-rows";
import { apartFrom, asShownBy, changes, Edit, mergeEdits } from "../zone/edits";
import { Zone } from "../zone/zone";
import { LastWrite, LONGEST_LAG_MS, recentEdits } from "./last-write";
import { LateRows, Watch } from "./late-rows";

export const SETTLE_MS = 750;
const VIEW_LIFE_MS = 30_000;
const WRITE_BASE_LIFE_MS = 3000;
const POLL_GAP_MS = 250;
const PATIENCE_MS = 20_000;
const LEAST_PATIENCE_MS = 1500;
/** How many more reads must agree before we believe that rows have gone. */
const SHRINK_CONFIRMATIONS = 3;
const EMPTY_CONFIRMATIONS = 1;

/** The API neither shows nor changes the zone: its domain has left the account, or uses nameservers `elsewhere`. */
export class Unhosted extends MijnHostError {
  constructor(
    message: string,
    readonly elsewhere = false,
  ) {
    super(message);
  }
}

/** `overdue`: reads have lacked it so long that only a PUT still waits for it. `undone`: nothing does. */
type Expected = LastWrite & { fate?: "overdue" | "undone" };

/** A stand-in that is missing must be written again at once, and writing it twice does no harm. So no read is doubted for it. */
const showsLag = (edit: Edit) => !edit.present.some((value) => isStandIn(edit, value));

/** Decides which reads of a zone to believe, as they can lag behind writes or be falsely empty, and shares them. */
export class ZoneReader {
  /** All that this run has sent, by set. A read may show it or not. */
  readonly sent = new Map<string, Edit>();
  /** Our writes of this run that a read has shown, and those of earlier runs. A read without them is stale. */
  private readonly written = new Map<string, Edit>();
  private readonly earlier: Expected[] = [];
  private readonly earlierKeys = new Set<string>();
  /** How many of the earlier writes each read has been held against, and which of those it lacks. */
  private readonly judged = new WeakMap<Zone, { count: number; lacked: Expected[] }>();
  private readonly firstReads = new SharedRead(() => this.fetch());
  private readonly furtherReads = new SharedRead(() => this.fetchSeveral());
  private readonly lateRows = new LateRows();
  private readonly oneAtATime = new Mutex();
  private latest?: { zone: Zone; at: number };
  private running?: Promise<Zone>;
  private next?: Promise<Zone>;

  constructor(
    private readonly api: ReadOnlyClient,
    private readonly domain: string,
  ) {}

  expect(write: LastWrite | undefined): this {
    const key = JSON.stringify(write);
    if (write?.shown && !this.earlierKeys.has(key))
      this.earlier.push({ ...write, edits: write.edits.filter(showsLag) });
    this.earlierKeys.add(key);
    return this;
  }

  /** A recent read that may be unconfirmed: for previews, never for writes. */
  async view(): Promise<Zone> {
    return this.unlessStale(await this.anyRecentRead());
  }

  /** For a refresh: a view that lacks something is believed only when further reads lack it too. */
  async viewShowing(complete: (zone: Zone) => boolean): Promise<Zone> {
    const zone = await this.view();
    for (const write of this.lacking(zone)) write.fate = "undone";
    if (complete(zone)) return zone;
    const further = await this.furtherReads.get(since(Date.now() - VIEW_LIFE_MS));
    const reads = [zone, ...further.filter((read) => this.lacking(read).length === 0)];
    return reads.find(complete) ?? reads.findLast(({ isEmpty }) => !isEmpty) ?? zone;
  }

  /** A believed read that is new enough for a PATCH or DELETE to build on. */
  async base(): Promise<Zone> {
    const { latest } = this;
    const isNew = latest && Date.now() - latest.at < WRITE_BASE_LIFE_MS;
    return this.unlessStale(isNew ? latest.zone : await (this.running ?? this.read()));
  }

  /** Nothing may build on the reads so far. */
  expire(): void {
    if (this.latest) this.latest.at = 0;
    this.running = undefined;
  }

  /** Reads can also go backwards. One that lacks an earlier write of ours is too old to tell what a PUT has removed. */
  watchPut(isShown: (read: Zone) => boolean): Watch {
    return this.lateRows.watch((read) => !isShown(read) && this.undone(read).length + this.lacking(read).length === 0);
  }

  /** Polls until a read passes the test. When patience ends it returns what there is. */
  async readUntil(test: (zone: Zone) => boolean, { patienceMs = this.patience, often = false } = {}): Promise<Zone> {
    const giveUpAt = Date.now() + patienceMs;
    for (let poll = 0; ; poll++) {
      const zone = await this.read();
      if (test(zone) || Date.now() >= giveUpAt) return zone;
      await this.pause(often ? 0 : poll);
    }
  }

  /**
   * Two reads that are equal, in all sets or in those named, a settle time apart, the second just now. For reads to show
   * our earlier writes, it waits as long as they may lag.
   */
  async steadyRead(progress: (message: string) => void, names?: SetName[]): Promise<Zone> {
    const { pace } = this.api;
    const isCurrent = (zone: Zone) => this.lacking(zone, names).length === 0;
    let zone = await this.base();
    let giveUpAt = Date.now() + 3 * this.patience;
    // Someone may undo an earlier write at any moment, as another stack does with a challenge record.
    while (Date.now() < giveUpAt || !isCurrent(zone)) {
      if (!isCurrent(zone)) {
        progress(`Waiting up to five minutes for reads of ${this.domain} to show an earlier write`);
        zone = await this.readUntil(isCurrent, { patienceMs: pace.scaled(LONGEST_LAG_MS) });
        for (const write of this.lacking(zone, names)) write.fate = "undone";
        giveUpAt = Date.now() + 3 * this.patience;
      }
      const first = this.latest;
      await pace.sleep((first?.at ?? 0) + pace.scaled(SETTLE_MS) - Date.now());
      zone = await this.read();
      if (first?.zone.equals(zone, names) && isCurrent(zone)) return zone;
    }
    throw new MijnHostError(
      `The zone ${this.domain} keeps changing, so replacing it could lose records. Wait for other writers to finish, then run again.`,
    );
  }

  /** Notes a write that is about to go out. */
  sending(edit: Edit): void {
    const key = setKey(edit);
    const written = this.written.get(key);
    this.sent.set(key, mergeEdits(this.sent.get(key), edit));
    if (written) this.written.set(key, apartFrom(written, edit));
  }

  /** Notes a write that this read shows. */
  remember(zone: Zone, edit: Edit): void {
    if (!showsLag(edit)) return;
    this.written.set(setKey(edit), asShownBy(zone, mergeEdits(this.written.get(setKey(edit)), edit)));
  }

  forget(edit: Edit): void {
    this.written.delete(setKey(edit));
  }

  /** Our writes of this run that this read lacks. */
  undone(zone: Zone): Edit[] {
    return [...this.written.values()].filter((edit) => changes(zone, edit));
  }

  /** The writes of earlier runs that this read lacks. */
  private lacking(zone: Zone, names?: SetName[]) {
    const isLacked = (edit: Edit) => changes(zone, apartFrom(edit, this.sent.get(setKey(edit))));
    const { count = 0, lacked: before = [] } = this.judged.get(zone) ?? {};
    const lacked = [...before, ...this.earlier.slice(count)].filter(
      (write) => write.fate !== "undone" && recentEdits(write).some(isLacked),
    );
    this.judged.set(zone, { count: this.earlier.length, lacked });
    const matters = (edit: Edit) => names?.some((name) => setKey(name) === setKey(edit)) ?? true;
    return lacked.filter(({ edits }) => edits.some((edit) => matters(edit) && isLacked(edit)));
  }

  private isStale(zone: Zone): boolean {
    return this.lacking(zone).some(({ fate }) => !fate);
  }

  private async unlessStale(zone: Zone): Promise<Zone> {
    return this.isStale(zone) ? this.unlessStale(await (this.running ?? this.read())) : zone;
  }

  private async anyRecentRead(): Promise<Zone> {
    const recent = since(Date.now() - VIEW_LIFE_MS);
    return this.latest && isFresh(this.latest.at, recent) ? this.latest.zone : this.firstReads.get(recent);
  }

  /** A believed read that starts after this call. All who ask before it starts share it. */
  private read(): Promise<Zone> {
    return (this.next ??= this.oneAtATime.runExclusive(async () => {
      this.next = undefined;
      return (this.running = this.readUntilBelieved().finally(() => (this.running = undefined)));
    }));
  }

  private async readUntilBelieved(): Promise<Zone> {
    const before = this.latest?.zone ?? (await this.anyRecentRead());
    const giveUpAt = Date.now() + this.patience;
    for (let poll = 0, doubts = 0; ; poll++) {
      if (poll > 0) await this.pause(poll - 1);
      const zone = await this.fetch();
      if ((this.isStale(zone) || this.undone(zone).length > 0) && Date.now() < giveUpAt) continue;
      const shrunk = !this.isStale(before) && before.missingFrom(zone, this.sent).length > 0;
      const needed = shrunk ? SHRINK_CONFIRMATIONS : zone.isEmpty && !this.latest ? EMPTY_CONFIRMATIONS : 0;
      if (++doubts <= needed) continue;
      for (const write of this.lacking(zone)) write.fate = "overdue";
      this.latest = { zone, at: Date.now() };
      return zone;
    }
  }

  private async fetch(): Promise<Zone> {
    const { domain, api } = this;
    const rows = await api.domains.unlessGone(domain, api.dns.records(domain)).catch(async (error: unknown) => {
      if (!isApiError(error, "dns-elsewhere")) throw error;
      // The API sometimes denies that it hosts a zone which it does host, so the domain's details must not contradict it.
      const hosted = (await api.domains.get(domain).catch(ignoring("forbidden")))?.managedDns;
      throw hosted ? error : new Unhosted(error.message, true);
    });
    if (rows) {
      const zone = new Zone(domain, rows);
      this.lateRows.note(zone);
      return zone;
    }
    throw new Unhosted(
      `The domain ${domain} is not in this account. Check its spelling and the API key, or register it with a Domain resource.`,
    );
  }

  private async fetchSeveral(): Promise<Zone[]> {
    const zones: Zone[] = [];
    while (zones.length < SHRINK_CONFIRMATIONS) {
      await this.api.pace.sleep(this.api.pace.scaled(SETTLE_MS));
      zones.push(await this.fetch());
    }
    return zones;
  }

  private pause(poll: number): Promise<void> {
    return this.api.pace.sleep(Math.min(this.api.pace.scaled(POLL_GAP_MS) * 1.3 ** poll, this.patience / 8));
  }

  private get patience(): number {
    return Math.max(this.api.pace.scaled(PATIENCE_MS), LEAST_PATIENCE_MS);
  }
}
