const MARK = "[secret]";
/** A shorter secret is hidden only as a whole word, or the secret "1" would eat into every id. */
const SHORT = 6;
const SHORTEST_LINE = 16;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#039;" };

const hex = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, "0");

/** The ways in which a server may quote a text: as it is, in a URL, in JSON or in HTML. */
function spellings(secret: string): string[] {
  if (/^[\w.-]+$/.test(secret)) return [secret];
  const wellFormed = Buffer.from(secret).toString();
  const url = encodeURIComponent(wellFormed);
  const urls = [url, url.replace(/[!'()*]/g, (each) => `%${hex(each, 2)}`), encodeURI(wellFormed)];
  const json = JSON.stringify(secret).slice(1, -1);
  const jsons = [json, json.replace(/[^ -~]/g, (each) => `\\u${hex(each, 4)}`)];
  const html = secret.replace(/[&<>"']/g, (each) => ENTITIES[each] ?? each);
  return [
    secret,
    new URLSearchParams({ "": secret }).toString().slice(1),
    ...urls.flatMap((each) => [each, each.replaceAll("%20", "+"), each.replaceAll("%20", "+").replaceAll("~", "%7e")]),
    ...jsons.flatMap((each) => [each, each.replaceAll("/", "\\/")]),
    ...["&#039;", "&#39;", "&#x27;", "'"].map((quote) => html.replaceAll("&#039;", quote)),
  ];
}

/** A key may be quoted line by line, and a regular expression has a largest size. */
function pieces(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE);
  return [secret, ...lines].flatMap((text) => text.trim().match(/.{1,1000}(?:.{1,16}$)?/gsu) ?? []);
}

function patternOf(text: string, wholeWordBelow: number): string {
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const wholeWord = `(?:(?<![a-z0-9])|(?<=%[0-9a-f]{2}|\\\\[nrt]))${literal}(?![a-z0-9])`;
  return text.length < wholeWordBelow ? wholeWord : literal;
}

/** Replaces each secret by `[secret]`, in any case, and also where it is escaped. A second pass changes nothing. */
export class Redactor {
  private readonly added = new Set<string>();
  /** Those that `hide` has not needed yet. Most operations print nothing. */
  private readonly waiting: string[] = [];
  /** Every spelling, by its lower case. */
  private readonly spelt = new Map<string, string>();
  private readonly short: string[] = [];
  private readonly lengthsByStart = new Map<string, Set<number>>();

  /** A secret that is shorter than `wholeWordBelow` is hidden only where it is a whole word. */
  constructor(private readonly wholeWordBelow = SHORT) {}

  get secrets(): string[] {
    return [...this.added];
  }

  add(secrets: readonly string[]): this {
    for (const secret of secrets) {
      if (!this.added.has(secret)) this.waiting.push(secret);
      this.added.add(secret);
    }
    return this;
  }

  hide(text: string): string {
    for (const spelling of this.waiting.splice(0).flatMap(pieces).flatMap(spellings)) this.index(spelling);
    const quoted = this.spellingsIn(text.toLowerCase());
    if (quoted.length === 0) return text;
    // The mark is matched too, so that a secret such as "secret" does not eat into it.
    const longestFirst = [MARK, ...quoted].sort((a, b) => b.length - a.length);
    const patterns = longestFirst.map((each) => patternOf(each, each === MARK ? 0 : this.wholeWordBelow));
    return text.replace(new RegExp(patterns.join("|"), "gi"), MARK);
  }

  private index(spelling: string): void {
    const lower = spelling.toLowerCase();
    const start = lower.slice(0, SHORT);
    if (lower.length < SHORT && !this.spelt.has(lower)) this.short.push(lower);
    this.spelt.set(lower, spelling);
    this.lengthsByStart.set(start, (this.lengthsByStart.get(start) ?? new Set<number>()).add(lower.length));
  }

  /** One pass over the text, however many secrets there are. */
  private spellingsIn(lower: string): string[] {
    const found = new Set(this.short.filter((each) => lower.includes(each)));
    for (let at = 0; this.spelt.size > 0 && at < lower.length; at++)
      for (const length of this.lengthsByStart.get(lower.slice(at, at + SHORT)) ?? [])
        if (this.spelt.has(lower.slice(at, at + length))) found.add(lower.slice(at, at + length));
    return [...found].map((each) => this.spelt.get(each) as string);
  }
}

export function redactor(secrets: readonly string[]): (text: string) => string {
  const all = new Redactor().add(secrets);
  return (text) => all.hide(text);
}
