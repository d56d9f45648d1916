// The pages of the manual, and the code that they show.
const fs = require("node:fs");
const path = require("node:path");

const ROOT = path.join(__dirname, "../..");
const PAGES = ["README.md", ...fs.readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`)];
const FENCED = /^( *)(`{3,})(\w*)\n([^]*?)^\1\2$/gm;

const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");

/** The page without its code blocks. */
const prose = (page) => read(page).replace(FENCED, "");

/** The code blocks in one language, of a whole page or from one of its headings onwards. */
function codeBlocks(page, language, heading) {
  const text = heading ? read(page).split(`## ${heading}\n`)[1] : read(page);
  return [...text.matchAll(FENCED)].filter((match) => match[3] === language).map((match) => match[4]);
}

const wordsOf = (command) => command.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));

/** The arguments of each call of `program` in a piece of shell script or of a workflow. */
const callsIn = (script, program) =>
  script
    .split(/\n|&&|\|/)
    .map((command) => command.replace(/ (#|>>?|<) .*/, "").replace(/^\s*(- )?(run: )?(\w+=\S+ )*/, ""))
    .filter((command) => command.startsWith(`${program} `))
    .map((command) => wordsOf(command.slice(program.length)));

/** The calls in a page's code blocks, which a reader runs as they are. */
const callsToRun = (page, program) =>
  ["sh", "yaml"].flatMap((language) => codeBlocks(page, language)).flatMap((block) => callsIn(block, program));

/** Those, and the calls that its sentences mention. */
const allCalls = (page, program) => [
  ...callsToRun(page, program),
  ...[...prose(page).matchAll(/`([^`]+)`/g)].flatMap(([, code]) => callsIn(code.replace(/\s+/g, " "), program)),
];

module.exports = { PAGES, ROOT, allCalls, callsToRun, codeBlocks, prose };
