import { ReadOnlyClient } from "../../api/read-only-client";
import { Freshness, isFresh } from "../../shared/freshness";

/** One read for many callers. A failure is not remembered. */
export class SharedRead<T> {
  private latest?: { startedAt: number; result: Promise<T> };

  constructor(private readonly read: () => Promise<T>) {}

  get(freshness: Freshness = "any"): Promise<T> {
    if (this.latest && isFresh(this.latest.startedAt, freshness)) return this.latest.result;
    const latest = (this.latest = { startedAt: Date.now(), result: this.read() });
    latest.result.catch(() => {
      if (this.latest === latest) this.latest = undefined;
    });
    return latest.result;
  }

  forget(): void {
    this.latest = undefined;
  }

  /** For the answer to a write, which shows the object too. */
  set(value: T): void {
    this.latest = { startedAt: Date.now(), result: Promise.resolve(value) };
  }
}

/** A read to pass to `context.shared`. */
export function sharedRead<T>(read: (api: ReadOnlyClient, key: string) => Promise<T>) {
  return (api: ReadOnlyClient, key: string) => new SharedRead(() => read(api, key));
}
