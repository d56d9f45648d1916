// Zone text as a whole.
import { asciiName } from "../../api/names";
import { ZoneRow } from "../../api/types";
import { MijnHostError } from "../../shared/errors";
import { nameAndParents } from "../records/names";
import { checkSet, mergeSets, MOST_ZONE_RECORDS, RecordSet, setKey, SetName } from "../records/record-set";
import { isSpf } from "../records/values";
import { keptRow } from "./kept-rows";
import { lineError, scanStatements, Statement } from "./lines";
import { FileRow, RecordReader } from "./records";

export const LONGEST_ZONEFILE = 8_000_000;
export const MOST_FAULTS = 10_000;

const CLOUDFLARE_COMMENT = /\bcf_tags=|^;; Exported: +\d{4}-|^;.{0,40}\bcloudflare (dns |zone )?export/i;
const CLOUDFLARE_AUTOMATIC_TTL = 300;
/** They describe the keys or the contents of the zone as its last host signed it. */
const OF_THE_SIGNER = /^(CDS|CDNSKEY|ZONEMD)$/;
const ENDS_LIKE_A_DOMAIN = /\.([a-z]{2,}|xn--[a-z0-9-]+)$/;

export interface ParsedZone {
  sets: RecordSet[];
  /** What was left out or adjusted. */
  notices: string[];
  /** The sets that a Cloudflare export marks as proxied. */
  proxied: SetName[];
}

export interface ZoneFile extends ParsedZone {
  /** The records of `sets`, each with its line and its own TTL. */
  rows: FileRow[];
  /** Rows that an export could not declare. Their sets are to be left as they are. */
  kept: ZoneRow[];
  /** The targets that may well be meant as full names. `rows` has them as BIND reads them. */
  ambiguous: Fault[];
}

export interface Fault {
  line: number;
  message: string;
  /** The name of the record, as far as it could be read. */
  name?: string;
}

export interface ScannedZone extends ZoneFile {
  faults: Fault[];
  /** The notices, with their lines apart. */
  remarks: Fault[];
}

class Scan {
  readonly faults: Fault[] = [];
  private rows: FileRow[] = [];
  private readonly kept: ZoneRow[] = [];
  private readonly proxied: SetName[] = [];
  private readonly notices: Fault[] = [];
  private readonly reader: RecordReader;
  /** By name: its CNAME, its SPF value and one other record. They are all that a later record can conflict with. */
  private readonly setsByName = new Map<string, Partial<Record<"cname" | "spf" | "other", RecordSet>>>();
  private cloudflareComment = false;

  constructor(private readonly domain: string) {
    this.reader = new RecordReader(domain, (line, message) => this.notices.push({ line, message }));
  }

  get isOverfull(): boolean {
    return this.rows.length > MOST_ZONE_RECORDS;
  }

  read(statement: Statement): void {
    if (statement.fault) return void this.faults.push(statement.fault);
    try {
      this.cloudflareComment ||= CLOUDFLARE_COMMENT.test(statement.comment ?? "");
      const row = statement.words.length > 0 ? this.reader.read(statement) : this.readComment(statement);
      if (row) this.add(row);
      if (row && /\bcf-proxied:true\b/.test(statement.comment ?? "")) this.proxied.push(row);
    } catch (error) {
      if (!(error instanceof MijnHostError)) throw error;
      this.faults.push({ line: statement.line, message: error.message, name: this.reader.owner });
    }
  }

  private readComment({ line, comment = "" }: Statement): undefined {
    const row = keptRow(comment);
    if (row && this.kept.push(row) === 1)
      this.notices.push({
        line,
        message: "the rows in mijnhost:keep comments cannot be declared, and only `mijnhost zone restore` writes them",
      });
  }

  private add(row: FileRow): void {
    const set = checkSet({ name: row.name, type: row.type, values: [row.value] }, this.domain);
    const sets = this.setsByName.get(row.name) ?? {};
    const kind = row.type === "CNAME" ? "cname" : isSpf(row.type, row.value) ? "spf" : "other";
    if (kind !== "other" || sets.cname) mergeSets([...Object.values(sets), set], this.domain);
    sets[kind] ??= set;
    this.setsByName.set(row.name, sets);
    this.rows.push(row);
    if (this.isOverfull)
      throw new MijnHostError(`the zone passes the limit of ${MOST_ZONE_RECORDS} records. Delegate a part of it.`);
  }

