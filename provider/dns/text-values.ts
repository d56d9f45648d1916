// Quoting as zone files do it, and TXT values.
import { MijnHostError } from "../api/errors";

const LONGEST_TXT_BYTES = 65_000;
// eslint-disable-next-line no-control-regex -- finding them is the point
const CONTROL = /[\x00-\x1f\x7f]/g;
const QUOTED_STRING = /"((?:[^"\\]|\\.)*)"\s*/sy;

export function unescape(text: string): string {
  return text.replace(/((?:\\(?:[01]\d\d|2[0-4]\d|25[0-5]))+)|\\(.)/gs, (_, bytes?: string, char?: string) =>
    bytes ? Buffer.from(bytes.split("\\").slice(1).map(Number)).toString("utf8") : (char ?? ""),
  );
}

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(CONTROL, (char) => `\\${String(char.charCodeAt(0)).padStart(3, "0")}`)}"`;
}

/** The joined contents, if the text is nothing but quoted strings. */
export function unquote(text: string): string | undefined {
  const strings = text.startsWith("(") && text.endsWith(")") ? text.slice(1, -1).trim() : text;
  let joined = "";
  QUOTED_STRING.lastIndex = 0;
  do {
    const match = QUOTED_STRING.exec(strings);
    if (!match) return undefined;
    joined += match[1];
  } while (QUOTED_STRING.lastIndex < strings.length);
  return unescape(joined);
}

/** Bare text, as the API takes it. Text that would be misread bare stays quoted. */
export function canonicalTxt(value: string): string {
  const unquoted = unquote(value);
  if (unquoted === undefined && value.search(CONTROL) >= 0)
    throw new MijnHostError("it holds a line break or control character; join it into one line");
  const text = unquoted ?? value;
  if (Buffer.byteLength(text) > LONGEST_TXT_BYTES)
    throw new MijnHostError(`it is longer than the ${LONGEST_TXT_BYTES} bytes that DNS can carry`);
  const misreadBare = text === "" || text !== text.trim() || text.search(CONTROL) >= 0 || unquote(text) !== undefined;
  return misreadBare ? quote(text) : text;
}
