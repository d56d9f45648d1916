// Reads as much of a zone from live DNS as can be found by trying names.
import { randomBytes } from "node:crypto";
import PQueue from "p-queue";
import { ZoneRow } from "../../api/types";
import { memoized } from "../../shared/memoized";
import { isDnsName, isWithin, parentOf } from "../records/names";
import { txtText } from "../records/text-values";
import { endsInHost, isSpf } from "../records/values";
import { Zone } from "../zone/zone";
import { Reply, rowsOf } from "./answers";
import { COMMON_NAMES } from "./common-names";
import { LiveDns, Nameserver } from "./index";

export const MOST_QUERIES = 4000;
export const MOST_SECONDS = 60;
const ROTATION_TRIES = 5;
const NAMES_AT_ONCE = 8;
const OTHER_TYPES = ["AAAA", "MX", "TXT", "CAA", "SRV", "TLSA", "SSHFP"];

export interface Scan {
  zone: Zone;
  /** False when only a resolver answered, which counts TTLs down. */
  hasTrueTtls: boolean;
  /** The wildcards whose addresses differ by query. A name below one that has only addresses cannot be told from it. */
  rotating: string[];
  /** The names that got no answer, or that the limits left untried. */
  unanswered: string[];
}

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
  readonly rows = new Map<string, ZoneRow[]>();
  readonly unanswered = new Set<string>();
  readonly queue = new PQueue({ concurrency: NAMES_AT_ONCE });
  private readonly tried = new Set<string>();
  private readonly existing = new Set<string>();
  private readonly deadline = Date.now() + MOST_SECONDS * 1000;
  private readonly unusedLabel = `scan-${randomBytes(6).toString("hex")}`;
  private readonly rowsAt = memoized((name) => this.read(name));
  private readonly rotates = memoized((name) => this.findRotation(name));
  readonly rotating: string[] = [];
  private queries = 0;

  constructor(
    private readonly server: Nameserver,
    private readonly domain: string,
    private readonly progress: (message: string) => void,
  ) {}

  try(name: string): void {
    if (this.tried.has(name) || !isWithin(name, this.domain) || !isDnsName(name.replace(/^\*\./, ""))) return;
    this.tried.add(name);
    void this.queue.add(() => (name.startsWith("*.") ? this.visitWildcard(parentOf(name)) : this.visit(name)));
  }

  private ask(name: string, type: string): Promise<Reply | undefined> {
    const isOver = ++this.queries > MOST_QUERIES || Date.now() > this.deadline;
    return isOver ? Promise.resolve(undefined) : this.server.read({ name, type });
  }

  /** All that DNS answers for a name. Undefined when some of that is not known. */
  private async read(name: string): Promise<ZoneRow[] | undefined> {
    const first = await this.ask(name, "A");
    if (!first) return undefined;
    const cut = first.referral[0]?.name;
    if (cut !== undefined)
      return cut === this.domain || !isWithin(cut, this.domain) ? undefined : this.delegation(cut, first);
    const alias = rowsOf(first, { name, type: "CNAME" });
    if (alias.length > 0 || !first.exists) return alias;
    this.existing.add(name);
    const rows = rowsOf(first, { name, type: "A" });
    for (const type of OTHER_TYPES) {
      const reply = await this.ask(name, type);
      if (!reply) return undefined;
      rows.push(...rowsOf(reply, { name, type }));
    }
    return rows;
  }

  private async delegation(name: string, { referral }: Reply): Promise<ZoneRow[] | undefined> {
    const signed = await this.ask(name, "DS");
    return signed && [...referral, ...rowsOf(signed, { name, type: "DS" })];
  }

  /** What a wildcard answers for any name below this one. */
  private rowsBelow(name: string): Promise<ZoneRow[] | undefined> {
    return this.rowsAt(`${this.unusedLabel}.${name}`);
  }

  /** Whether the wildcard below a name gives other addresses each time, as one at a CDN does. */
  private async findRotation(name: string): Promise<boolean> {
    const [first] = (await this.rowsBelow(name))?.filter(isAddress) ?? [];
    const answers = new Set<string>();
    for (let n = 0; first && n < ROTATION_TRIES; n++)
      answers.add(contentOf((await this.ask(`${this.unusedLabel}-${n}.${name}`, first.type))?.rows));
    if (answers.size > 1) this.rotating.push(`*.${name}`);
    return answers.size > 1;
  }

  /** Whether these rows are what the wildcard below a name gives. Undefined when that is not known. */
  private async isWildcards(rows: ZoneRow[], name: string): Promise<boolean | undefined> {
    const [wild, rotates] = [await this.rowsBelow(name), await this.rotates(name)];
    return wild && contentOf(wild, rotates) === contentOf(rows, rotates);
  }

  /** The rows of a name, unless they are only what a wildcard answers for it. */
  private async ownRows(name: string): Promise<ZoneRow[] | undefined> {
    const rows = await this.rowsAt(name);
    if (!rows?.length || name === this.domain || rows[0]?.type === "NS") return rows;
    const isWild = await this.isWildcards(rows, parentOf(name));
    return isWild === undefined ? undefined : isWild ? [] : rows;
  }

  private async visit(name: string): Promise<void> {
    this.progress(`Trying ${name} (${this.queries} queries so far)`);
    const rows = await this.ownRows(name);
    const lasting = rows?.filter(({ type }) => type !== "TXT" || !name.startsWith("_acme-challenge."));
    this.keep(rows?.[0]?.name ?? name, lasting);
    if (name !== this.domain) this.try(`*.${parentOf(name)}`);
    // A name without records exists only if there are some below it.
    const isEmpty = this.existing.has(name) && (await this.rowsAt(name))?.length === 0;
    if (isEmpty || (rows?.length && rows[0]?.type !== "NS")) this.try(`*.${name}`);
  }

  /** A wildcard higher up answers below a name too, unless that name exists. */
  private async visitWildcard(parent: string): Promise<void> {
    const rows = await this.rowsBelow(parent);
    if (rows?.[0]?.type === "NS") return;
    const isInherited =
      rows?.length &&
      parent !== this.domain &&
      !(await this.ownRows(parent))?.length &&
      (await this.isWildcards(rows, parentOf(parent)));
    const name = `*.${parent}`;
    if (isInherited) this.try(`*.${parentOf(parent)}`);
    else
      this.keep(
        name,
        rows?.map((row) => ({ ...row, name })),
      );
  }

  private keep(name: string, rows: ZoneRow[] | undefined): void {
    if (rows) this.rows.set(name, rows);
    else this.unanswered.add(name);
    for (const next of rows?.flatMap(namesIn) ?? []) this.try(next);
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
  const scanner = new Scanner(found.server, domain, progress);
  for (const name of [domain, ...COMMON_NAMES.map((each) => `${each}.${domain}`), ...names]) scanner.try(name);
  await scanner.queue.onIdle();
  const rows = [...scanner.rows.values()].flat().map((row) => ({ ...row, name: `${row.name}.` }));
  return {
    zone: new Zone(domain, rows),
    hasTrueTtls: found.hasTrueTtls,
    rotating: scanner.rotating.sort(),
    unanswered: [...scanner.unanswered].sort(),
  };
}
