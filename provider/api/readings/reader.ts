import { asText } from "../../shared/json";
import { ConflictingResponse, disagreement, UnrecognisedResponse } from "../errors";
import { outline, stepsOf, valuesAt } from "./paths";
import { ResponseMap } from "./response-map";
import { ReadingName, READINGS, Source, Words, wordsOf } from "./table";

/** What came of reading one fact, for `mijnhost doctor`. */
export interface Observation {
  fact: ReadingName;
  source: unknown;
  /** The paths that gave a value, or the two that disagree. */
  paths: string[];
  conflict: boolean;
}

/** Gives undefined for a value that is not of the fact's type. */
type Convert<T> = (value: unknown, meaning: string | undefined) => T | undefined;

interface Route {
  steps: string[];
  meanings: Map<string, string>;
}

const foldWord = (word: string) =>
  word
    .trim()
    .toLowerCase()
    .replace(/(?<=\p{L})[\s_-]+/gu, "");

function wordOf(value: unknown): string | undefined {
  const text = value === null ? "" : typeof value === "boolean" ? String(value) : (asText(value) ?? value);
  if (typeof text !== "string") return undefined;
  if (/^\s*$|^00(00-00-00|-00-0000)/.test(text)) return "<empty>";
  return /^(\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4})/.test(text) ? "<date>" : foldWord(text);
}

const meaningsOf = (words: Words = {}) =>
  Object.entries(words).flatMap(([meaning, some]) => some.map((word) => [foldWord(word), meaning] as const));

function routesOf(fact: ReadingName, { paths, words }: NonNullable<ResponseMap[ReadingName]> = {}): Route[] {
  const sources: Source[] = paths ? [{ paths, words: wordsOf(fact) }] : READINGS[fact].sources;
  return sources.flatMap((source) => {
    const meanings = new Map([...meaningsOf(source.words), ...meaningsOf(words)]);
    return [".", ...(source.within ?? [])].flatMap((outer) =>
      source.paths.map((path) => ({ steps: [...stepsOf(outer), ...stepsOf(path)], meanings })),
    );
  });
}

/** What the readers of one account share. */
export interface Readings {
  map: ResponseMap;
  routes: Map<ReadingName, Route[]>;
  observe?: (observation: Observation) => void;
}

/** Applies the table of readings, and the user's own over it. */
export class Reader {
  private readonly warned = new Set<string>();

  constructor(
    readonly readings: Readings,
    readonly redact = (text: string) => text,
    private readonly warn?: (message: string) => void,
  ) {}

  forOperation(redact: (text: string) => string, warn?: (message: string) => void): Reader {
    return new Reader(this.readings, redact, warn);
  }

  /** A reader that also adds its warnings to the list. */
  noting(warnings: string[]): Reader {
    return new Reader(this.readings, this.redact, (message) => {
      warnings.push(message);
      this.say(message);
    });
  }

  /** Every value of a fact that can have many, in the table's order. */
  all<T>(fact: ReadingName, source: unknown, convert: Convert<T>): { path: string; value: T }[] {
    const found = this.converted(fact, source, convert);
    this.readings.observe?.({ fact, source, paths: found.map(({ path }) => path), conflict: false });
    return found;
  }

  /** A fact that we can do without. When two paths disagree it warns, and believes neither. */
  optional<T>(fact: ReadingName, source: unknown, convert: Convert<T>): T | undefined {
    return this.one(fact, source, convert, (paths) => this.distrust(fact, source, paths));
  }

  /** A fact that may be absent, but not in doubt. */
  certain<T>(fact: ReadingName, source: unknown, convert: Convert<T>): T | undefined {
    return this.one(fact, source, convert, (paths) => {
      this.readings.observe?.({ fact, source, paths, conflict: true });
      throw new ConflictingResponse(READINGS[fact].what, fact, paths);
    });
  }

  required<T>(fact: ReadingName, source: unknown, convert: Convert<T>): T {
    const value = this.certain(fact, source, convert);
    if (value === undefined)
      throw new UnrecognisedResponse(READINGS[fact].what, outline(source).map(this.redact), fact);
    return value;
  }

  /** The meaning of a fact that is told by a word. Undefined when the word is not known. */
  meaning(fact: ReadingName, source: unknown): string | undefined {
    return this.optional(fact, source, (_, meaning) => meaning);
  }

  flag(fact: ReadingName, source: unknown): boolean | undefined {
    return this.optional(fact, source, (_, meaning) => (meaning === undefined ? undefined : meaning === "yes"));
  }

  distrust(fact: ReadingName, source: unknown, paths: [string, string]): void {
    this.readings.observe?.({ fact, source, paths, conflict: true });
    this.say(disagreement(READINGS[fact].what, fact, paths));
  }

  private say(message: string): void {
    if (!this.warned.has(message)) this.warn?.(message);
    this.warned.add(message);
  }

  private one<T>(
    fact: ReadingName,
    source: unknown,
    convert: Convert<T>,
    onConflict: (paths: [string, string]) => void,
  ) {
    const found = this.converted(fact, source, convert);
    const [first, ...others] = found;
    const other = others.find(({ value }) => JSON.stringify(value) !== JSON.stringify(first?.value));
    if (first && other) return void onConflict([first.path, other.path]);
    this.readings.observe?.({ fact, source, paths: found.map(({ path }) => path), conflict: false });
    return first?.value;
  }

  private converted<T>(fact: ReadingName, source: unknown, convert: Convert<T>): { path: string; value: T }[] {
    const { routes, map } = this.readings;
    if (!routes.has(fact)) routes.set(fact, routesOf(fact, map[fact]));
    return (routes.get(fact) ?? []).flatMap(({ steps, meanings }) =>
      valuesAt(source, steps).flatMap(({ path, value: raw }) => {
        const word = meanings.size > 0 ? wordOf(raw) : undefined;
        const other = word === "<empty>" ? undefined : meanings.get("*");
        const value = convert(raw, word === undefined ? undefined : (meanings.get(word) ?? other));
        return value === undefined ? [] : [{ path, value }];
      }),
    );
  }
}
