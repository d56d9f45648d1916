import { messageOf, MijnHostError } from "../api/errors";
import { asciiName } from "../api/names";
import { excerpt, isWithin } from "./names";
import { isHostsOwn, LONGEST_TTL, mergeSets, parseSet, RecordSet, setKey } from "./record-set";
import { unescape } from "./text-values";
import { endsInHost } from "./values";
import { Entry, lineError, readEntries, Word } from "./zonefile-lines";

export const LONGEST_ZONEFILE = 8_000_000;

const TYPES =
  /^(A|AAAA|AFSDB|ALIAS|APL|CAA|CDNSKEY|CDS|CERT|CNAME|CSYNC|DHCID|DNAME|DNSKEY|DS|EUI48|EUI64|HINFO|HIP|HTTPS|IPSECKEY|KEY|KX|LOC|MX|NAPTR|NS|NSEC|NSEC3|NSEC3PARAM|OPENPGPKEY|PTR|RP|RRSIG|SMIMEA|SOA|SPF|SRV|SSHFP|SVCB|TLSA|TXT|URI|ZONEMD|TYPE\d+)$/;
const UNIT_SECONDS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export interface ParsedZone {
  sets: RecordSet[];
  /** What was left out or adjusted. */
  notices: string[];
}

function readTtl(text: string): number {
  const valid = text.length < 40 && /^(\d+[smhdw])*\d+[smhdw]?$/i.test(text);
  const ttl = [...text.toLowerCase().matchAll(/(\d+)([smhdw]?)/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * (UNIT_SECONDS[unit ?? ""] ?? 1),
    0,
  );
  if (!valid || ttl > LONGEST_TTL)
    throw new MijnHostError(
      `${excerpt(text)} is not a TTL. Write seconds up to ${LONGEST_TTL}, or units such as 1h30m.`,
    );
  return ttl;
}

/** Unquoted words keep the spaces between them, as their writer means; quoted strings are joined. */
function readTxt(words: Word[]): string {
  if (words.some(({ quoted, touchesComment }) => !quoted && touchesComment))
    throw new MijnHostError('the ";" would cut this TXT value short. Put the value in quotes.');
  if (/^[“”„‘’]/.test(words[0]?.text ?? ""))
    throw new MijnHostError('this TXT value is in curly quotes. Use straight ones (").');
  if (words.some(({ quoted }) => quoted !== words[0]?.quoted))
    throw new MijnHostError('this TXT value is only partly quoted. Quote all of it, or start a comment with ";".');
  const joined = words.map(({ text }) => text).join(" ");
  return words[0]?.quoted ? joined : `"${joined}"`;
}

class ZoneText {
  readonly notices: string[] = [];
  readonly sets = new Map<string, RecordSet>();
  private origin: string;
  private owner?: string;
  private defaultTtl?: number;
  private lastTtl?: number;

  constructor(private readonly domain: string) {
    this.origin = domain;
  }

  read(entry: Entry): void {
    const [first, argument, ...extra] = entry.words.map(({ text }) => text);
    if (!first?.startsWith("$")) return this.readRecord(entry);
    const directive = first.toUpperCase();
    if (directive !== "$ORIGIN" && directive !== "$TTL")
      throw new MijnHostError(`${excerpt(first)} is not supported. Write its records out.`);
    if (argument === undefined || extra.length > 0) throw new MijnHostError(`${directive} takes one value.`);
    if (directive === "$TTL") this.defaultTtl = readTtl(argument);
    else this.origin = this.absolute(argument);
  }

  /** A name that already ends in the zone's is full, dot or no dot: nobody means the zone twice. */
  private absolute(word: string): string {
    const name = asciiName(unescape(word));
    if (word === "@") return this.origin;
    return word.endsWith(".") || isWithin(name, this.domain) || !this.origin ? name : `${name}.${this.origin}`;
  }

  private readRecord({ line, indented, words: all }: Entry): void {
    const words = [...all];
    if (!indented) this.owner = this.absolute(words.shift()?.text ?? "");
    if (this.owner === undefined)
      throw new MijnHostError("the first record has no name. Start it with a name, or with @ for the apex.");
    let ttl: number | undefined;
    while (words[0] && (/^in$/i.test(words[0].text) || (ttl === undefined && /^\d/.test(words[0].text)))) {
      const { text } = words.shift() as Word;
      if (/^\d/.test(text)) this.lastTtl = ttl = readTtl(text);
    }
    const type = words.shift()?.text.toUpperCase() ?? "";
    if (!TYPES.test(type)) {
      throw new MijnHostError(
        `${excerpt(type)} is not a record type. A line reads: name, TTL, IN, type, value${indented ? "; one that starts with a space has no name" : ""}.`,
      );
    }
    if (words.length === 0) throw new MijnHostError(`this ${type} record has no value. Add it, or remove the line.`);
    if (isHostsOwn({ name: this.owner, type }, this.domain)) {
      this.notices.push(`line ${line}: the ${type === "NS" ? "apex NS" : type} record is mijn.host's and is left out`);
      return;
    }
    const declared = {
      name: `${this.owner}.`,
      type,
      values: [this.readValue(line, type, words)],
      ttl: ttl ?? this.defaultTtl ?? this.lastTtl,
    };
    this.add(line, parseSet(declared, this.domain));
  }

  private readValue(line: number, type: string, words: Word[]): string {
    if (type === "TXT") return readTxt(words);
    const texts = words.map(({ text }) => text);
    const target = endsInHost(type) ? texts.pop() : undefined;
    if (target === undefined) return texts.join(" ");
    if (/^[\d.]+$/.test(target)) return [...texts, target].join(" ");
    const full = this.absolute(target);
    if (target.includes(".") && full !== asciiName(target))
      this.notices.push(`line ${line}: ${target} has no final dot, so it means ${full}`);
    return [...texts, `${full}.`].join(" ");
  }

  private add(line: number, set: RecordSet): void {
    const known = this.sets.get(setKey(set));
    if (!known) return void this.sets.set(setKey(set), set);
    known.values.push(...set.values);
    if (set.ttl === undefined || set.ttl === known.ttl) return;
    if (known.ttl !== undefined)
      this.notices.push(`line ${line}: ${setKey(set)} has several TTLs, and the lowest is used`);
    known.ttl = Math.min(known.ttl ?? Infinity, set.ttl);
  }
}

/** Reads BIND zone text. Every line is either read or named in an error. */
export function parseZonefile(text: string, domain: string): ParsedZone {
  if (text.length > LONGEST_ZONEFILE)
    throw new MijnHostError(
      `zonefile is longer than the limit of ${LONGEST_ZONEFILE} characters. Delegate a part of the zone.`,
    );
  const zone = new ZoneText(domain);
  for (const entry of readEntries(text)) {
    try {
      zone.read(entry);
    } catch (error) {
      throw lineError(entry.line, messageOf(error));
    }
  }
  return { sets: mergeSets([...zone.sets.values()], domain), notices: zone.notices };
}
