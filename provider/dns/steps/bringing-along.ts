// What stops resolving when mijn.host begins to serve a domain with other records than its last host did.
import { Context } from "../../framework/resource/context";
import { note, Note, warning } from "../../framework/resource/steps";
import { excerpt } from "../../shared/excerpt";
import { memoized } from "../../shared/memoized";
import { RecordSet, setKey, SetName } from "../records/record-set";
import { differences } from "../zone/differences";
import { askLive, describeSilence, scanning } from "./live";

/** A plan is made again at every poll, and a scan takes hundreds of queries. */
const scans = () => memoized<{ result?: ReturnType<ReturnType<typeof scanning>["scanZone"]> }>(() => ({}));

const MOST_NAMES_TRIED = 200;

/** Undefined when what is served cannot be read. */
function servedZone(context: Context, domain: string, sets: readonly RecordSet[]) {
  const names = [...new Set(sets.map(({ name }) => name))].slice(0, MOST_NAMES_TRIED);
  const scan = context.service(scans)([domain, ...names].join());
  return (scan.result ??= askLive(context, domain, (dns) => scanning().scanZone(dns, domain, names)));
}

interface Arrival {
  sets: readonly RecordSet[];
  /** Where they are declared, such as `the template "site"`. */
  source: string;
  remedy: string;
  /** Whether another resource may declare a set. */
  mayBeElsewhere?: (set: SetName) => boolean;
}

export async function describeArrival(context: Context, domain: string, arrival: Arrival): Promise<Note[]> {
  const { sets, source, remedy, mayBeElsewhere } = arrival;
  const scan = await servedZone(context, domain, sets);
  if (!scan) {
    const says = `DNS does not show what ${domain} serves now, so any record that is not in ${source} stops resolving. Check that against an export from the present DNS host.`;
    return [...describeSilence(context), note(says, { unknown: true, warns: true, loses: sets.length === 0 })];
  }
  const lines = differences(scan.zone, sets).map(({ set, values, isLost }) => {
    const served = `${setKey(set)} ${values.map(excerpt).join(", ")}`;
    if (!isLost) return warning(`${served} is served now, and gets another value from ${source}.`);
    return mayBeElsewhere?.(set)
      ? warning(`${served} stops resolving, unless another resource declares it.`)
      : note(`${served} stops resolving, as it is not in ${source}. ${remedy}`, { loses: true });
  });
  const { unanswered, unsupported, binary } = scan;
  const gaps = `DNS gave no answer for ${unanswered.length} names of ${domain}, such as ${unanswered[0]}, so those are not compared.`;
  return [
    ...lines,
    ...binary.map((set) =>
      note(`${set} has a value that is not UTF-8, which the API cannot hold. It stops resolving.`, { loses: true }),
    ),
    ...(unanswered.length > 0 ? [warning(gaps)] : []),
    ...(unsupported.length > 0
      ? [
          warning(
            `The nameserver of ${domain} does not answer for ${unsupported.join(", ")} records, so those are not compared.`,
          ),
        ]
      : []),
    note(
      `Compared ${source} with the ${scan.zone.sets.length} record sets that a scan of ${domain} found. A scan can miss names.`,
    ),
  ];
}
