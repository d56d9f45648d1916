// Reads as much of a zone from live DNS as can be found by trying names.
import { randomBytes } from "node:crypto";
import PQueue from "p-queue";
import { ZoneRow } from "../../api/types";
import { memoized } from "../../shared/memoized";
import { isDnsName, isWithin, nameAndParents, parentOf } from "../records/names";
import { setKey } from "../records/record-set";
import { txtText } from "../records/text-values";
import { isChallenge, rowKey } from "../records/validation-rows";
import { endsInHost, isSpf } from "../records/values";
import { Zone } from "../zone/zone";
import { rowsOf } from "./answers";
import { COMMON_NAMES } from "./common-names";
import { LiveDns } from "./index";
import { Reading, SCAN_LIMITS, ScanReader } from "./scan-reader";

const ROTATION_TRIES = 5;
const NAMES_AT_ONCE = 8;

export interface Scan {
  zone: Zone;
  /** False when only a resolver answered, which counts TTLs down. */
  hasTrueTtls: boolean;
  /** The wildcards whose addresses differ by query. A name below one that has only addresses cannot be told from it. */
  rotating: string[];
  /** The names that got no answer, or that the limits left untried. */
  unanswered: string[];
  reachedLimit: boolean;
  /** The types that the server does not answer for. */
  unsupported: string[];
  /** The keys of the sets that have a value which is not UTF-8. Such a value is left out. */
  binary: string[];
}

const isEmpty = ({ rows, binary = [] }: Reading) => rows.length + binary.length === 0;
const isAddress = ({ type }: ZoneRow) => type === "A" || type === "AAAA";
/** With `anyAddress`, all addresses of one type are alike. */
const contentOf = (rows: ZoneRow[] = [], anyAddress = false) =>
  JSON.stringify(
    [...new Set(rows.map((row) => `${row.type} ${anyAddress && isAddress(row) ? "" : row.value}`))].sort(),
  );

/** The names that a record leads to. */
function namesIn({ type, value }: ZoneRow): string[] {
  if (isSpf(type, value))
    return [...txtText(value).matchAll(/[:=]([\w.-]+)/g)].map(([, name = ""]) => name.toLowerCase());
  const host = endsInHost(type) ? value.slice(value.lastIndexOf(" ") + 1, -1) : undefined;
  return host ? [host, ...(type === "MX" ? [`_25._tcp.${host}`] : [])] : [];
}

class Scanner {
  /** By their text, as a name can be reached in several ways. */
  readonly rows = new Map<string, ZoneRow>();
  readonly unanswered = new Set<string>();
  readonly binary = new Set<string>();
  readonly rotating: string[] = [];
  readonly queue = new PQueue({ concurrency: NAMES_AT_ONCE });
  private readonly tried = new Set<string>();
  /** The names that have records below them. They exist, so what they answer is their own, however like a wildcard's. */
  private readonly parents = new Set<string>();
  private readonly unusedLabel = `scan-${randomBytes(6).toString("hex")}`;
  private readonly rotates = memoized((name) => this.findRotation(name));

  constructor(
    readonly reader: ScanReader,
    private readonly domain: string,
    private readonly progress: (message: string) => void,
  ) {}

  get isOver(): boolean {
    return this.reader.isOver || this.tried.size >= SCAN_LIMITS.names;
  }

  try(name: string): void {
    if (this.tried.has(name) || !isWithin(name, this.domain) || !isDnsName(name.replace(/^\*\./, ""))) return;
    if (this.isOver) return void this.unanswered.add(name);
    this.tried.add(name);
    void this.queue.add(() => (name.startsWith("*.") ? this.visitWildcard(parentOf(name)) : this.visit(name)));
  }

  /** What a wildcard answers for any name below this one. */
  private below(name: string): Promise<Reading | undefined> {
    return this.reader.at(`${this.unusedLabel}.${name}`);
  }

  /** Whether the wildcard below a name gives other addresses each time, as one at a CDN does. */
  private async findRotation(name: string): Promise<boolean> {
    const [first] = (await this.below(name))?.rows.filter(isAddress) ?? [];
    const answers = new Set<string>();
    for (let n = 0; first && n < ROTATION_TRIES; n++)
      answers.add(contentOf((await this.reader.ask(`${this.unusedLabel}-${n}.${name}`, first.type))?.rows));
    if (answers.size > 1) this.rotating.push(`*.${name}`);
    return answers.size > 1;
  }

