import { readFileSync } from "node:fs";
import { ANY_LIST, FACTS, READINGS, Source } from "../provider/api/readings/table";

const PAGE = "docs/api-assumptions.md";
const START = "<!-- Generated from provider/api/readings/table.ts by `npm run generate`. -->";
const END = "<!-- End of the generated part. -->";

const codes = (texts: string[]) => texts.map((text) => `\`${text}\``).join(", ");

function describe({ paths, within, words = {} }: Source): string {
  const meanings = Object.entries(words).map(([meaning, some]) => ` _${meaning}_: ${codes(some)}.`);
  return `${codes(paths)}${within ? `, also below ${codes(within)}` : ""}.${meanings.join("")}`;
}

function readingsTables(): string {
  const lists = FACTS.filter((fact) => fact.startsWith("list."));
  const ownPaths = ({ paths }: Source) => paths.filter((path) => !ANY_LIST.includes(path));
  return [
    `Any list may stand at ${codes(ANY_LIST)}, or under a key of its own:\n`,
    "| Fact | Keys |\n|-|-|",
    ...lists.map((fact) => `| \`${fact}\` | ${codes(READINGS[fact].sources.flatMap(ownPaths))} |`),
    "\nThe other facts have these paths, and these words for each meaning:\n",
    ...FACTS.filter((fact) => !lists.includes(fact)).flatMap((fact) => [
      `- \`${fact}\` is ${READINGS[fact].what}.`,
      ...READINGS[fact].sources.map((source) => `  - ${describe(source)}`),
    ]),
  ].join("\n");
}

/** The page as it is, with its generated part made anew. */
export function assumptionsPage(): string {
  const page = readFileSync(PAGE, "utf8");
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`${PAGE} has lost the comments around its generated part.`);
  return `${page.slice(0, start)}${START}\n\n${readingsTables()}\n\n${page.slice(end)}`;
}
