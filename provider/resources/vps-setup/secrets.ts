// What a script's output must not show. Pulumi saves the error of a failed run in plain, and prints it in a pipeline's log.
import { redactor } from "../../shared/redact";

/** Hiding a shorter word would hide ordinary ones too. What follows a `=` is more likely a secret. */
const [SHORTEST_WORD, SHORTEST_VALUE] = [8, 4];

function partsOf(line: string): string[] {
  const words = line.match(/[^\s"'`=:@,;()<>[\]{}]+/g) ?? [];
  const value = /[=:]\s*["']?(.*?)["']?[,;]?$/.exec(line.slice(0, 1000))?.[1] ?? "";
  return [
    ...[line, ...words].filter(({ length }) => length >= SHORTEST_WORD),
    ...(value.length >= SHORTEST_VALUE ? [value] : []),
  ];
}

/** Hides each line of these texts, each of their long words, and each value of a setting. The `paths` stay readable. */
export function hiderOf(texts: string[], paths: string[]): (output: string) => string {
  const wholes = texts.map((text) => text.trim()).filter(({ length }) => length >= SHORTEST_VALUE);
  const parts = wholes.flatMap((text) => text.split("\n").flatMap((line) => partsOf(line.trim())));
  return redactor([...wholes.filter((text) => !text.includes("\n")), ...parts].filter((part) => !paths.includes(part)));
}
