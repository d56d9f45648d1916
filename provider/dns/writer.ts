import { setTimeout as delay } from "node:timers/promises";
import { MijnHostClient } from "../api/client";
import { ignoring, MijnHostError } from "../api/errors";
import { perAccount, SharedRead, Turns } from "../api/sharing";
import { Batch, Job } from "./batch";
import { Edit } from "./edits";
import { Footprint } from "./footprint";
import { SETTLE_MS, VIEW_LIFE_MS, ZoneReader } from "./reader";
import { Zone } from "./zone";

/** Long enough for the engine's parallel calls to arrive, and short beside a request. */
const GATHER_MS = 15;
const READ_BACK_LIFE_MS = 3000;
const SECOND_LOOKS = 3;

export interface Change extends Pick<Job, "bulk" | "onWrite" | "warn"> {
  /** Decides what to do, given a trusted read. It refuses by throwing, and may be called more than once. */
  plan(zone: Zone): Edit[];
}

class ZoneGone extends MijnHostError {}

type Queued = Change & Pick<Job, "resolve" | "reject">;

/** All reads and writes of one zone in one run. It gathers concurrent changes and shares its reads. */
export class ZoneWriter {
  private readonly reader: ZoneReader;
  private readonly turns = new Turns();
  private readonly views: SharedRead<Zone | undefined>;
  private readonly glances = new SharedRead(() => this.api.domains.unlessGone(this.domain, this.reader.glance()));
  private readonly secondLooks = new SharedRead(() => this.lookAgain());
  private queue: Queued[] = [];
  private running?: Batch;
  private wroteAt = 0;

  constructor(
    private readonly api: MijnHostClient,
    private readonly domain: string,
  ) {
    this.reader = new ZoneReader(api, domain);
    this.views = new SharedRead(() => this.turns.take(() => api.domains.unlessGone(domain, this.reader.read())));
  }

  /** A recent read for previews and refreshes, never for writes. Undefined when the domain is not in the account. */
  async view(): Promise<Zone | undefined> {
    const { latest } = this.reader;
    const since = Date.now() - VIEW_LIFE_MS;
    return latest && latest.at >= since ? latest.zone : this.views.since(since);
  }

  /** Like `view`, but a read that lacks something is believed only when later reads lack it too. */
  async confirmedView(complete: (zone: Zone) => boolean): Promise<Zone | undefined> {
    const zone = await this.view();
    if (!zone || complete(zone)) return zone;
    const looks = await this.secondLooks.since(this.reader.latest?.at);
    return looks.find(complete) ?? looks.findLast((look) => !look.isEmpty) ?? (zone.isEmpty ? looks.at(-1) : zone);
  }

  /** Like `confirmedView`, but the run's first read is enough when it shows all that is looked for. */
  async viewShowing(shows: (zone: Zone) => boolean): Promise<Zone | undefined> {
    if (this.reader.latest) return this.confirmedView(shows);
    const glance = await this.glances.since(Date.now() - VIEW_LIFE_MS);
    return !glance || shows(glance) ? glance : this.confirmedView(shows);
  }

  /** Resolves with a read that shows the change. */
  apply(change: Change): Promise<Zone> {
    return new Promise((resolve, reject) => {
      const queued = { ...change, resolve, reject };
      if (!this.joinRunning(queued)) this.enqueue(queued);
    });
  }

  /** Removes values, from a zone that may be gone. A value that a read lacks may be hidden by lag, so it is deleted too. */
  async remove(edits: Edit[], warn?: Job["warn"]): Promise<void> {
    let unseen: { name: string; type: string; value: string }[] = [];
    const plan = (zone: Zone) => {
      unseen = edits.flatMap(({ name, type, absent }) =>
        absent
          .filter((value) => !zone.valuesOf({ name, type }).includes(value))
          .map((value) => ({ name: `${name}.`, type, value })),
      );
      return edits;
    };
    try {
      await this.apply({ plan, warn });
    } catch (error) {
      if (!(error instanceof ZoneGone)) throw error;
    }
    for (const row of unseen)
      await this.turns.take(() => this.api.dns.deleteRecord(this.domain, row).catch(ignoring("not-found")));
  }

  /** Waiting for the running batch would leave half of the engine's parallel calls idle. It never jumps the queue. */
  private joinRunning(change: Queued): boolean {
    const { latest } = this.reader;
    if (!this.running || this.queue.length > 0 || !latest || Date.now() - latest.at >= READ_BACK_LIFE_MS) return false;
    try {
      return this.running.tryJoin({ ...change, edits: change.plan(latest.zone) }, latest.zone);
    } catch {
      // What stands in its way may be on its way out, so it is refused only on a read after the batch.
      return false;
    }
  }

  private enqueue(change: Queued): void {
    if (this.queue.push(change) === 1) void this.turns.take(() => this.writeQueue());
  }

  private async lookAgain(): Promise<Zone[]> {
    const looks: Zone[] = [];
    while (looks.length < SECOND_LOOKS) {
      await this.api.pace.sleep(this.api.pace.scaled(SETTLE_MS));
      looks.push(await this.reader.fetch());
    }
    return looks;
  }

  private async base(): Promise<Zone> {
    const { latest } = this.reader;
    if (latest && Date.now() - Math.min(latest.at, this.wroteAt) < READ_BACK_LIFE_MS) return latest.zone;
    const zone = await this.api.domains.unlessGone(this.domain, this.reader.read());
    if (!zone)
      throw new ZoneGone(
        `The domain ${this.domain} is not in this account. Check its spelling and the API key, or register it with a Domain resource.`,
      );
    return zone;
  }

  private async writeQueue(): Promise<void> {
    await delay(GATHER_MS);
    const base = await this.base().catch((error: unknown) =>
      this.queue.splice(0).forEach(({ reject }) => reject(error)),
    );
    if (!base) return;
    const footprint = new Footprint();
    const jobs: Job[] = [];
    for (const change of this.queue.splice(0)) {
      try {
        const edits = change.plan(base);
        if (footprint.tryAdd(edits)) jobs.push({ ...change, edits });
        else this.enqueue(change);
      } catch (error) {
        change.reject(error);
      }
    }
    this.running = new Batch(this.api, this.reader, jobs);
    await this.running.run(base);
    this.running = undefined;
    this.wroteAt = Date.now();
  }
}

const writers = perAccount(() => new Map<string, ZoneWriter>());

/** `domain` is in its canonical spelling, so that one zone has one writer. */
export function zoneWriter(api: MijnHostClient, domain: string): ZoneWriter {
  const writer = writers(api).get(domain) ?? new ZoneWriter(api, domain);
  writers(api).set(domain, writer);
  return writer;
}

/** The zone for a preview. It may only come to be hosted here during this run, so its absence is no refusal yet. */
export async function previewZone(api: MijnHostClient, domain: string): Promise<Zone | undefined> {
  return zoneWriter(api, domain).view().catch(ignoring("dns-elsewhere"));
}
