// How far a backup has got, as far as the API's undescribed answers show that.
import { Pace } from "../shared/pace";
import { VpsTasks } from "./readings/servers";
import { VpsApi } from "./vps";

/** How long an idle server may take to show a sign of the backup. */
export const SIGN_PATIENCE_MS = 300_000;
/** How long a server that was never seen at work must stay idle, in case the backup is listed before it starts. */
const QUIET_MS = 60_000;

/** What was there before a backup was asked for, and what has been seen of it since. */
export interface RequestedBackup {
  keys: readonly string[];
  tasks: VpsTasks;
  seenAtWork?: boolean;
  listedAt?: number;
}

export interface BackupProgress {
  /** `unproven`: it is listed, and nothing shows whether it has finished. */
  stage: "failed" | "working" | "unlisted" | "unproven" | "settling" | "finished";
  /** To pass to the next look. */
  requested: RequestedBackup;
  /** The keys of the new backups. */
  keys: string[];
}

type Reads = Pick<VpsApi, "backups" | "tasks">;

/** The tasks are read last, so that an idle server says something of the backups that were listed. */
export const readBackups = async (vps: Reads, id: string) => ({
  backups: await vps.backups(id),
  tasks: await vps.tasks(id),
});

export async function progressOf(
  { vps, pace }: { vps: Reads; pace: Pace },
  id: string,
  requested: RequestedBackup,
): Promise<BackupProgress> {
  const { backups, tasks } = await readBackups(vps, id);
  const fresh = backups.filter(({ key }) => !requested.keys.includes(key));
  const has = (state?: string) => fresh.some((backup) => backup.state === state);
  const at = (stage: BackupProgress["stage"], news?: Partial<RequestedBackup>) => ({
    stage,
    requested: { ...requested, ...news },
    keys: fresh.map(({ key }) => key),
  });
  if (has("failed") || tasks.failed > requested.tasks.failed) return at("failed");
  if (tasks.locked || tasks.open > requested.tasks.open || has("running")) return at("working", { seenAtWork: true });
  if (fresh.length === 0) return at("unlisted");
  if (has("unknown") || (has(undefined) && tasks.locked === undefined)) return at("unproven");
  const { listedAt = Date.now(), seenAtWork } = requested;
  const settles = has(undefined) && !seenAtWork && Date.now() - listedAt < pace.scaled(QUIET_MS);
  return settles ? at("settling", { listedAt }) : at("finished");
}
