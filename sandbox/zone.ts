export interface SandboxRecord {
  /** In full, with the final dot. */
  name: string;
  type: string;
  value: string;
  ttl: number;
}

/** A zone. Its methods edit it as an outsider would: at once, and without any check. */
export class SandboxZone {
  records: SandboxRecord[] = [];
  /** @internal What the zone held until each recent write. */
  history: { until: number; records: SandboxRecord[] }[] = [];
  /** @internal What the nameservers go on serving until each recent write is published. */
  unpublished: { until: number; records: SandboxRecord[] }[] = [];

  constructor(readonly domain: string) {}

  /** Only a name with a final dot is full. Any other gets the zone appended. */
  fullName(name: string): string {
    const lower = name.toLowerCase();
    return lower === "" || lower === "@" ? `${this.domain}.` : lower.endsWith(".") ? lower : `${lower}.${this.domain}.`;
  }

  /** @internal A host name in a value is full if it has any dot. */
  hostName(value: string): string {
    return this.fullName(value.includes(".") ? value.replace(/\.?$/, ".") : value);
  }

  /** The records that DNS serves now. */
  published(): SandboxRecord[] {
    this.unpublished = this.unpublished.filter(({ until }) => until > Date.now());
    return this.unpublished[0]?.records ?? this.records;
  }

  add(name: string, type: string, value: string, ttl = 900): this {
    this.records.push({ name: this.fullName(name), type, value, ttl });
    return this;
  }

  /** Like `add`, but as another user of the API would: reads show it only after the sandbox's `lagMs`. */
  addWithLag(name: string, type: string, value: string, ttl?: number): this {
    this.history.push({ until: Date.now(), records: [...this.records] });
    return this.add(name, type, value, ttl);
  }

  /** Removes one value, or the whole set. */
  remove(name: string, type: string, value?: string): this {
    const leaving = this.find(name, type).filter((record) => (value ?? record.value) === record.value);
    this.records = this.records.filter((record) => !leaving.includes(record));
    return this;
  }

  find(name: string, type: string): SandboxRecord[] {
    const full = this.fullName(name);
    return this.records.filter((record) => record.name === full && record.type === type);
  }

  /** The values of a set, sorted. */
  values(name: string, type: string): string[] {
    return this.find(name, type)
      .map(({ value }) => value)
      .sort();
  }
}
