import { MijnHostClient } from "../api/client";
import { ignoring, isApiError, messageOf, MijnHostError } from "../api/errors";
import { changes, Edit, editedZone, needsNewTtl, nextStep, removals, seedStep, Step, valuesHold } from "./edits";
import { Flights } from "./flights";
import { Footprint } from "./footprint";
import { Sent, SETTLE_MS, ZoneReader } from "./reader";
import { clash, setKey } from "./record-set";
import { describeRow, Zone } from "./zone";

const MOST_ROUNDS = 7;
const MOST_SINGLE_REQUESTS = 4;
/** A TTL that two writes do not bring about is one that the API rounds. */
const TTL_TRIES = 2;

/** One resource's edits on their way into the zone. No two jobs of a batch touch the same set. */
export interface Job {
  edits: Edit[];
  /** Many small edits may go as one PUT. */
  bulk?: boolean;
  /** Called when a request may have changed the zone. */
  onWrite?: () => void;
  warn?: (message: string) => void;
  resolve: (zone: Zone) => void;
  reject: (error: unknown) => void;
}

interface Progress extends Job {
  rounds: number;
  ttlTries: Map<string, number>;
  /** A shared PUT was refused, so this job gets its own to find out whose record is at fault. */
  alone?: boolean;
  lastFault?: unknown;
  repairs?: boolean;
}

/** Writes a batch of jobs: send, read back, and correct until each job holds or has failed on its own. */
export class Batch {
  private readonly open = new Set<Progress>();
  private readonly flights = new Flights();
  /** The sets that a job is working on, has failed on, or has repaired. */
  private readonly touched = new Set<string>();
  private readonly warn: Job["warn"];
  /** No PUT is due, so a newcomer's requests can go out beside the others. */
  private joinable = false;

  constructor(
    private readonly api: MijnHostClient,
    private readonly reader: ZoneReader,
    jobs: Job[],
  ) {
    jobs.forEach((job) => this.add(job));
    this.warn = jobs[0]?.warn;
  }

  async run(base: Zone): Promise<void> {
    try {
      let zone = base;
      for (this.settle(zone); this.open.size > 0 || this.flights.any; this.settle(zone)) {
        this.joinable = this.idleJobs().filter((job) => !this.launch(job, zone)).length === 0;
        zone = this.flights.any ? await this.flights.readBack(this.reader) : await this.replaceZone();
      }
      this.joinable = false;
    } catch (error) {
      this.joinable = false;
      await this.flights.allAnswered();
      for (const job of this.open) this.fail(job, error);
    }
  }

  /** Starts a job that was planned on the latest read at once, if it needs no PUT and is in nobody's way. */
  tryJoin(job: Job, zone: Zone): boolean {
    if (!this.joinable || job.bulk) return false;
    const footprint = new Footprint([...this.flights.sets, ...[...this.open].flatMap(({ edits }) => edits)]);
    if (!footprint.tryAdd(job.edits)) return false;
    this.joinable = this.launch(this.add(job), zone);
    return true;
  }

  private idleJobs(): Progress[] {
    return [...this.open].filter(({ edits }) => !this.flights.touch(edits));
  }

  /** Sends the job's next requests. False when it needs a PUT instead. */
  private launch(job: Progress, zone: Zone): boolean {
    const steps = this.singleSteps(job, zone);
    if (steps) this.flights.add(job.edits, this.sendSingles(job, steps, zone));
    return steps !== undefined;
  }

  private remaining(job: Progress, zone: Zone): Edit[] {
    const rounded = (edit: Edit) => valuesHold(zone, edit) && (job.ttlTries.get(setKey(edit)) ?? 0) >= TTL_TRIES;
    return job.edits.filter((edit) => changes(zone, edit) && !rounded(edit));
  }

  /** Another writer's PUT can undo what we wrote earlier in this run. Each set is written again once a batch. */
  private repair(zone: Zone): void {
    const footprint = new Footprint(this.flights.sets);
    for (const edit of this.reader.undone(zone)) {
      if (this.touched.has(setKey(edit)) || !footprint.tryAdd([edit])) continue;
      const reject = (error: unknown) =>
        this.warn?.(`${setKey(edit)} was undone by another writer; run \`pulumi up --refresh\`. ${messageOf(error)}`);
      this.add({ edits: [edit], resolve: () => undefined, reject }).repairs = true;
    }
  }

  private add(job: Job): Progress {
    const progress = { ...job, rounds: 0, ttlTries: new Map<string, number>() };
    this.open.add(progress);
    for (const edit of job.edits) this.touched.add(setKey(edit));
    return progress;
  }

  private settle(zone: Zone): void {
    this.repair(zone);
    for (const job of this.idleJobs()) {
      const [left] = this.remaining(job, zone);
      if (!left) {
        this.open.delete(job);
        if (!job.repairs) for (const edit of job.edits) this.touched.delete(setKey(edit));
        job.resolve(zone);
      } else if (job.rounds >= MOST_ROUNDS) {
        const cause = job.lastFault
          ? messageOf(job.lastFault)
          : "The API accepts the write, but reads do not show it. Check for other writers, then run again.";
        this.fail(job, new MijnHostError(`Cannot write ${setKey(left)}. ${cause}`));
      }
    }
  }

  private fail(job: Progress, error: unknown): void {
    this.open.delete(job);
    job.reject(error);
  }

