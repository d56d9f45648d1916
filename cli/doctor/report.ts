import { outline } from "../../provider/api/readings/paths";
import { ResponseMap } from "../../provider/api/readings/response-map";
import { ReadingName } from "../../provider/api/readings/table";
import { Finding } from "./checks";
import { Examination } from "./examine";

const INDENT = " ".repeat(9);

export const verdictLine = (name: string, { verdict, text }: Finding): string =>
  `${verdict.padEnd(9)}${name}${text ? `: ${text}` : ""}`.trimEnd();

/** In the shortest form that the setting takes. */
function mapText(map: ResponseMap): string {
  const entries = Object.entries(map).map(([fact, entry]) => {
    const short = entry.words || !entry.paths ? entry : entry.paths.length === 1 ? entry.paths[0] : entry.paths;
    return [fact, short];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

/** `told` holds the facts that earlier checks had a proposal for. */
export function detailLines(
  { payload, paths, conflicts, proposals }: Examination,
  told: Set<ReadingName>,
  map: ResponseMap,
): string[] {
  const keys = outline(payload, true);
  const lines = keys.length > 0 ? [`saw ${keys.join(", ")}`] : [];
  for (const [fact, from] of paths)
    if (from.size > 0 && !conflicts.has(fact)) lines.push(`read ${fact} from ${[...from].join(", ")}`);
  const absent = [...paths].filter(([fact, from]) => from.size === 0 && !fact.startsWith("paging."));
  if (absent.length > 0) lines.push(`not found: ${absent.map(([fact]) => fact).join(", ")}`);
  for (const [fact] of absent) {
    const own = map[fact]?.paths ?? [];
    if (own.length > 0) lines.push(`your entry for ${fact} finds nothing at ${own.join(", ")}`);
  }
  for (const [fact, both] of conflicts) lines.push(`choose for ${fact} between ${both.join(" and ")}, which disagree`);
  for (const [fact, { entry, candidates, caution }] of proposals) {
    if (told.has(fact)) continue;
    lines.push(entry ? `proposed ${mapText({ [fact]: entry })}` : `choose for ${fact} among ${candidates.join(", ")}`);
    if (caution) lines.push(`  ${caution}`);
  }
  return lines.map((line) => INDENT + line);
}

export function mapAdvice(map: ResponseMap): string {
  const quoted = `'${mapText(map).replaceAll("'", "'\\''")}'`;
  return (
    "\nThe proposals are guesses, so check each one against the control panel. Then try them, and run doctor again:\n\n" +
    `  export MIJNHOST_RESPONSE_MAP=${quoted}\n\n` +
    "To keep them, give the same text to `pulumi config set mijnhost:responseMap`."
  );
}
