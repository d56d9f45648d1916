import { Mutex, Semaphore } from "async-mutex";
import { ignoring, isApiError } from "../../api/errors";
import { ReadOnlyClient } from "../../api/read-only-client";
import { Sender, warning } from "../../framework/resource/steps";
import { isRefusal, isTransient, messageOf, MijnHostError, RequestError } from "../../shared/errors";
import { memoized } from "../../shared/memoized";
import { setKey } from "../records/record-set";
import { isChallenge } from "../records/validation-rows";
import { changes, Edit, editedZone, othersValues, removals, valuesHold } from "../zone/edits";
import { describeRow, LiveRow, Zone } from "../zone/zone";
import { LastWrite, recentEdits } from "./last-write";
import { LateRow, Watch } from "./late-rows";
import { SETTLE_MS, ZoneReader } from "./reader";
import { displacing, noteAccepted, planRequests, Request, RequiredWrites, requiredWrites, shows } from "./requests";

const MOST_ROUNDS = 7;
/** A TTL that two writes do not bring about is one that the API rounds. */
const TTL_TRIES = 2;
/** A PATCH or DELETE takes one permit, and a PUT all of them. */
const PERMITS = 1024;

/** One resource's edits. */
export interface Change {
  sender: Sender;
  edits: Edit[];
  /** Many small edits may go as one PUT. */
  bulk?: boolean;
  /** Others add values to these sets too, which a PATCH on a stale read would erase. */
  shared?: boolean;
  /** If someone else's value turns up in one of its sets, that set is left as it is, where otherwise it would need a PUT. */
  givesWay?: boolean;
  /** From earlier runs: the resource's own, and those of all that write to this zone. */
  lastWrite?: LastWrite;
  othersWrites?: () => (LastWrite | undefined)[];
  /** Asked of each read before the first request. A reason means that the plan rested on a stale read, and ends the write. */
  whyOutdated?: (zone: Zone) => string | undefined;
  /** Told of each read that follows a request, while the change is not complete yet. */
  onProgress?: (zone: Zone) => void;
  /** How messages give a row, which may hold a secret. */
  describeRow?: (row: LiveRow) => string;
}

interface Job extends Change {
  describeRow: (row: LiveRow) => string;
  ttlTries: Map<string, number>;
  hasSent?: boolean;
  outdated?: string;
  required?: RequiredWrites;
  /** Why its last request failed. */
  fault?: unknown;
  /** A request may have had an effect that no read has covered. */
  unconfirmed?: boolean;
  /** A shared PUT was refused, so it gets its own to find out whose record is at fault. */
  alone?: boolean;
  /** One for each PUT that it has sent. */
  watches: Watch[];
}

/** Carries out all changes to one zone in one run: send, read back, and correct until each holds or has failed. */
export class ZoneWriter {
  readonly reader: ZoneReader;
  private readonly permits = new Semaphore(PERMITS);
  private readonly lockOf = memoized(() => new Mutex());
  private readonly awaitingPut = new Set<Job>();
  private readonly repaired = new Set<string>();

  constructor(
    api: ReadOnlyClient,
    private readonly domain: string,
  ) {
    this.reader = new ZoneReader(api, domain);
  }

  /** Resolves with a read that shows the change. It throws a `RequestError` only if it has left the zone as it was. */
  async write(change: Change): Promise<Zone> {
    const { edits, bulk, lastWrite } = change;
    const job: Job = { describeRow, ...change, ttlTries: new Map(), watches: [] };
    const releases: (() => void)[] = [];
    let before: Zone | undefined;
    try {
      // Only a whole zone is written in bulk, and no other resource declares its sets.
      for (const key of bulk ? [] : edits.map(setKey).sort()) releases.push(await this.lockOf(key).acquire());
      before = await this.reader.base();
      job.required = requiredWrites(before, edits, recentEdits(lastWrite));
      const zone = await this.converge(job);
      for (const request of job.required.deletes) {
        await this.permits.runExclusive(() => this.attempt([job], [request.effect], () => this.send(job, request)));
        if (job.fault !== undefined) throw job.fault as Error;
      }
      return await this.putBackLateRows(job, zone);
    } catch (error) {
      const failure =
        before && !job.outdated ? await this.recover(job, before, error) : new RequestError(messageOf(error));
      const late = this.takeLateRows(job);
      if (late.length > 0) failure.message += ` ${this.describeLost(job, late)}`;
      throw failure;
    } finally {
      for (const release of releases) release();
    }
  }

