// Running one check while watching what it reads, and again with the entries that would let it read on.
import { MijnHostClient } from "../../provider/api/client";
import { ConflictingResponse, isApiError, UnrecognisedResponse } from "../../provider/api/errors";
import { Observation } from "../../provider/api/readings/reader";
import { ResponseMap } from "../../provider/api/readings/response-map";
import { ReadingName, READINGS } from "../../provider/api/readings/table";
import { Finding } from "./checks";
import { Proposal, propose } from "./proposals";
import { printError } from "../terminal";

const RATE_LIMIT_PATIENCE_MS = 120_000;

type Check = (api: MijnHostClient) => Promise<Finding>;

export interface Examination {
  finding: Finding;
  /** The last answer that the check got. */
  payload: unknown;
  /** For each fact that was looked for, the paths that it came from. */
  paths: Map<ReadingName, Set<string>>;
  conflicts: Map<ReadingName, string[]>;
  proposals: Map<ReadingName, Proposal>;
}

/** An error's own message can hold a domain or an id, so only its kind is reported. */
export function findingOf(error: unknown): Finding {
  if (error instanceof ConflictingResponse) return { verdict: "MISMATCH", text: `Two keys disagree on ${error.what}.` };
  if (error instanceof UnrecognisedResponse) return { verdict: "MISMATCH", text: `Cannot find ${error.what}.` };
  if (isApiError(error, "forbidden")) return { verdict: "open", text: "The key has no permission for this." };
  if (!isApiError(error)) return { verdict: "MISMATCH", text: "The answer holds something that cannot be read." };
  return {
    verdict: "MISMATCH",
    text: `The request failed (${[error.kind, error.status].filter(Boolean).join(", ")}). ${error.remedy ?? ""}`,
  };
}

export const readOnlyClient = (responseMap?: ResponseMap): MijnHostClient =>
  new MijnHostClient({ readOnly: true, responseMap: JSON.stringify(responseMap) });

export const forCheck = (api: MijnHostClient): MijnHostClient =>
  api.forOperation({
    deadline: Date.now() + api.pace.scaled(RATE_LIMIT_PATIENCE_MS),
    progress: (message) => printError(message),
  });

async function watch(api: MijnHostClient, check: Check) {
  const observations: Observation[] = [];
  let payload: unknown;
  api.transport.channel.onPayload = (latest) => (payload = latest);
  api.transport.reader.readings.observe = (observation) => observations.push(observation);
  const finding = await check(forCheck(api)).catch(findingOf);
  const paths = new Map<ReadingName, Set<string>>();
  for (const { fact, paths: some } of observations) paths.set(fact, new Set([...(paths.get(fact) ?? []), ...some]));
  return { finding, payload, observations, paths };
}

type Watched = Awaited<ReturnType<typeof watch>>;

/** Proposes for each fact that no answer gave, unless the user has an entry for it that names no path. */
function proposalsFor({ observations, paths }: Watched, map: ResponseMap): Map<ReadingName, Proposal> {
  const proposals = new Map<ReadingName, Proposal>();
  for (const [fact, found] of paths) {
    if (found.size > 0 || map[fact]?.paths?.length === 0) continue;
    if (fact === "caller.customerNumber" && paths.get("caller.customerId")?.size) continue;
    const { source } = observations.findLast((each) => each.fact === fact) as Observation;
    const taken = observations
      .filter((each) => each.source === source && each.fact !== "server.status")
      .flatMap((each) => [...each.paths, ...(proposals.get(each.fact)?.entry?.paths ?? [])]);
    const proposal = propose(fact, source, new Set(taken));
    if (proposal.candidates.length > 0) proposals.set(fact, proposal);
  }
  return proposals;
}

export function entriesOf(proposals: Map<ReadingName, Proposal>): ResponseMap {
  return Object.fromEntries([...proposals].flatMap(([fact, { entry }]) => (entry ? [[fact, entry]] : [])));
}

/** The verdict is for the settings as they are. The proposals go on past each fact that stopped the check. */
export async function examine(api: MijnHostClient, check: Check): Promise<Examination> {
  const { map } = api.transport.reader.readings;
  const first = await watch(api, check);
  const proposals = new Map<ReadingName, Proposal>();
  const conflicts = new Map<ReadingName, string[]>();
  for (let latest = first; ; latest = await watch(readOnlyClient({ ...map, ...entriesOf(proposals) }), check)) {
    for (const { fact, paths, conflict } of latest.observations) if (conflict) conflicts.set(fact, paths);
    const fresh = [...proposalsFor(latest, map)].filter(([fact]) => !proposals.get(fact)?.entry);
    for (const [fact, proposal] of fresh) proposals.set(fact, proposal);
    if (latest.finding.verdict !== "MISMATCH" || !fresh.some(([, { entry }]) => entry)) break;
  }
  const [doubted] = conflicts.keys();
  const finding: Finding =
    doubted && first.finding.verdict !== "MISMATCH"
      ? { verdict: "MISMATCH", text: `Two keys disagree on ${READINGS[doubted].what}.` }
      : first.finding;
  return { finding, payload: first.payload, paths: first.paths, conflicts, proposals };
}
