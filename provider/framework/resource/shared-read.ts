import { MijnHostClient } from "../../api/client";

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

/** A read to pass to `context.shared`. */
export function sharedRead<T>(read: (api: MijnHostClient, key: string) => Promise<T>) {
  return (api: MijnHostClient, key: string) => new SharedRead(() => read(api, key));
}