  private remaining(job: Job, zone: Zone): Edit[] {
    const { edits, ttlTries, required } = job;
    if (!job.hasSent) job.outdated ??= job.whyOutdated?.(zone);
    if (job.outdated) return [];
    const rounded = (edit: Edit) => valuesHold(zone, edit) && (ttlTries.get(setKey(edit)) ?? 0) >= TTL_TRIES;
    const isTaken = (edit: Edit) => job.givesWay && edit.present.length > 0 && othersValues(zone, edit).length > 0;
    return edits.filter(
      (edit) => !isTaken(edit) && (required?.sets.has(setKey(edit)) || (changes(zone, edit) && !rounded(edit))),
    );
  }

  private async converge(job: Job): Promise<Zone> {
    const { reader } = this;
    const { pace } = job.sender.api;
    for (let round = 0; ; round++) {
      await this.repair(job, await reader.base());
      const zone = await reader.base();
      const [left] = this.remaining(job, zone);
      if (job.outdated) throw new MijnHostError(job.outdated);
      if (!left) {
        for (const edit of job.edits) reader.remember(zone, edit);
        return zone;
      }
      if (job.hasSent) job.onProgress?.(zone);
      this.throwUnlessWorthRetrying(job, left, round);
      if (!(await this.permits.runExclusive(() => this.sendSingles(job)))) await this.sendPut(job);
      if (job.fault === undefined || !isRefusal(job.fault) || !isPassing(job.fault)) continue;
      await pace.sleep(pace.scaled(SETTLE_MS * 2 ** Math.min(round, 5)));
      reader.expire();
    }
  }

  private throwUnlessWorthRetrying({ fault, sender }: Job, left: Edit, round: number): void {
    if (fault !== undefined && !isPassing(fault)) throw fault as Error;
    if (round < MOST_ROUNDS || (isApiError(fault, "rate-limit") && Date.now() < sender.deadline)) return;
    const unshown = "The API accepts the write, but reads do not show it. Check for other writers, then run again.";
    throw new MijnHostError(`Cannot change ${setKey(left)}. ${fault === undefined ? unshown : messageOf(fault)}`);
  }

  /** False when the job needs a PUT instead. */
  private async sendSingles(job: Job): Promise<boolean> {
    const requestsOn = (zone: Zone) => planRequests(zone, this.remaining(job, zone), job.bulk);
    let base = await this.reader.base();
    let requests = requestsOn(base);
    if (job.shared && requests !== "PUT" && requests.some(({ method }) => method === "PATCH"))
      requests = requestsOn((base = await this.steadyBase(job, job.edits)));
    if (requests === "PUT") return false;
    const sent: Edit[] = [];
    job.fault = undefined;
    for (const request of requests) {
      if (await this.attempt([job], [request.effect], () => this.send(job, request))) sent.push(request.effect);
      if (job.fault !== undefined) break;
    }
    if (sent.length > 0) await this.readBack([job], sent, base);
    return true;
  }

  private send({ sender }: Job, { method, row }: Request): Promise<void> {
    const { dns } = sender.api;
    if (method === "PATCH") return dns.upsertRecord(this.domain, row);
    return dns.deleteRecord(this.domain, row).catch(ignoring("not-found"));
  }

