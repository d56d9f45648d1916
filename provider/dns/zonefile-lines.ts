// Splits BIND text into entries of words, dealing with comments, quotes and parentheses.
import { MijnHostError } from "../api/errors";

export interface Word {
  /** As written: with its quotes and escapes. */
  text: string;
  quoted: boolean;
  /** A comment starts right after it, with no space between. */
  touchesComment: boolean;
}

export interface Entry {
  line: number;
  /** It starts with white space, and so takes the owner of the entry before. */
  indented: boolean;
  words: Word[];
}

export const lineError = (line: number, problem: string): MijnHostError =>
  new MijnHostError(`zonefile line ${line}: ${problem}`);

const TOKEN = /\s+|;.*|[()]|"(?:[^"\\]|\\.)*"|(?:[^\s;()"\\]|\\.)+/sy;
// eslint-disable-next-line no-control-regex -- it is a Ctrl-Z
const END_OF_FILE = /\x1a\s*$/;
const LONGEST_LINE = 100_000;

/** Text in a program's template literal is indented as a whole. */
function dedent(lines: string[]): string[] {
  const margin = lines.reduce(
    (least, line) => (/^\s*(;|$)/.test(line) ? least : Math.min(least, line.search(/\S/))),
    Infinity,
  );
  return lines.map((line) => line.slice(Math.min(margin, Math.max(line.search(/\S/), 0))));
}

export function readEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  let open: Entry | undefined;
  // Files from DOS tools end in a Ctrl-Z, and joined files can hold a BOM on any line.
  const lines = text
    .replace(END_OF_FILE, "")
    .split(/\r*\n|\r/)
    .map((line) => line.replace(/^\uFEFF+/, ""));
  dedent(lines).forEach((content, index) => {
    const line = index + 1;
    if (content.length > LONGEST_LINE)
      throw lineError(line, `it is longer than the limit of ${LONGEST_LINE} characters. Split it with parentheses.`);
    const entry = open ?? { line, indented: /^\s/.test(content), words: [] };
    for (let at = 0; at < content.length;) {
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(content)?.[0];
      if (token === undefined) throw lineError(line, "a quote or backslash is left open. Close it on the same line.");
      at += token.length;
      if (token === "(" || token === ")") {
        if ((token === "(") === (open !== undefined))
          throw lineError(line, `this "${token}" has no partner. Remove it, or quote it.`);
        open = token === "(" ? entry : undefined;
      } else if (!/^[\s;]/.test(token)) {
        if (token.includes("\0") || token.includes("\uFFFD"))
          throw lineError(line, "it is not UTF-8 text. Save the file as UTF-8.");
        entry.words.push({ text: token, quoted: token.startsWith('"'), touchesComment: content[at] === ";" });
      }
    }
    if (!open && entry.words.length > 0) entries.push(entry);
  });
  if (open) throw lineError(open.line, 'this "(" is never closed. Add the ")".');
  return entries;
}
