// The marks that word processors, mail programs and web pages put in place of plain characters.
import { MijnHostError } from "./errors";

export const CURLY_QUOTES = "“”„‟";
export const DASHES = "‒–—―";
/** Each can only have been one hyphen. A dash may have been one or two. */
const HYPHENS = "\u2010\u2011\u2212";
const UNCERTAIN = `${CURLY_QUOTES}‘’‚‛′″«»‹›…${DASHES}`;
/** All of them, as the inside of a character class for the `u` flag. */
export const MARKS = `${UNCERTAIN}${HYPHENS}\\p{Cf}\\p{Zs}`;

const OTHER_SCRIPT = new RegExp(`[^\\p{ASCII}${MARKS}]`, "u");
const UNCERTAIN_MARK = new RegExp(`[${UNCERTAIN}]`);
const HYPHEN = new RegExp(`[${HYPHENS}]`, "g");

export const isPlainAscii = (text: string): boolean => !/[^ -~]/.test(text);

/** Other scripts and emoji have a use for invisible characters, so text that holds those keeps them. */
export const dropInvisible = (text: string): string =>
  isPlainAscii(text) || OTHER_SCRIPT.test(text) ? text : text.replace(/\p{Cf}/gu, "");

/** For text in which no such mark has a place: mends those whose meaning is certain, and refuses the others. */
export function mendMarks(text: string): string {
  if (isPlainAscii(text)) return text;
  const mark = UNCERTAIN_MARK.exec(text)?.[0];
  if (mark) {
    const code = mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new MijnHostError(
      `it holds the mark ${mark} (U+${code}), which word processors put in; type the plain characters that it replaced`,
    );
  }
  return dropInvisible(text)
    .replace(/\p{Zs}/gu, " ")
    .replace(HYPHEN, "-");
}
