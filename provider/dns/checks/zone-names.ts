import { answeringName, isWithin, parentOf } from "../records/names";
import { RecordSet, SetName } from "../records/record-set";

/** What a nameserver would answer from these sets. Nothing is indexed until a check asks. */
export class ZoneNames {
  private index?: Map<string, Map<string, RecordSet>>;
  private readonly memos = new Map<unknown, unknown>();

  constructor(
    private readonly sets: RecordSet[],
    readonly domain: string,
    /** Whether a name that the sets lack does not exist. */
    private readonly whole: boolean,
    private readonly mayExist: (set: SetName) => boolean = () => false,
    /** The keys of the sets that Cloudflare has proxied. */
    readonly proxied: ReadonlySet<string> = new Set(),
  ) {}

  /** Every name that exists. A name with only names below it has no sets. */
  private get names(): Map<string, Map<string, RecordSet>> {
    if (this.index) return this.index;
    const index = new Map([[this.domain, new Map<string, RecordSet>()]]);
    for (const set of this.sets.filter(({ name }) => isWithin(name, this.domain))) {
      for (let name = set.name; !index.has(name); name = parentOf(name)) index.set(name, new Map());
      index.get(set.name)?.set(set.type, set);
    }
    return (this.index = index);
  }

  /** What `compute` gives for this zone, computed once. */
  once<T>(compute: (zone: ZoneNames) => T): T {
    if (!this.memos.has(compute)) this.memos.set(compute, compute(this));
    return this.memos.get(compute) as T;
  }

  ofType(type: string): RecordSet[] {
    return this.sets.filter((set) => set.type === type);
  }

  /** Whether a set of one of these types stands at exactly this name, or may be managed there by someone else. */
  mayHold(name: string, types: string[]): boolean {
    return types.some((type) => this.names.get(name)?.has(type) || this.mayExist({ name, type }));
  }

  /** Whether this zone answers for the name: it is neither outside it, nor delegated, nor below a DNAME. */
  answersFor(name: string): boolean {
    if (!isWithin(name, this.domain)) return false;
    for (let at = name; at !== this.domain; at = parentOf(at))
      if (this.mayHold(at, ["NS"]) || this.mayHold(parentOf(at), ["DNAME"])) return false;
    return true;
  }

  /** The name itself if it exists, and otherwise the one wildcard that could stand in for it. */
  sourceOf(name: string): string {
    return answeringName(name, this.domain, (each) => this.names.has(each));
  }

  /** The sets that a query for this name is sure to meet, by type. */
  answer(name: string): ReadonlyMap<string, RecordSet> | undefined {
    if (!this.answersFor(name)) return undefined;
    const source = this.sourceOf(name);
    const unsure = source !== name && (!this.whole || this.mayHold(name, ["A", "AAAA", "CNAME", "TXT"]));
    return unsure ? undefined : this.names.get(source);
  }
}