  /** For a write that would erase what its read lacks, in the whole zone or in these sets. */
  private async steadyBase({ othersWrites, sender }: Job, names?: Edit[]): Promise<Zone> {
    for (const write of othersWrites?.() ?? []) this.reader.expect(write);
    return this.reader.steadyRead(sender.progress, names);
  }

  /** The first job in line sends one PUT for all that are waiting. */
  private async sendPut(job: Job): Promise<void> {
    this.awaitingPut.add(job);
    await this.permits.runExclusive(async () => {
      if (!this.awaitingPut.delete(job)) return;
      const base = await this.steadyBase(job);
      // A read that lacks our own writes may lack other people's too.
      if (base.isEmpty || this.reader.undone(base).length > 0) return;
      const jobs = [job, ...[...this.awaitingPut].filter(({ alone }) => !alone && !job.alone)];
      for (const each of jobs) this.awaitingPut.delete(each);
      const edits = jobs.flatMap((each) => this.remaining(each, base));
      if (edits.length === 0) return;
      const watch = this.reader.watchPut((read) => edits.every((edit) => shows(read, edit, base)));
      if (
        !(await this.attempt(jobs, edits, () => job.sender.api.dns.replaceZone(this.domain, editedZone(base, edits))))
      ) {
        watch.stop();
        if (jobs.length > 1 && isApiError(job.fault, "rejected"))
          for (const each of jobs) Object.assign(each, { alone: true, fault: undefined });
        return;
      }

      job.watches.push(watch);
      // A row that came just before the PUT shows only for a moment, in the last reads that lack the PUT.
      const lost = base.missingFrom(await this.readBack(jobs, edits, base, { often: true }), this.reader.sent);
      if (lost.length > 0)
        job.sender.say([
          warning(
            `These rows were in ${this.domain} before we replaced the zone and are not there now. Unless someone removed them, add them again: ${lost.map(job.describeRow).join("; ")}`,
          ),
        ]);
    }, PERMITS);
  }

  /** Ends the job's watches, and gives the rows that they found and that this run has not written itself. */
  private takeLateRows({ watches }: Job): LateRow[] {
    const isOurs = ({ set, row }: LateRow) => {
      const { present = [], absent = [] } = this.reader.sent.get(setKey(set)) ?? {};
      return [...present, ...absent].includes(row.meaning);
    };
    for (const watch of watches) watch.stop();
    return watches.splice(0).flatMap(({ rows }) => rows.filter((late) => !isOurs(late)));
  }

  private describeLost(job: Job, late: LateRow[]): string {
    const rows = late.map(({ row }) => job.describeRow(row)).join("; ");
    return `Reads show that these rows were added to ${this.domain} just before we replaced the zone, which removes them: ${rows}. Unless someone meant to remove them, add them again. If one had replaced an older value, remove that again too.`;
  }

  /** A row is put back only where that cannot hurt: alone, in a set that is empty and that this run does not write. */
  private async putBackLateRows(job: Job, written: Zone): Promise<Zone> {
    const lost = this.takeLateRows(job).filter(({ set, row }) => !written.valuesOf(set).includes(row.meaning));
    const isFree = ({ set }: LateRow) =>
      !zone.get(set) &&
      zone.clashingWith(set).length === 0 &&
      !this.reader.sent.has(setKey(set)) &&
      !this.lockOf(setKey(set)).isLocked() &&
      lost.filter((other) => setKey(other.set) === setKey(set)).length === 1;
    const stillLost: LateRow[] = [];
    let zone = written;
    for (const late of lost) {
      const edits = [{ ...late.set, present: [late.row.meaning], absent: [], ttl: late.row.ttl }];
      const restored = isFree(late) && (await this.write({ sender: job.sender, edits }).catch(() => undefined));
      if (!restored) stillLost.push(late);
      else
        job.sender.say([
          warning(
            `This row was added to ${this.domain} just before we replaced the zone, and has been put back: ${job.describeRow(late.row)}`,
          ),
        ]);
      zone = restored || zone;
    }
    if (stillLost.length > 0) throw new MijnHostError(`${this.describeLost(job, stillLost)} Then run again.`);
    return zone;
  }

