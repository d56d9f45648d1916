// Values of other types than TXT as people paste them: with the comments and parentheses of zone text, or from a document.
import { dropInvisible, mendMarks } from "../../shared/marks";
import { joinWords, wordsOf } from "../zonefile/lines";
import { isKnownType } from "./record-types";

/** A digest as OpenSSL prints it. It has more pairs than an IPv6 address. */
const PAIRS_WITH_COLONS = /(?:[0-9a-f]{2}:){9}/i;

/** False for nearly all values, which then need no closer look. */
export const looksPasted = (value: string): boolean => /[^ -~]|["'`\\(;]/.test(value) || PAIRS_WITH_COLONS.test(value);

/** In these, a semicolon that touches a word can only start a comment. */
const WITHOUT_TEXT = /^(A|AAAA|ALIAS|CNAME|DS|MX|NS|PTR|SRV|SSHFP|TLSA)$/;
/** An unquoted CAA value runs to the end, semicolons included. */
const BARE_CAA = /^\d+\s+\w+\s+[^\s"“”„‟(]/;

/** The value without what pasting added. */
export function pastedValue(type: string, given: string): string {
  if (!looksPasted(given) || !isKnownType(type)) return given;
  const visible = dropInvisible(given).trim();
  const value = /^(DS|SSHFP|TLSA)$/.test(type)
    ? visible.replace(/(?<=\b[0-9a-f]{2}):(?=[0-9a-f]{2}\b)/gi, "")
    : visible;
  if (type === "CAA" && BARE_CAA.test(value)) return mendMarks(value).replaceAll("\\;", ";");
  const words = wordsOf(value);
  const strict = WITHOUT_TEXT.test(type);
  if (!words || (!strict && words.some(({ quoted, touchesComment }) => touchesComment && !quoted))) return value;
  return joinWords(words, ({ text, quoted }) => (quoted && !strict && type !== "CAA" ? text : mendMarks(text)));
}