  /** The job's next requests, or undefined when it needs a PUT. */
  private singleSteps(job: Progress, zone: Zone): Step[] | undefined {
    const edits = this.remaining(job, zone);
    const steps = edits.map((edit) => nextStep(zone, edit));
    const requests = steps.reduce((sum, step) => sum + (step.method === "DELETE" ? step.rows.length : 1), 0);
    // The API refuses a PUT of nothing.
    const many = job.bulk && requests > MOST_SINGLE_REQUESTS && editedZone(zone, edits).length > 0;
    if (!many && steps.every(({ method }) => method !== "PUT")) return steps;
    return zone.isEmpty && edits[0] ? [seedStep(zone, edits[0])] : undefined;
  }

  /** Returns the effects to look for in the read-back. */
  private async sendSingles(job: Progress, steps: Step[], zone: Zone): Promise<Sent[]> {
    job.rounds++;
    const sent: Step[] = [];
    const inTheWay = (step: Step) =>
      step.method === "DELETE" && steps.some((other) => other.method === "PATCH" && clash(other.effect, step.effect));
    const rank = (step: Step) => (inTheWay(step) ? 0 : step.method === "PATCH" ? 1 : 2);
    try {
      for (const step of [...steps].sort((a, b) => rank(a) - rank(b))) {
        await this.attempt([job], () => this.send(step, zone.domain));
        this.countTtlTry(job, step.effect, zone);
        sent.push(step);
      }
    } catch (error) {
      this.restore(job, sent.filter(inTheWay), zone, error);
    }
    return sent.map(({ effect }) => ({ edit: effect, base: zone }));
  }

  /** Fails the job, after putting back what it removed to make way for a record that was then refused. */
  private restore(job: Progress, removed: Step[], zone: Zone, error: unknown): void {
    const edits = removed.map(({ effect }) => ({
      ...effect,
      present: zone.valuesOf(effect),
      absent: [],
      ttl: zone.get(effect)?.ttl,
    }));
    if (edits.length === 0) return this.fail(job, error);
    this.open.delete(job);
    const lost = removed.flatMap(({ effect }) => removals(zone, effect)).map(describeRow);
    const reject = () =>
      job.reject(
        new MijnHostError(
          `${messageOf(error)} These rows made way for it and could not be put back: ${lost.join("; ")}.`,
        ),
      );
    this.add({ edits, resolve: () => job.reject(error), reject });
  }

  private async send(step: Step, domain: string): Promise<void> {
    if (step.method === "PATCH") await this.api.dns.upsertRecord(domain, step.row);
    if (step.method === "DELETE")
      for (const row of step.rows) await this.api.dns.deleteRecord(domain, row).catch(ignoring("not-found"));
  }

  /** Throws only when the request certainly had no effect. Otherwise the read-back decides. */
  private async attempt(jobs: Progress[], request: () => Promise<void>): Promise<void> {
    const fault = await request().catch((error: unknown) => {
      if (isApiError(error) && error.unclear) return error;
      throw error;
    });
    for (const job of jobs) {
      job.lastFault = fault;
      job.onWrite?.();
    }
  }

  private countTtlTry(job: Progress, effect: Edit, zone: Zone): void {
    if (effect.ttl === undefined || job.lastFault) return;
    // A write that brings a new value shows its TTL with it, so it need not be tried again.
    const tries =
      valuesHold(zone, effect) && needsNewTtl(zone, effect) ? (job.ttlTries.get(setKey(effect)) ?? 0) + 1 : TTL_TRIES;
    job.ttlTries.set(setKey(effect), tries);
  }

  private async replaceZone(): Promise<Zone> {
    const suspect = [...this.open].find(({ alone }) => alone);
    const jobs = suspect ? [suspect] : [...this.open];
    for (const job of jobs) job.rounds++;
    const base = await this.reader.steadyRead();
    const work = jobs.map((job) => ({ job, edits: this.remaining(job, base) }));
    const edits = work.flatMap((part) => part.edits);
    if (base.isEmpty || edits.length === 0) return base;
    try {
      await this.attempt(jobs, () => this.api.dns.replaceZone(base.domain, editedZone(base, edits)));
    } catch (error) {
      await this.putRefused(jobs, error);
      return base;
    }
    for (const part of work) for (const edit of part.edits) this.countTtlTry(part.job, edit, base);
    const zone = await this.reader.read(edits.map((edit) => ({ edit, base })));
    const lost = base.missingFrom(zone, new Set(edits.map(setKey)));
    if (lost.length > 0)
      this.warn?.(
        `These rows were in ${zone.domain} before we replaced the zone and are not there now. Unless someone removed them, add them again: ${lost.map(describeRow).join("; ")}`,
      );
    return zone;
  }

  private async putRefused(jobs: Progress[], error: unknown): Promise<void> {
    const { pace } = this.api;
    if (isApiError(error, "rate-limit", "unreachable", "dns-elsewhere")) {
      for (const job of jobs) job.lastFault = error;
      await pace.sleep(Math.min(error.retryAfterMs ?? pace.scaled(SETTLE_MS * 2 ** (jobs[0]?.rounds ?? 0)), 60_000));
    } else if (isApiError(error, "rejected") && jobs.length > 1) {
      for (const job of jobs) job.alone = true;
    } else {
      for (const job of jobs) this.fail(job, error);
    }
  }
}
