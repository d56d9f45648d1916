import { setTimeout as delay } from "node:timers/promises";
import { Sent, ZoneReader } from "./reader";
import { setKey, SetName } from "./record-set";
import { Zone } from "./zone";

const STRAGGLER_MS = 60;

interface Flight {
  sets: SetName[];
  answered: Promise<unknown>;
  sent?: Sent[];
}

/** Writes that have been started and that no read has covered yet. A read says nothing sure of their sets. */
export class Flights {
  private readonly all = new Set<Flight>();
  private readonly keys = new Set<string>();
  private onAnswer = (): void => undefined;

  get any(): boolean {
    return this.all.size > 0;
  }

  get sets(): SetName[] {
    return [...this.all].flatMap(({ sets }) => sets);
  }

  touch(sets: SetName[]): boolean {
    return this.any && sets.some((set) => this.keys.has(setKey(set)));
  }

  /** `sending` must not reject. */
  add(sets: SetName[], sending: Promise<Sent[]>): void {
    const answered = sending.then((sent) => {
      flight.sent = sent;
      this.onAnswer();
    });
    const flight: Flight = { sets, answered };
    this.all.add(flight);
    for (const set of sets) this.keys.add(setKey(set));
  }

  async allAnswered(): Promise<void> {
    await Promise.all([...this.all].map(({ answered }) => answered));
  }

  /** Reads back the writes that are answered first. The others, and new ones, go on meanwhile. */
  async readBack(reader: ZoneReader): Promise<Zone> {
    await this.whenAnswered(() => 1);
    // Two even groups can take turns at writing and reading. With smaller ones, each waits out the read of another.
    await Promise.race([this.whenAnswered(() => this.all.size / 2), delay(STRAGGLER_MS)]);
    const { landed } = this;
    const zone = await reader.read(
      landed.flatMap(({ sent = [] }) => sent),
      this.keys,
    );
    for (const flight of landed) {
      this.all.delete(flight);
      for (const set of flight.sets) this.keys.delete(setKey(set));
    }
    return zone;
  }

  private get landed(): Flight[] {
    return [...this.all].filter(({ sent }) => sent);
  }

  /** Flights that start during the wait count too. */
  private whenAnswered(count: () => number): Promise<void> {
    return new Promise((resolve) => {
      this.onAnswer = () => {
        if (this.landed.length >= count()) resolve();
      };
      this.onAnswer();
    });
  }
}
