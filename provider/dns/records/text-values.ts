// Quoting as zone files do it.
import { MARKS } from "../../shared/marks";

// eslint-disable-next-line no-control-regex -- finding them is the point
export const CONTROL = /[\x00-\x1f\x7f]/;
/** What cannot be seen, would break a line, or would be taken for a slip in pasting. */
const UNSAFE = new RegExp(`(?! )[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\uFFFD${MARKS}]`, "gu");
const QUOTED_STRING = /"((?:[^"\\]|\\.)*)"\s*/sy;

export function unescape(text: string): string {
  return text.replace(/((?:\\(?:[01]\d\d|2[0-4]\d|25[0-5]))+)|\\(.)/gs, (_, bytes?: string, char?: string) =>
    bytes ? Buffer.from(bytes.split("\\").slice(1).map(Number)).toString("utf8") : (char ?? ""),
  );
}

export const escapeBytes = (text: string): string =>
  [...Buffer.from(text)].map((byte) => `\\${String(byte).padStart(3, "0")}`).join("");

/** Reads back as exactly this text, also where pasted input is cleaned. */
export const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replace(UNSAFE, escapeBytes)}"`;

/** The joined contents with their escapes, if the text is nothing but quoted strings. */
export function betweenQuotes(text: string): string | undefined {
  const strings = text.startsWith("(") && text.endsWith(")") ? text.slice(1, -1).trim() : text;
  let joined = "";
  QUOTED_STRING.lastIndex = 0;
  do {
    const match = QUOTED_STRING.exec(strings);
    if (!match) return undefined;
    joined += match[1];
  } while (QUOTED_STRING.lastIndex < strings.length);
  return joined;
}

/** The joined contents, if the text is nothing but quoted strings. */
export function unquote(text: string): string | undefined {
  const contents = betweenQuotes(text);
  return contents === undefined ? undefined : unescape(contents);
}

/** The text that a TXT value stands for. */
export const txtText = (value: string): string => unquote(value) ?? value;

/** Whether the API, which takes TXT values bare, could not carry this text so. */
export const needsQuotes = (text: string): boolean =>
  text === "" || text !== text.trim() || CONTROL.test(text) || betweenQuotes(text) !== undefined;

/** Splits at white space outside quotes. A quote that is left open runs to the end. */
export const splitWords = (value: string): string[] => value.match(/(?:"(?:[^"\\]|\\.?)*"?|\\.?|[^\s"\\])+/gs) ?? [];