  /** Whether the request may have had its effect. */
  private async attempt(jobs: Job[], effects: Edit[], request: () => Promise<void>): Promise<boolean> {
    // A PATCH may also remove the values that were to go afterwards.
    for (const edit of jobs.flatMap(({ edits }) => edits)) this.reader.sending(edit);
    for (const job of jobs) job.hasSent ||= !job.outdated;
    const fault = await request().catch((error: unknown) => error);
    const sent = fault === undefined || !isRefusal(fault);
    for (const job of jobs) Object.assign(job, { fault, unconfirmed: job.unconfirmed || sent });
    for (const { required } of fault === undefined ? jobs : []) if (required) noteAccepted(required, effects);
    return sent;
  }

  private async readBack(jobs: Job[], effects: Edit[], base: Zone, polling = {}): Promise<Zone> {
    try {
      const zone = await this.reader.readUntil((read) => effects.every((effect) => shows(read, effect, base)), polling);
      const shown = new Set(effects.filter((effect) => shows(zone, effect, base)));
      for (const effect of shown) this.reader.remember(zone, effect);
      for (const job of jobs) {
        job.unconfirmed = false;
        // A TTL that shows, however it was rounded, needs no second try, whose read-back could take a stale read for a move.
        for (const effect of job.fault === undefined ? effects.filter(({ ttl }) => ttl !== undefined) : [])
          job.ttlTries.set(setKey(effect), shown.has(effect) ? TTL_TRIES : (job.ttlTries.get(setKey(effect)) ?? 0) + 1);
      }
      return zone;
    } catch (error) {
      this.reader.expire();
      throw error;
    }
  }

  /** Another writer's PUT can undo what we wrote earlier in this run. Each set is written again once. */
  private async repair(job: Job, zone: Zone): Promise<void> {
    const undone = this.reader.undone(zone);
    undone.forEach((edit) => this.reader.forget(edit));
    // A challenge record is watched by its own resource, which takes turns with whoever has replaced it.
    for (const edit of undone.filter((each) => !isChallenge(each))) {
      const key = setKey(edit);
      const warn = () => job.sender.say([warning(`${key} was undone by another writer. Run \`pulumi up --refresh\`.`)]);
      const free = !this.repaired.has(key) && !this.lockOf(key).isLocked();
      this.repaired.add(key);
      if (free) await this.write({ sender: job.sender, edits: [edit] }).catch(warn);
      else warn();
    }
  }

  /** Puts back what made way for a record that was then not written. Returns the error to report. */
  private async recover(job: Job, before: Zone, error: unknown): Promise<Error> {
    const displaced = displacing(job.edits);
    const message = messageOf(error);
    try {
      let zone = job.unconfirmed && displaced.length === 0 ? undefined : await this.reader.base();
      const vacant = displaced.filter((edit) => zone?.clashingWith(edit).length === 0);
      const edits = vacant.map((edit) => ({
        ...edit,
        present: before.valuesOf(edit),
        absent: [],
        ttl: before.get(edit)?.ttl,
      }));
      if (edits.length > 0)
        zone = await this.converge({ ...job, edits, fault: undefined, ttlTries: new Map(), required: undefined });
      return !job.unconfirmed && zone?.equals(before, job.edits)
        ? new RequestError(message)
        : new MijnHostError(message);
    } catch {
      const lost = displaced.flatMap((edit) => removals(before, edit)).map(job.describeRow);
      const rows =
        lost.length > 0 ? ` These rows may have made way for it, and could not be put back: ${lost.join("; ")}` : "";
      return new MijnHostError(message + rows);
    }
  }
}

/** The API sometimes denies that it hosts a zone which it does host. */
const isPassing = (fault: unknown) => isTransient(fault) || isApiError(fault, "dns-elsewhere");
