// Reads the statements of zone text as records, keeping track of the origin, the owner and the TTL.
import { asciiName, checkNameText } from "../../api/names";
import { MijnHostError } from "../../shared/errors";
import { excerpt } from "../../shared/excerpt";
import { isWithin, parseRecordName } from "../records/names";
import { txtOfWords } from "../records/pasted-txt";
import { isHostsOwn, LONGEST_TTL, SetName } from "../records/record-set";
import { hostPositions, isKnownType, isSigningType } from "../records/record-types";
import { splitWords, unescape } from "../records/text-values";
import { endsInHost, parseValue } from "../records/values";
import { joinWords, Statement, Word } from "./lines";

const UNIT_SECONDS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
/** Punctuation in Route 53's octal, and a letter or digit in BIND's decimal. */
const AMBIGUOUS_ESCAPE = /\\(05[0-7]|07[2-7]|100)/;

/** One record of zone text, in its canonical spelling. */
export interface FileRow extends SetName {
  value: string;
  ttl?: number;
  line: number;
}

function readTtl(text: string): number {
  const valid = text.length < 40 && /^(\d+[smhdw])*\d+[smhdw]?$/i.test(text);
  const parts = valid ? [...text.toLowerCase().matchAll(/(\d+)([smhdw]?)/g)] : [];
  const ttl = parts.reduce((sum, [, count, unit]) => sum + Number(count) * (UNIT_SECONDS[unit ?? ""] ?? 1), 0);
  if (!valid || ttl > LONGEST_TTL)
    throw new MijnHostError(
      `${excerpt(text)} is not a TTL. Write seconds up to ${LONGEST_TTL}, or units such as 1h30m.`,
    );
  return ttl;
}

/** A host name with a dot in it but none at its end, which BIND reads as relative and many exports mean as full. */
export interface DottedTarget {
  line: number;
  written: string;
  /** With the origin after it. */
  relative: string;
}

export class RecordReader {
  readonly dottedTargets: DottedTarget[] = [];
  /** The name of the last record, also when its line had a fault. */
  owner?: string;
  /** The text holds the keys or signatures of a signed zone. */
  signed = false;
  /** Its SOA or apex NS is Cloudflare's. */
  servedByCloudflare = false;
  /** The rows whose TTL is written as a plain 1. */
  readonly ttlOne = new Set<FileRow>();
  private origin: string;
  private defaultTtl?: number;
  private lastTtl?: number;
  private readonly signingTypesSeen = new Set<string>();

  constructor(
    private readonly domain: string,
    private readonly notice: (line: number, message: string) => void,
  ) {
    this.origin = domain;
  }

  /** Undefined for a directive, and for a record that is left out. */
  read(statement: Statement): FileRow | undefined {
    const [first, argument, extra] = statement.words.slice(0, 3).map(({ text }) => text);
    if (!first?.startsWith("$")) return this.readRecord(statement);
    const directive = first.toUpperCase();
    if (directive !== "$ORIGIN" && directive !== "$TTL")
      throw new MijnHostError(`${excerpt(first)} is not supported. Write its records out.`);
    if (argument === undefined || extra !== undefined) throw new MijnHostError(`${directive} takes one value.`);
    if (directive === "$TTL") this.defaultTtl = readTtl(argument);
    else this.origin = checkNameText(this.absolute(argument));
    return undefined;
  }

  /** A name that already ends in the zone's is full, dot or no dot: nobody means the zone twice. */
  private absolute(word: string): string {
    if (word === "@") return this.origin;
    const escape = AMBIGUOUS_ESCAPE.exec(word)?.[0];
    if (escape)
      throw new MijnHostError(
        `${escape} in ${excerpt(word)} is one character to BIND and another to Route 53. Write the character itself.`,
      );
    const name = asciiName(unescape(checkNameText(word)));
    if (word.endsWith(".@")) return `${name.slice(0, -1)}${this.origin}`;
    return word.endsWith(".") || isWithin(name, this.domain) || !this.origin ? name : `${name}.${this.origin}`;
  }

  private readOwner(line: number, word: string): string {
    const plain = word.replace(/^\\052(?=\.|$)/, "*");
    if (plain !== word) this.notice(line, "\\052 is how Route 53 writes the wildcard, and is read as *");
    return this.absolute(plain);
  }

  private readRecord({ line, indented, words }: Statement): FileRow | undefined {
    let at = 0;
    if (!indented) this.owner = this.readOwner(line, words[at++]?.text ?? "");
    if (this.owner === undefined)
      throw new MijnHostError("the first record has no name. Start it with a name, or with @ for the apex.");
    let ttl: string | undefined;
    let text = words[at]?.text ?? "";
    for (; /^in$/i.test(text) || (ttl === undefined && /^\d/.test(text)); text = words[++at]?.text ?? "")
      if (/^\d/.test(text)) this.lastTtl = readTtl((ttl = text));
    const type = text.toUpperCase();
    if (!isKnownType(type)) {
      throw new MijnHostError(
        `${excerpt(type)} is not a record type. A line reads: name, TTL, IN, type, value${indented ? "; one that starts with a space has no name" : ""}.`,
      );
    }
    const rest = words.slice(at + 1);
    if (rest.length === 0) throw new MijnHostError(`this ${type} record has no value. Add it, or remove the line.`);
    if (isHostsOwn({ name: this.owner, type }, this.domain)) return void this.leaveOut(line, type, rest);
    const value = parseValue(type, this.readValue(line, type, rest), this.domain);
    const name = parseRecordName(`${this.owner}.`, this.domain);
    const row = { name, type, value, ttl: ttl === undefined ? (this.defaultTtl ?? this.lastTtl) : this.lastTtl, line };
    if (ttl === "1") this.ttlOne.add(row);
    return row;
  }

  private leaveOut(line: number, type: string, words: Word[]): void {
    if (!isSigningType(type)) {
      this.servedByCloudflare ||= /\.cloudflare\.com\.?$/i.test(words[0]?.text ?? "");
      return this.notice(line, `the ${type === "NS" ? "apex NS" : type} record is mijn.host's and is left out`);
    }
    if (!this.signingTypesSeen.has(type))
      this.notice(line, `${type} records are made by whoever signs the zone, and are all left out`);
    this.signingTypesSeen.add(type);
    this.signed = true;
  }

  private readValue(line: number, type: string, words: Word[]): string {
    if (type === "TXT") return txtOfWords(words);
    const last = words.at(-1);
    if (type === "CAA" && last?.touchesComment && !last.quoted)
      this.notice(line, 'the ";" starts a comment; if it is part of the CAA value, put the value in quotes');
    const texts = type === "CAA" ? words.map(({ text }) => text) : splitWords(joinWords(words));
    for (const at of endsInHost(type) ? [texts.length - 1] : hostPositions(type, texts))
      texts[at] = this.readTarget(line, texts[at] ?? "");
    return texts.join(" ");
  }

  private readTarget(line: number, target: string): string {
    // An escaped dot, as in the mailbox of an RP record, must stay escaped.
    if (target.includes("\\.")) return /[^\\]\.$/.test(target) ? target : `${target}.${this.origin}.`;
    if (/^[\d.]+$/.test(target)) return target;
    const full = this.absolute(target);
    if (target.includes(".") && !target.endsWith("@") && full !== asciiName(unescape(target)))
      this.dottedTargets.push({ line, written: target, relative: full });
    return `${full}.`;
  }
}
