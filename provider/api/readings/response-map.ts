// The user's own readings, which go before those of the table.
import { isObject } from "../../shared/json";
import { ReadingName, FACTS, isList, Words, wordsOf } from "./table";

/** Its paths replace the table's, and its words come before the table's. */
export type ResponseMap = Partial<Record<ReadingName, { paths?: string[]; words?: Words }>>;

type Refuse = (problem: string) => Error;

const LONGEST_MAP = 20_000;
const PATH = /^(\.|(\[\]|[^.[\]]+(\[\])?)(\.[^.[\]]+(\[\])?)*)$/;
const EXAMPLE = '{"serverRow.id": "ref"}';

function readPaths(fact: ReadingName, given: unknown, refuse: Refuse): string[] {
  return [given].flat().map((path) => {
    // Doctor writes the keys of a list's rows as `list[].key`, so `list[]` is taken to mean the list.
    if (typeof path === "string" && PATH.test(path.trim()))
      return isList(fact) ? path.trim().replace(/\[\]$/, "") || "." : path.trim();
    throw refuse(`a path that cannot be read. Write keys with dots between them, such as "network.ips[].address".`);
  });
}

function readWords(fact: ReadingName, given: unknown, refuse: Refuse): Words {
  const meanings = Object.keys(wordsOf(fact));
  if (meanings.length === 0) throw refuse("words, but that fact takes none. Give only its paths.");
  const remedy = `Give a list of words for any of: ${meanings.join(", ")}.`;
  if (!isObject(given)) throw refuse(`words that are not an object. ${remedy}`);
  const entries = Object.entries(given).map(([key, value]) => {
    const meaning = key.trim().toLowerCase();
    const words: unknown[] = [value].flat();
    if (!meanings.includes(meaning)) throw refuse(`words for the unknown meaning "${key}". ${remedy}`);
    if (words.some((word) => typeof word === "object")) throw refuse(`a word that is not text. ${remedy}`);
    return [meaning, words.map(String)] as const;
  });
  const all = entries.flatMap(([, words]) => [...new Set(words.map((word) => word.trim().toLowerCase()))]);
  const twice = all.find((word, index) => all.indexOf(word) !== index);
  if (twice !== undefined) throw refuse(`two meanings for the word "${twice}". Keep one.`);
  return Object.fromEntries(entries);
}

function readEntry(fact: ReadingName, given: unknown, refuse: Refuse): ResponseMap[ReadingName] {
  if (!isObject(given)) return { paths: readPaths(fact, given, refuse) };
  const { paths, words, ...rest } = given;
  const [stray] = Object.keys(rest);
  if (stray !== undefined) throw refuse(`the unknown key "${stray}". Give "paths", "words" or both.`);
  return {
    paths: paths === undefined ? undefined : readPaths(fact, paths, refuse),
    words: words === undefined ? undefined : readWords(fact, words, refuse),
  };
}

function parseObject(text: string, refuse: Refuse): Record<string, unknown> {
  let where = "";
  try {
    const given: unknown = JSON.parse(text);
    if (isObject(given)) return given;
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    if (position) where = `: it goes wrong at character ${Number(position) + 1}`;
  }
  throw refuse(
    `is not a JSON object${where}. Give one object such as ${EXAMPLE}, with double quotes and no comma after the last entry, as \`mijnhost doctor\` proposes it.`,
  );
}

/** `refuse` makes the error from the end of a sentence whose subject is the setting. */
export function readResponseMap(text: string, refuse: Refuse): ResponseMap {
  if (text.length > LONGEST_MAP)
    throw refuse(`is over the limit of ${LONGEST_MAP} characters. Give only the entries that differ from the table.`);
  const entries = Object.entries(parseObject(text, refuse)).map(([name, entry]) => {
    const typed = name.trim().toLowerCase();
    const fact = FACTS.find((each) => each.toLowerCase() === typed);
    if (fact) return [fact, readEntry(fact, entry, (problem) => refuse(`gives "${fact}" ${problem}`))];
    const near = FACTS.filter((each) => each.toLowerCase().startsWith(typed.split(".")[0] ?? ""));
    throw refuse(`names the unknown fact "${name}". Choose from: ${(near.length > 0 ? near : FACTS).join(", ")}.`);
  });
  return Object.fromEntries(entries) as ResponseMap;
}
