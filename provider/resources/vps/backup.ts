// The backup before a reinstall. State saves nothing of it: one from an earlier run may lack what was written since.
import { MijnHostClient } from "../../api/client";
import { isRefusal, isTransient, messageOf, MijnHostError } from "../../api/errors";
import { VpsTasks } from "../../api/readings/servers";
import { Context } from "../../framework/context";
import { NotCarriedOut } from "../../framework/plan";
import { VpsState, VpsStep } from "./fields";

/** How long an idle server may take to show a sign of the backup. */
const SIGN_PATIENCE_MS = 300_000;
/** How long a server that was never seen at work must stay idle, in case the backup is listed before it starts. */
const QUIET_MS = 60_000;

const NOT_WIPED = "Nothing was wiped. When you run again, a new backup is made.";
const WITHOUT_BACKUP = "To reinstall without this backup, remove backupBeforeReinstall.";

/** A request that the API accepted in this update, and what was there before it. */
interface Requested {
  keys: string[];
  tasks: VpsTasks;
  seenAtWork?: boolean;
  listedAt?: number;
  /** The key of the backup, once it has finished. */
  finished?: string;
}

export interface BackupPlan {
  steps: VpsStep[];
  finished: boolean;
}

const requests = () => new WeakMap<VpsState, Requested>();

export function isBackingUp(context: Context, state: VpsState): boolean {
  const requested = context.shared(requests).get(state);
  return requested !== undefined && requested.finished === undefined;
}

/** The tasks are read last, so that an idle server says something of the backups that were listed. */
const readBackups = async ({ api }: Context, id: string) => ({
  backups: await api.vps.backups(id),
  tasks: await api.vps.tasks(id),
});

async function requestStep(context: Context, state: VpsState, id: string): Promise<VpsStep> {
  const { backups, tasks } = await readBackups(context, id);
  if (tasks.locked === undefined && backups.every((backup) => backup.state === undefined))
    return {
      refusal: `Nothing was wiped: the API does not show when a backup of the server ${id} has finished. Make a backup in the control panel, and remove backupBeforeReinstall.`,
    };
  const send = async ({ vps }: MijnHostClient) => {
    await vps.createBackup(id).catch((error: unknown) => {
      if (isRefusal(error) && isTransient(error)) throw error;
      if (isRefusal(error))
        throw new NotCarriedOut(
          `${messageOf(error)} Nothing was wiped. If the server has no room for a backup, remove an old one in the control panel, and run again. ${WITHOUT_BACKUP}`,
        );
      throw new MijnHostError(`It is unclear whether a backup of the server ${id} was started. ${messageOf(error)}`);
    });
    context.shared(requests).set(state, { keys: backups.map(({ key }) => key), tasks });
  };
  return { write: { what: `the backup of the server ${id}`, once: true, hint: NOT_WIPED, send } };
}

/** What is still needed to prove that the backup has finished. Undefined once it is proven. */
async function followStep(context: Context, id: string, requested: Requested): Promise<VpsStep | undefined> {
  const { backups, tasks } = await readBackups(context, id);
  const fresh = backups.filter(({ key }) => !requested.keys.includes(key));
  const has = (state?: string) => fresh.some((backup) => backup.state === state);
  const backup = `the backup of the server ${id}`;
  const remedy = `${NOT_WIPED} Look for the cause in the control panel first. ${WITHOUT_BACKUP}`;
  const waitFor = (what: string) => ({ wait: { what: `${backup} ${what}`, hint: NOT_WIPED } });
  const waitOrFail = (what: string, problem: string) => ({
    wait: { ...waitFor(what).wait, patienceMs: SIGN_PATIENCE_MS, giveUp: { reason: `${problem} ${remedy}` } },
  });

  if (has("failed") || tasks.failed > requested.tasks.failed)
    return { refusal: `The backup of the server ${id} has failed. ${remedy}` };
  if (tasks.locked || tasks.open > requested.tasks.open || has("running")) {
    requested.seenAtWork = true;
    return waitFor("to finish");
  }
  if (fresh.length === 0)
    return waitOrFail(
      requested.seenAtWork ? "to be listed" : "to start",
      `The API accepted ${backup}, but lists no new backup.`,
    );
  if (has("unknown") || (has(undefined) && tasks.locked === undefined))
    return waitOrFail(
      "to show that it has finished",
      `The API does not show that ${backup} has finished. If it uses another word for that, give it as "backup.state" in mijnhost:responseMap.`,
    );
  requested.listedAt ??= Date.now();
  const isQuiet = Date.now() - requested.listedAt >= context.api.pace.scaled(QUIET_MS);
  if (has(undefined) && !requested.seenAtWork && !isQuiet) return waitFor("to settle");
  requested.finished = fresh.map(({ key }) => key).join(", ");
  return undefined;
}

export async function planBackup(context: Context, state: VpsState): Promise<BackupPlan> {
  const id = state.owned.vpsId;
  const announcement = {
    says: "Makes a backup of the server first, and wipes nothing unless that backup has finished.",
  };
  if (id === undefined) return { steps: [announcement], finished: false };
  const requested = context.shared(requests).get(state);
  if (!requested) return { steps: [announcement, await requestStep(context, state, id)], finished: false };
  const step = requested.finished === undefined ? await followStep(context, id, requested) : undefined;
  return step
    ? { steps: [step], finished: false }
    : { steps: [{ says: `The backup ${requested.finished} of the server ${id} has finished.` }], finished: true };
}