  private settleTtlOne(): void {
    const [first] = this.reader.ttlOne;
    if (!first) return;
    const automatic = this.cloudflareComment || this.reader.servedByCloudflare;
    if (automatic) for (const row of this.reader.ttlOne) row.ttl = CLOUDFLARE_AUTOMATIC_TTL;
    const message = automatic
      ? `TTL 1 means automatic in a Cloudflare export, and is read as ${CLOUDFLARE_AUTOMATIC_TTL} throughout`
      : `TTL 1 is read as one second; write 1s if that is meant, or ${CLOUDFLARE_AUTOMATIC_TTL} for Cloudflare's automatic TTL`;
    this.notices.push({ line: first.line, message });
  }

  private leaveOutSigners(): void {
    if (!this.reader.signed) return;
    for (const { line, type } of this.rows.filter((row) => OF_THE_SIGNER.test(row.type)))
      this.notices.push({ line, message: `the ${type} record is made by whoever signs the zone, and is left out` });
    this.rows = this.rows.filter(({ type }) => !OF_THE_SIGNER.test(type));
  }

  private gatherSets(): RecordSet[] {
    const sets = new Map<string, RecordSet & { values: string[] }>();
    for (const { name, type, value, ttl, line } of this.rows) {
      const key = setKey({ name, type });
      const set = sets.get(key) ?? { name, type, values: [], ttl };
      sets.set(key, set);
      set.values.push(value);
      if (ttl === undefined || ttl === set.ttl) continue;
      if (set.ttl !== undefined)
        this.notices.push({ line, message: `${key} has several TTLs, and the lowest is used` });
      set.ttl = Math.min(set.ttl ?? Infinity, ttl);
    }
    return [...sets.values()].map((set) => ({ ...set, values: [...new Set(set.values)] }));
  }

  /** `mx1.example.net` without a final dot is relative, which nobody means unless the zone has that name. */
  private judgeTargets(): Fault[] {
    const hasOwnRecord = (name: string) => this.setsByName.has(name);
    const delegated = new Set(this.rows.filter(({ type }) => type === "NS").map(({ name }) => name));
    const ambiguous: Fault[] = [];
    for (const { line, written, relative } of this.reader.dottedTargets) {
      const isKnown = hasOwnRecord(relative) || nameAndParents(relative).some((name) => delegated.has(name));
      if (isKnown || !ENDS_LIKE_A_DOMAIN.test(asciiName(written)))
        this.notices.push({ line, message: `${written} has no final dot, so it means ${relative}` });
      else {
        const message = `${written} is ambiguous: without a final dot it means ${relative}, which has no record here. Write either "${asciiName(written)}." or "${relative}.", with the final dot.`;
        ambiguous.push({ line, message });
      }
    }
    return ambiguous;
  }

  finish(): ScannedZone {
    const ambiguous = this.judgeTargets();
    this.settleTtlOne();
    this.leaveOutSigners();
    const sets = this.gatherSets();
    const notices = this.notices.sort((a, b) => a.line - b.line).map(({ line, message }) => `line ${line}: ${message}`);
    const { rows, kept, proxied, faults } = this;
    return { sets, notices, rows, kept, proxied, ambiguous, faults, remarks: this.notices };
  }
}

/** Reads what it can of BIND zone text, and lists the lines that it cannot read. It stops after `mostFaults` of those. */
export function scanZonefile(text: string, domain: string, mostFaults = MOST_FAULTS): ScannedZone {
  if (text.length > LONGEST_ZONEFILE)
    throw new MijnHostError(
      `zonefile is longer than the limit of ${LONGEST_ZONEFILE} characters. Delegate a part of the zone.`,
    );
  if (text.startsWith("{\\rtf") || text.startsWith("PK\x03\x04"))
    throw lineError(1, "this is a word processor's document. Save it as plain text, in UTF-8.");
  const scan = new Scan(domain);
  for (const statement of scanStatements(text)) {
    scan.read(statement);
    if (scan.faults.length >= mostFaults || scan.isOverfull) break;
  }
  return scan.finish();
}

/** Reads BIND zone text. Every line is either read or named in an error. */
export function parseZonefile(text: string, domain: string): ZoneFile {
  const { faults, ...zone } = scanZonefile(text, domain, 1);
  if (faults[0]) throw lineError(faults[0].line, faults[0].message);
  return zone;
}

/** For text that is about to be written. Text that is deployed already must stay readable. */
export function refuseAmbiguous({ ambiguous: [first] }: Pick<ZoneFile, "ambiguous">): void {
  if (first) throw lineError(first.line, first.message);
}
