const MARK = "[secret]";
/** A shorter secret is hidden only as a whole word, or the secret "1" would eat into every id. */
const SHORT = 6;
const SHORTEST_LINE = 16;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#039;" };

const hex = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, "0");

/** The ways in which a server may quote a text: as it is, in a URL, in JSON or in HTML. */
function spellings(secret: string): string[] {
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

/** Replaces each secret by `[secret]`, in any case, and also where it is escaped. A second pass changes nothing. */
export function redact(text: string, secrets: readonly string[]): string {
  const lower = text.toLowerCase();
  const quoted = secrets
    .flatMap(pieces)
    .flatMap(spellings)
    .filter((each) => lower.includes(each.toLowerCase()));
  if (quoted.length === 0) return text;
  const longestFirst = [...new Set([MARK, ...quoted])].sort((a, b) => b.length - a.length);
  return text.replace(new RegExp(longestFirst.map(patternOf).join("|"), "gi"), MARK);
}