  /** Whether this is what the wildcard below a name gives. Undefined when that is not known. */
  private async isWildcards({ rows, binary = [] }: Reading, name: string): Promise<boolean | undefined> {
    const [wild, rotates] = [await this.below(name), await this.rotates(name)];
    return (
      wild && contentOf(wild.rows, rotates) === contentOf(rows, rotates) && String(wild.binary ?? []) === String(binary)
    );
  }

  /** What a name has, unless that is only what a wildcard answers for it. */
  private async own(name: string): Promise<Reading | undefined> {
    const found = await this.reader.at(name);
    if (!found || isEmpty(found) || found.isDelegated || name === this.domain || this.parents.has(name)) return found;
    const isWild = await this.isWildcards(found, parentOf(name));
    return isWild === undefined ? undefined : isWild ? { rows: [], isPartial: found.isPartial } : found;
  }

  private async visit(name: string): Promise<void> {
    this.progress(`Trying ${name} (${this.reader.queries} queries so far)`);
    const found = await this.own(name);
    this.keep(name, found && { ...found, rows: found.rows.filter((row) => !isChallenge(row)) });
    if (name !== this.domain) this.try(`*.${parentOf(name)}`);
    // A name without records exists only if there are some below it.
    if (found && !found.isDelegated && (found.exists || found.rows.length > 0)) this.try(`*.${name}`);
  }

  /** A wildcard higher up answers below a name too, unless that name exists. */
  private async visitWildcard(parent: string): Promise<void> {
    const found = await this.below(parent);
    if (found?.isDelegated) return this.keep(parent, found);
    const mayInherit = found && !isEmpty(found) && parent !== this.domain && !this.parents.has(parent);
    const isInherited =
      mayInherit && !(await this.own(parent))?.rows.length && (await this.isWildcards(found, parentOf(parent)));
    const name = `*.${parent}`;
    if (isInherited) this.try(`*.${parentOf(parent)}`);
    else this.keep(name, found && { ...found, rows: found.rows.map((row) => ({ ...row, name })) });
  }

  private keep(name: string, found: Reading | undefined): void {
    if (!found || found.isPartial) this.unanswered.add(name);
    for (const type of found?.binary ?? []) this.binary.add(setKey({ name, type }));
    for (const row of found?.rows ?? []) {
      this.rows.set(rowKey(row, row.value), row);
      this.noteParentsOf(row.name);
      for (const next of namesIn(row)) this.try(next);
    }
  }

  /** Each is visited again, as it may have been taken for the wildcard's. */
  private noteParentsOf(name: string): void {
    for (const parent of nameAndParents(name).slice(1)) {
      if (parent === this.domain || !isWithin(parent, this.domain) || this.parents.has(parent)) continue;
      this.parents.add(parent);
      for (const each of [parent, `*.${parent}`]) {
        this.tried.delete(each);
        this.try(each);
      }
    }
  }
}

/** A nameserver of the zone itself or, where those cannot be reached, the resolver. */
async function serverFor(dns: LiveDns, domain: string) {
  const question = { name: domain, type: "NS" };
  for (const server of [...(await dns.nameserversOf(domain, () => Promise.resolve([]))), dns.resolver]) {
    const reply = await server.read(question);
    if (reply && (reply.authoritative || server === dns.resolver) && rowsOf(reply, question).length > 0)
      return { server, hasTrueTtls: reply.authoritative };
  }
  return undefined;
}

/** `names` are full, and are tried besides the common ones. Undefined when DNS shows no such zone. */
export async function scanZone(
  dns: LiveDns,
  domain: string,
  names: readonly string[],
  progress: (message: string) => void = () => {},
): Promise<Scan | undefined> {
  const found = await serverFor(dns, domain);
  if (!found) return undefined;
  const scanner = new Scanner(new ScanReader(found.server, domain), domain, progress);
  for (const name of [domain, ...COMMON_NAMES.map((each) => `${each}.${domain}`), ...names]) scanner.try(name);
  await scanner.queue.onIdle();
  const rows = [...scanner.rows.values()].map((row) => ({ ...row, name: `${row.name}.` }));
  return {
    zone: new Zone(domain, rows),
    hasTrueTtls: found.hasTrueTtls,
    rotating: scanner.rotating.sort(),
    unanswered: [...scanner.unanswered].sort(),
    reachedLimit: scanner.isOver,
    unsupported: [...scanner.reader.unsupported].sort(),
    binary: [...scanner.binary].sort(),
  };
}
