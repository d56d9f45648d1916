// TXT values as people paste them. Any text is a valid TXT value, so free text is changed as little as can be.
import { MijnHostError } from "../../shared/errors";
import { CURLY_QUOTES, DASHES, dropInvisible, mendMarks } from "../../shared/marks";
import { joinWords, Word, wordsOf } from "../zonefile/lines";
import { betweenQuotes, CONTROL, unescape } from "./text-values";

/** Text that programs read, in which stray quotes, escapes and typographic marks are slips. */
const FOR_PROGRAMS =
  /^(v=(spf1|DKIM1|DMARC1|STSv1|TLSRPTv1|BIMI1)|k=(rsa|ed25519)|p=MI|MS=ms|[\w.-]{0,60}verif[\w.-]{0,60}[=:]\S)/i;
const CURLY = `${CURLY_QUOTES}‘’‚‛«»‹›″`;
const OPENING = new RegExp(String.raw`^[\s("'\x60\\${CURLY}]+`);
const STARTS_AS_ZONE_TEXT = new RegExp(`^[("${CURLY_QUOTES}]`);
const IN_CURLY = new RegExp(`^[${CURLY}]([^${CURLY}]*)[${CURLY}]$`);
const IN_OTHER_QUOTES = /^(?:'([^']*)'|`([^`]*)`|\\"(.*)\\"|\(([^()]*)\))$/;
const DASH_AS_QUALIFIER = new RegExp(String.raw`(?<=\s)[${DASHES}](?=[a-z])`, "gi");
const WHOLE_RECORD = /^\S+\s+(\d+\s+)?IN\s+TXT\s+["(]/;
/** A shorter unquoted word can only be the end of a key. */
const KEY_PIECE = 64;

/** Takes off quotes of a kind that DNS does not know. */
function unwrap(text: string, quotes: RegExp): string {
  const inner = quotes.exec(text)?.slice(1).join("").trim();
  return inner !== undefined && FOR_PROGRAMS.test(inner) ? inner : text;
}

/** It runs before escapes are read, so an escaped mark stays. */
function mendText(escaped: string): string {
  const text = unwrap(escaped, IN_CURLY);
  if (!FOR_PROGRAMS.test(text)) return text;
  return mendMarks(/^v=spf1/i.test(text) ? text.replace(DASH_AS_QUALIFIER, "-") : text);
}

/** Quoted strings are joined. So are the unquoted ends of a DKIM key, as cPanel writes them. */
function joinStrings(words: Word[]): string | undefined {
  if (!words[0]?.quoted) return undefined;
  const joined = words.map(({ text, quoted }) => (quoted ? text.slice(1, -1) : text)).join("");
  const bare = words.filter(({ quoted }) => !quoted);
  if (bare.length === 0) return joined;
  const endsKey =
    FOR_PROGRAMS.test(joined) &&
    /\bp=[a-z0-9+/]*"$/i.test(words[0].text) &&
    bare.every(({ text }) => /^[a-z0-9+/=]*(\\;)?$/i.test(text)) &&
    bare.slice(0, -1).every(({ text }) => text.length >= KEY_PIECE);
  return endsKey ? joined : undefined;
}

/** The value that the words of a TXT line stand for. Unquoted words keep the spaces between them, as their writer means. */
export function txtOfWords(words: Word[]): string {
  const strings = joinStrings(words);
  if (strings !== undefined) return `"${strings}"`;
  if (words.some(({ quoted, touchesComment }) => !quoted && touchesComment))
    throw new MijnHostError('the ";" would cut this TXT value short. Put the value in straight quotes (").');
  if (words.some(({ written }) => written.includes('"') && betweenQuotes(written) !== undefined))
    throw new MijnHostError('this TXT value is only partly quoted. Quote all of it, or start a comment with ";".');
  const written = joinWords(words, (word) => word.written);
  const text = unwrap(unwrap(written, IN_CURLY), IN_OTHER_QUOTES);
  if (/^[“”„‘’]/.test(text) || betweenQuotes(`"${text}"`) === undefined)
    throw new MijnHostError('this TXT value has curly quotes. Use straight ones (") around all of it.');
  return `"${text}"`;
}

/** The contents of a value in the syntax of zone text, with their escapes. */
function asZoneText(value: string): string | undefined {
  if (!STARTS_AS_ZONE_TEXT.test(value)) return undefined;
  const strings = betweenQuotes(value);
  if (strings !== undefined) return strings;
  const words = wordsOf(value) ?? [];
  const joined = joinStrings(words);
  // In `"Yes"; no`, nothing is a comment.
  return words.at(-1)?.touchesComment && !FOR_PROGRAMS.test(joined ?? "") ? undefined : joined;
}

function bareForPrograms(value: string): string {
  // The outer quotes of a value in pieces are often left behind.
  const joined = value.replace(/"\s*"/g, "");
  if (joined.split('"').length % 2 === 0) throw new MijnHostError("it has a quote without a partner; remove it");
  // Only the escapes of zone text are read. Any other backslash may be meant, as in a DKIM note.
  return mendText(joined).replace(/\\+(;| |0(?:3[2-9]|[4-9]\d)|1[01]\d|12[0-6])?/g, (all, escaped?: string) =>
    escaped ? unescape(`\\${escaped}`) : all,
  );
}

/** The text that a declared TXT value means. */
export function pastedTxt(given: string): string {
  const value = dropInvisible(given).trim();
  const strings = asZoneText(value);
  if (strings !== undefined) return unescape(mendText(strings));
  if (CONTROL.test(value)) throw new MijnHostError("it holds a line break or control character; join it into one line");
  if (WHOLE_RECORD.test(value))
    throw new MijnHostError("it is a whole line of a zone file; give only what follows TXT");
  const bare = unwrap(unwrap(value, IN_CURLY), IN_OTHER_QUOTES);
  if (FOR_PROGRAMS.test(bare)) return bareForPrograms(bare);
  if (FOR_PROGRAMS.test(bare.replace(OPENING, "")))
    throw new MijnHostError('it is only partly quoted; put all of it in straight quotes ("), or none of it');
  return /\\(?!;)/.test(bare) ? bare : bare.replaceAll("\\;", ";");
}
