// What one server answers for a name, within the limits of a scan.
import { ZoneRow } from "../../api/types";
import { memoized } from "../../shared/memoized";
import { isWithin, nameAndParents } from "../records/names";
import { Reply, rowsOf } from "./answers";
import { Nameserver } from "./index";

export const SCAN_LIMITS = { queries: 5000, seconds: 60, names: 2000, records: 10_000 };

const GLUE_TYPES = ["A", "AAAA"];
const OTHER_TYPES = ["AAAA", "MX", "TXT", "CAA", "SRV", "TLSA", "SSHFP"];

export interface Reading {
  /** For a name at or below a delegation, or below a DNAME, these are the records of that. */
  rows: ZoneRow[];
  isDelegated?: boolean;
  exists?: boolean;
  /** Some types got no answer. */
  isPartial?: boolean;
  /** The types that have a value which is not UTF-8. */
  binary?: string[];
}

export class ScanReader {
  /** Undefined when nothing is known of the name. */
  readonly at = memoized((name) => this.read(name));
  /** The types for which the server answers NOTIMP. */
  readonly unsupported = new Set<string>();
  queries = 0;
  private records = 0;
  private readonly deadline = Date.now() + SCAN_LIMITS.seconds * 1000;
  private readonly delegationAt = memoized((name) => this.readDelegation(name));

  constructor(
    private readonly server: Nameserver,
    private readonly domain: string,
  ) {}

  get isOver(): boolean {
    return this.queries >= SCAN_LIMITS.queries || this.records >= SCAN_LIMITS.records || Date.now() > this.deadline;
  }

  async ask(name: string, type: string): Promise<Reply | undefined> {
    if (this.isOver) return undefined;
    this.queries++;
    const reply = await this.server.read({ name, type }, (code) => code === "NOTIMP" && this.unsupported.add(type));
    this.records += reply?.rows.length ?? 0;
    return reply;
  }

  private async read(name: string): Promise<Reading | undefined> {
    const first = await this.ask(name, "A");
    if (!first) return undefined;
    const cut = first.referral[0]?.name;
    if (cut !== undefined)
      return cut !== this.domain && isWithin(cut, this.domain) ? this.delegationAt(cut) : undefined;
    // What is answered below a DNAME is made up from it.
    const redirection = first.rows.filter(
      (row) => row.type === "DNAME" && row.name !== name && isWithin(name, row.name),
    );
    if (redirection.length > 0) return { rows: redirection, isDelegated: true };
    const alias = rowsOf(first, { name, type: "CNAME" });
    const hasOwnTypes = alias.length === 0 && first.exists;
    // A resolver follows a delegation without showing it, and so does a server that has the zone below it too.
    const cuts = nameAndParents(name).filter((each) => each !== this.domain && isWithin(each, this.domain));
    let isPartial = false;
    for (const each of cuts.slice(hasOwnTypes ? 0 : 1).reverse()) {
      const found = await this.delegationAt(each);
      if (found?.isDelegated) return found;
      isPartial ||= !found;
    }
    const found = hasOwnTypes ? await this.readTypes(name, first) : { rows: alias };
    return isPartial && (alias.length > 0 || first.exists) ? { ...found, isPartial } : found;
  }

  private async readTypes(name: string, first: Reply): Promise<Reading> {
    const found = { rows: rowsOf(first, { name, type: "A" }), exists: true, isPartial: false, binary: [] as string[] };
    for (const type of OTHER_TYPES) {
      const reply = await this.ask(name, type);
      if (!reply) found.isPartial ||= !this.unsupported.has(type);
      else found.rows.push(...rowsOf(reply, { name, type }));
      found.binary.push(...(reply?.binary.map(({ type: each }) => each) ?? []));
    }
    return found;
  }

  private async readDelegation(name: string): Promise<Reading | undefined> {
    const reply = await this.ask(name, "NS");
    if (!reply) return this.unsupported.has("NS") ? { rows: [] } : undefined;
    const rows = rowsOf(reply, { name, type: "NS" });
    if (rows.length === 0) return { rows };
    const hosts = rows.map(({ value }) => value.slice(0, -1)).filter((host) => isWithin(host, this.domain));
    const glue = reply.glue.filter((row) => hosts.includes(row.name) && GLUE_TYPES.includes(row.type));
    const unglued = hosts.filter((host) => isWithin(host, name) && !glue.some((row) => row.name === host));
    const questions = [
      { name, type: "DS" },
      ...unglued.flatMap((host) => GLUE_TYPES.map((type) => ({ name: host, type }))),
    ];
    let isPartial = false;
    for (const question of questions) {
      const answer = await this.ask(question.name, question.type);
      if (answer) rows.push(...rowsOf(answer, question));
      else isPartial ||= !this.unsupported.has(question.type);
    }
    return { rows: [...rows, ...glue], isDelegated: true, isPartial };
  }
}
