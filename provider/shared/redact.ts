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

function patternOf(text: string): string {
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return text.length >= SHORT ? literal : `(?:(?<![a-z0-9])|(?<=%[0-9a-f]{2}|\\\\[nrt]))${literal}(?![a-z0-9])`;
}

/** Finds which of many texts a message holds, in one pass over the message. */
function finder(texts: string[]): (message: string) => Set<string> {
  const all = new Set(texts);
  const short = [...all].filter(({ length }) => length < SHORT);
  const lengthsByStart = new Map<string, Set<number>>();
  for (const text of all)
    lengthsByStart.set(
      text.slice(0, SHORT),
      (lengthsByStart.get(text.slice(0, SHORT)) ?? new Set<number>()).add(text.length),
    );
  return (message) => {
    const found = new Set(short.filter((text) => message.includes(text)));
    for (let at = 0; all.size > 0 && at < message.length; at++)
      for (const length of lengthsByStart.get(message.slice(at, at + SHORT)) ?? [])
        if (all.has(message.slice(at, at + length))) found.add(message.slice(at, at + length));
    return found;
  };
}

/** Replaces each secret by `[secret]`, in any case, and also where it is escaped. A second pass changes nothing. */
export function redactor(secrets: readonly string[]): (text: string) => string {
  const spelt = new Map(
    [...new Set(secrets)]
      .flatMap(pieces)
      .flatMap(spellings)
      .map((each) => [each.toLowerCase(), each]),
  );
  const find = finder([...spelt.keys()]);
  return (text) => {
    const quoted = [...find(text.toLowerCase())].map((each) => spelt.get(each) as string);
    if (quoted.length === 0) return text;
    const longestFirst = [MARK, ...quoted].sort((a, b) => b.length - a.length);
    return text.replace(new RegExp(longestFirst.map(patternOf).join("|"), "gi"), MARK);
  };
}
