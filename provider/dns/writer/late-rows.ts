// Someone adds a row just before our PUT, and lag hides it from the reads on which that PUT is based. So the PUT removes it.
// But the reads after the PUT lag too: for a while they give the zone as it was just before, and so with that row.
import { SetName } from "../records/record-set";
import { rowKey } from "../records/validation-rows";
import { LiveRow, Zone } from "../zone/zone";

export interface LateRow {
  set: SetName;
  row: LiveRow;
}

export interface Watch {
  /** The rows that no read before the PUT showed, and that a read of the zone from before the PUT has shown since. */
  readonly rows: LateRow[];
  stop(): void;
}

export class LateRows {
  private readonly seen = new Set<string>();
  private readonly watches = new Map<Watch, (read: Zone) => boolean>();

  /** It gets every read of the zone in this run. */
  note(read: Zone): void {
    const fresh: LateRow[] = [];
    for (const { name, type, rows } of read.sets)
      for (const row of rows) {
        const key = rowKey({ name, type }, row.meaning);
        if (!this.seen.has(key)) fresh.push({ set: { name, type }, row });
        this.seen.add(key);
      }
    for (const [{ rows }, isFromBefore] of fresh.length > 0 ? this.watches : [])
      if (isFromBefore(read)) rows.push(...fresh);
  }

  watch(isFromBefore: (read: Zone) => boolean): Watch {
    const watch: Watch = { rows: [], stop: () => void this.watches.delete(watch) };
    this.watches.set(watch, isFromBefore);
    return watch;
  }
}
