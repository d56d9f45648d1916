// Writes rows as BIND zone text.
import { ZoneRow } from "../api/types";
import { keptComment } from "./kept-rows";
import { fullName } from "./names";
import { setKey } from "./record-set";
import { escapeBytes, quote, splitWords, txtText } from "./text-values";
import { valueMeaning } from "./values";
import { LONGEST_ZONEFILE, scanZonefile } from "./zonefile";
import { joinWords, wordsOf } from "./zonefile-lines";

const LONGEST_STRING_BYTES = 255;

const escapeName = (name: string): string => name.replace(/[^\w.*+/-]/gu, escapeBytes);

/** DNS carries a TXT value as strings of limited length. No character is cut in two. */
function inStrings(text: string): string {
  const strings = [""];
  let bytes = 0;
  for (const char of text) {
    bytes += Buffer.byteLength(char);
    if (bytes > LONGEST_STRING_BYTES) {
      strings.push("");
      bytes = Buffer.byteLength(char);
    }
    strings[strings.length - 1] += char;
  }
  return strings.map(quote).join(" ");
}

function valueText(type: string, value: string): string {
  const meaning = valueMeaning(type, value, "");
  if (type === "TXT") return inStrings(txtText(meaning));
  // A value that would start a comment, leave a quote open or break the line is quoted as a whole.
  const words = /[\p{C}\p{Zl}\p{Zp}]/u.test(meaning) ? undefined : wordsOf(meaning);
  return words?.length && joinWords(words) === splitWords(meaning).join(" ") ? meaning : quote(meaning);
}

/** One line, whatever the row holds. The name is full, with or without its dot; the value is the API's or canonical. */
export function rowText({ name, ttl, type, value }: ZoneRow): string {
  const upper = type.toUpperCase();
  // A plain 1 means "automatic" in a Cloudflare export, into which this line may be pasted.
  const seconds = ttl === 1 ? "1s" : ttl;
  return `${escapeName(name.replace(/\.$/, ""))}. ${seconds} IN ${escapeName(upper)} ${valueText(upper, value)}`;
}

interface Line {
  row: ZoneRow;
  name: string;
  type: string;
  meaning: string;
  text: string;
}

function readsBack(lines: Line[], domain: string): boolean {
  const text = lines.map((line) => line.text).join("\n");
  const rows = text.length > LONGEST_ZONEFILE ? [] : scanZonefile(text, domain, 1).rows;
  return lines.every(({ name, type, meaning, row }, index) => {
    const read = rows[index];
    return read?.name === name && read.type === type && read.value === meaning && read.ttl === row.ttl;
  });
}

/**
 * A whole zone, in a fixed order. `parseZonefile` gives each row back: in `rows` if its set can be declared, and otherwise in
 * `kept`, from a comment.
 */
export function zoneText(domain: string, rows: ZoneRow[]): string {
  const sets = new Map<string, Line[]>();
  const typesAt = new Map<string, Set<string>>();
  for (const row of rows) {
    const [name, type] = [fullName(row.name, domain), row.type.toUpperCase()];
    const meaning = valueMeaning(type, row.value, domain);
    const key = name === domain ? ` ${type}` : setKey({ name, type });
    const lines = sets.get(key) ?? [];
    lines.push({ row, name, type, meaning, text: rowText({ name, ttl: row.ttl, type, value: meaning }) });
    sets.set(key, lines);
    typesAt.set(name, (typesAt.get(name) ?? new Set<string>()).add(type));
  }
  const clashes = ({ name }: Line) => typesAt.get(name)?.has("CNAME") && typesAt.get(name)?.size !== 1;
  const body = [...sets.keys()].sort().flatMap((key) => {
    const lines = (sets.get(key) ?? []).sort((a, b) => (a.text < b.text ? -1 : 1));
    const declarable = !lines.some(clashes) && readsBack(lines, domain);
    return lines.map(({ text, row }) => (declarable ? text : keptComment(row)));
  });
  return `${[`$ORIGIN ${escapeName(domain)}.`, ...body].join("\n")}\n`;
}
