import type { MijnHostClient } from "./client";

/** State that all resources of one account share within a run, and that two accounts never share. */
export function perAccount<T>(make: (api: MijnHostClient) => T): (api: MijnHostClient) => T {
  const made = new WeakMap<MijnHostClient, T>();
  return (api) => {
    if (!made.has(api)) made.set(api, make(api));
    return made.get(api) as T;
  };
}

/** One read for many callers. A failure is not remembered. */
export class SharedRead<T> {
  private latest?: { startedAt: number; result: Promise<T> };

  constructor(private readonly read: () => Promise<T>) {}

  /** The result of a read that started at `time` or later; by default, of any read. */
  since(time = 0): Promise<T> {
    if (this.latest && this.latest.startedAt >= time) return this.latest.result;
    const latest = (this.latest = { startedAt: Date.now(), result: this.read() });
    latest.result.catch(() => {
      if (this.latest === latest) this.latest = undefined;
    });
    return latest.result;
  }
}

/** Runs tasks one at a time, in the order they came. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => undefined);
    return result;
  }
}

/** One caller's place among `Turns`, held across several steps. */
export class Turn {
  end = (): void => undefined;

  constructor(private readonly turns: Turns) {}

  /** Gives up the turn if it is held, and waits for the next. */
  take(): Promise<void> {
    this.end();
    const ended = new Promise<void>((resolve) => (this.end = resolve));
    return new Promise((started) => void this.turns.take(() => (started(), ended)));
  }
}
