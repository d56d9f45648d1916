// Which records the patterns of `ignoreRecords` match.
import { MijnHostError } from "../../shared/errors";
import { fullName } from "../records/names";
import { RowTest, SetName } from "../records/record-set";
import { txtText } from "../records/text-values";
import { declaredMeaning, TYPES_WITH_FORM } from "../records/values";
import { fits, parsePattern, Pattern, PatternIndex } from "./patterns";

export const MOST_IGNORE_PATTERNS = 1000;

export interface IgnorePattern {
  name: string;
  type?: string;
  value?: string;
}

export interface IgnoreMatcher {
  /** Whether the whole set is ignored, whatever it holds. */
  set: (set: SetName) => boolean;
  /** Whether this canonical value is ignored, alone or with its set. */
  value: RowTest;
}

interface Rule {
  name: Pattern;
  type: string;
}

interface ValueRule extends Rule {
  value: Pattern;
  /** For types other than TXT, in which case says nothing. */
  lowerCase: Pattern;
}

function namePattern(given: string, domain: string): Pattern {
  const name = given.trim().replace(/^\\0[45]2(?=\.|$)/, "\\*");
  return parsePattern(/^\*+$/.test(name) ? name : fullName(name, domain));
}

/** The pattern as it is written. One without a star also stands for every spelling of that value. */
function valueRules(rule: Rule, given: string, domain: string): ValueRule[] {
  const withValue = (type: string, value: Pattern) => ({
    name: rule.name,
    type,
    value,
    lowerCase: value.map((piece) => piece.toLowerCase()),
  });
  const written = parsePattern(given.replace(/^"([^"]*)"$/, "$1"));
  const types = written.length > 1 ? [] : rule.type === "*" ? ["TXT", ...TYPES_WITH_FORM] : [rule.type];
  const spellings = types.flatMap((type) => {
    const meaning = declaredMeaning(type, given, domain);
    const text = type === "TXT" ? txtText(meaning) : meaning;
    return text === written[0] ? [] : [withValue(type, [text])];
  });
  return [withValue(rule.type, written), ...spellings];
}

const covers = (rule: Rule, set: SetName) => (rule.type === "*" || rule.type === set.type) && fits(set.name, rule.name);

export function ignoreMatcher(domain: string, patterns: readonly IgnorePattern[] = []): IgnoreMatcher {
  if (patterns.length > MOST_IGNORE_PATTERNS)
    throw new MijnHostError(
      `ignoreRecords has ${patterns.length} patterns; the limit is ${MOST_IGNORE_PATTERNS}. Use * to cover more with one.`,
    );
  const whole: Rule[] = [];
  const partial: ValueRule[] = [];
  for (const { name, type = "*", value = "*" } of patterns) {
    const rule = { name: namePattern(name, domain), type: type.trim().toUpperCase() };
    if (/^\*+$/.test(value.trim())) whole.push(rule);
    else partial.push(...valueRules(rule, value.trim(), domain));
  }
  const sets = new PatternIndex(whole, ({ name }) => name);
  const values = new PatternIndex(partial, ({ name, value }) => [...name, ...value]);
  const ignoresSet = (set: SetName) => sets.some(set.name, (rule) => covers(rule, set));

  function ignoresValue(set: SetName, value: string): boolean {
    const text = set.type === "TXT" ? txtText(value) : value.toLowerCase();
    // A pattern need not have a host name's final dot, or the quotes of a CAA value.
    const plain = text.replace(/"|\.$/g, "");
    const matches = (rule: ValueRule) =>
      set.type === "TXT" ? fits(text, rule.value) : fits(text, rule.lowerCase) || fits(plain, rule.lowerCase);
    const searched = set.type !== "TXT" && text.includes('"') ? `${text} ${plain}` : text;
    return values.some(`${set.name} ${searched}`, (rule) => covers(rule, set) && matches(rule));
  }

  return {
    set: ignoresSet,
    value: (set, value) => ignoresSet(set) || (partial.length > 0 && ignoresValue(set, value)),
  };
}
