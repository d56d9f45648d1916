import { ZoneRow } from "../../api/types";
import { fullName, relativeName } from "../records/names";
import { clash, isHostsOwn, RecordSet, setKey, SetName } from "../records/record-set";
import { isSigningType } from "../records/record-types";
import { valueMeaning } from "../records/values";

/** A row in the API's own spelling, with its canonical value beside it. */
export interface LiveRow extends ZoneRow {
  meaning: string;
}

export interface LiveSet extends RecordSet {
  values: string[];
  ttl: number;
  rows: LiveRow[];
}

export const describeRow = ({ name, ttl, type, value }: ZoneRow): string => `${name} ${ttl} ${type} ${value}`;

/** What one read of a zone showed. */
export class Zone {
  private readonly byKey = new Map<string, LiveSet>();
  private readonly byName = new Map<string, LiveSet[]>();

  constructor(
    readonly domain: string,
    rows: ZoneRow[],
  ) {
    for (const row of rows) {
      const name = fullName(row.name, domain);
      const type = row.type.toUpperCase();
      const set = this.get({ name, type }) ?? { name, type, ttl: row.ttl, values: [], rows: [] };
      // A full name without its dot would be read as relative when it is sent back.
      set.rows.push({
        ...row,
        name: row.name.endsWith(".") ? row.name : `${name}.`,
        meaning: valueMeaning(type, row.value, domain),
      });
      set.ttl = Math.min(set.ttl, row.ttl);
      this.byKey.set(setKey(set), set);
    }
    for (const set of this.byKey.values()) {
      set.values = [...new Set(set.rows.map(({ meaning }) => meaning))].sort();
      this.byName.set(set.name, [...(this.byName.get(set.name) ?? []), set]);
    }
  }

  get(name: SetName): LiveSet | undefined {
    return this.byKey.get(setKey(name));
  }

  valuesOf(name: SetName): string[] {
    return this.get(name)?.values ?? [];
  }

  get sets(): LiveSet[] {
    return [...this.byKey.values()];
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  clashingWith(name: SetName): LiveSet[] {
    return (this.byName.get(name.name) ?? []).filter((set) => clash(set, name));
  }

  /** The rows of this read that a later one lacks, apart from the values that are `leaving` each set. */
  missingFrom(later: Zone, leaving: ReadonlyMap<string, { absent: readonly string[] }>): LiveRow[] {
    return this.sets.flatMap((set) => {
      const expected = new Set([...later.valuesOf(set), ...(leaving.get(setKey(set))?.absent ?? [])]);
      return set.rows.filter(({ meaning }) => !expected.has(meaning));
    });
  }

  /** Whether two reads are equal, in all sets or in those named. */
  equals(other: Zone, names?: SetName[]): boolean {
    const content = (set?: LiveSet) =>
      set?.rows
        .map(({ meaning, ttl }) => `${ttl} ${meaning}`)
        .sort()
        .join("\n");
    const same = (name: SetName) => content(this.get(name)) === content(other.get(name));
    return names ? names.every(same) : this.byKey.size === other.byKey.size && this.sets.every(same);
  }

  /** The apex first, and then by name and type. */
  sortedSets(): LiveSet[] {
    const order = (set: LiveSet) => (set.name === this.domain ? ` ${set.type}` : setKey(set));
    return this.sets.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  }

  /** The sets with relative names, in a fixed order, apart from the SOA and the apex NS. */
  toRecords(): Omit<LiveSet, "rows">[] {
    return this.sortedSets()
      .filter((set) => !isHostsOwn(set, this.domain) || isSigningType(set.type))
      .map(({ name, type, values, ttl }) => ({ name: relativeName(name, this.domain), type, values, ttl }));
  }
}
