// Splits BIND text into statements of words, dealing with comments, quotes and parentheses.
import { MijnHostError } from "../../shared/errors";
import { CURLY_QUOTES, dropInvisible } from "../../shared/marks";

export interface Word {
  /** With its escapes, and with its quotes made straight. */
  text: string;
  /** With its quotes as they were. */
  written: string;
  quoted: boolean;
  /** No space stands between it and the word before, as in `alpn="h2"`. */
  attached: boolean;
  /** A comment starts right after it, with no space between. */
  touchesComment: boolean;
}

export interface Statement {
  line: number;
  /** It starts with white space, and so takes the owner of the statement before. */
  indented: boolean;
  /** None for a line that is only a comment. */
  words: Word[];
  /** The comment on its first line, from the `;` on. */
  comment?: string;
  /** Why it could not be split, and the line where that showed. */
  fault?: { line: number; message: string };
}

export const lineError = (line: number, problem: string): MijnHostError =>
  new MijnHostError(`zonefile line ${line}: ${problem}`);

/** Enough for the longest TXT value with every byte escaped. */
const LONGEST_LINE = 300_000;

const STRAIGHT = String.raw`"(?:[^"\\]|\\.)*"`;
const CURLY = String.raw`["${CURLY_QUOTES}](?:[^"${CURLY_QUOTES}\\]|\\.)*["${CURLY_QUOTES}]`;
const BARE = String.raw`(?:[^\s;()"${CURLY_QUOTES}\\]|\\.)+|[${CURLY_QUOTES}]`;
const TOKEN = new RegExp(String.raw`\s+|;.*|[()]|(${STRAIGHT}|${CURLY})|${BARE}`, "sy");
/** A line that can only be the rest of a value. */
const CONTINUATION = new RegExp(`^\\s*[")${CURLY_QUOTES}]`);
const NEVER_CLOSED = 'this "(" is never closed. Add the ")".';

function splitLines(text: string): string[] {
  // Files from DOS tools end in a Ctrl-Z.
  const body = text.trimEnd().endsWith("\x1a") ? text.trimEnd().slice(0, -1) : text;
  // Word's manual line break is a vertical tab. Unicode's own breaks are text, unless there are no others.
  const lines = body.split(/[\r\n]/.test(body.trim()) ? /\r{0,2}\n|[\r\v]/ : /[\r\n\v\u0085\u2028\u2029]/);
  // Joined files can hold a BOM on any line.
  return lines.map((line) => line && line.replace(/^\p{Cf}+/u, ""));
}

/** Text in a program's template literal is indented as a whole. */
const marginOf = (lines: string[]): number =>
  lines.reduce((least, line) => (/^\s*(;|$)/.test(line) ? least : Math.min(least, line.search(/\S/))), Infinity);

/** Adds a line's words to the statement. Gives whether a parenthesis is open afterwards, or else what is wrong. */
function readLine(content: string, statement: Statement, wasOpen: boolean): boolean | string {
  if (content.length > LONGEST_LINE)
    return `it is longer than the limit of ${LONGEST_LINE} characters. Split it with parentheses.`;
  let open = wasOpen;
  let wordEnd = -1;
  for (let at = 0; at < content.length;) {
    TOKEN.lastIndex = at;
    const [token, quoted] = TOKEN.exec(content) ?? [];
    if (token === undefined) return "a quote or backslash is left open. Close it on the same line.";
    const attached = at === wordEnd;
    at += token.length;
    if (token === "(" || token === ")") {
      if (token === "(" && open && wasOpen) return NEVER_CLOSED;
      if ((token === "(") === open) return `this "${token}" has no partner. Remove it, or quote it.`;
      open = !open;
    } else if (token.startsWith(";")) {
      if (!wasOpen) statement.comment = token;
    } else if (!/^\s/.test(token)) {
      if (token.includes("\0") || token.includes("\uFFFD")) return "it is not UTF-8 text. Save the file as UTF-8.";
      const written = quoted ?? dropInvisible(token);
      if (written === "") continue;
      const text = quoted ? `"${quoted.slice(1, -1)}"` : written;
      statement.words.push({
        text,
        written,
        quoted: quoted !== undefined,
        attached,
        touchesComment: content[at] === ";",
      });
      wordEnd = at;
    }
  }
  return open;
}

/** Every statement, also those that have a fault: reading goes on after them. */
export function* scanStatements(text: string): Generator<Statement> {
  const lines = splitLines(text);
  const margin = marginOf(lines);
  for (let index = 0; index < lines.length; index++) {
    const first = lines[index] ?? "";
    const indent = first.search(/\S/);
    if (indent < 0) continue;
    const statement: Statement = { line: index + 1, indented: indent > margin, words: [] };
    let state = readLine(first, statement, false);
    while (state === true)
      state = ++index < lines.length ? readLine(lines[index] ?? "", statement, true) : NEVER_CLOSED;
    if (state !== false) {
      if (state === NEVER_CLOSED) index = statement.line - 1;
      statement.fault = { line: index + 1, message: state };
      while (CONTINUATION.test(lines[index + 1] ?? "")) index++;
    }
    yield statement;
  }
}

/** The words of one value, which may span lines. Undefined when it is not zone text. */
export function wordsOf(value: string): Word[] | undefined {
  const lines: Word[][] = [];
  for (const { words, fault } of scanStatements(value)) {
    if (fault) return undefined;
    lines.push(words);
  }
  return lines.flat();
}

/** The words with single spaces, where there were any. */
export const joinWords = (words: Word[], spelling = (word: Word) => word.text): string =>
  words.map((word, index) => (index === 0 || word.attached ? "" : " ") + spelling(word)).join("");
