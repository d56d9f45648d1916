// The backup before a reinstall.
import { progressOf, readBackups, SIGN_PATIENCE_MS } from "../../api/backup-progress";
import { Context } from "../../framework/resource/context";
import { Frozen } from "../../framework/resource/field";
import { hasHappened } from "../../framework/resource/state";
import { note, own, refuse, runEvent, Sender, wait, write } from "../../framework/resource/steps";
import { isRefusal, isTransient, messageOf, MijnHostError, RequestError } from "../../shared/errors";
import { Owned, VpsContext, VpsStep } from "./fields";

const NOT_WIPED = "Nothing was wiped. When you run again, a new backup is made.";
const WITHOUT_BACKUP = "To reinstall without this backup, remove backupBeforeReinstall.";

const BACKUP_REQUESTED = runEvent("a backup was requested");

/** One from an earlier run may lack what was written since. */
export const backupOfThisUpdate = ({ state }: VpsContext) =>
  hasHappened(state, BACKUP_REQUESTED) ? state.owned.backup : undefined;

async function requestStep(context: Context, id: string): Promise<VpsStep> {
  const { backups, tasks } = await readBackups(context.api.vps, id);
  if (tasks.locked === undefined && backups.every((backup) => backup.state === undefined))
    return refuse(
      `Nothing was wiped: the API does not show when a backup of the server ${id} has finished. Make a backup in the control panel, and remove backupBeforeReinstall.`,
    );
  const send = async ({ api }: Sender) => {
    await api.vps.createBackup(id).catch((error: unknown) => {
      if (isRefusal(error) && isTransient(error)) throw error;
      if (isRefusal(error))
        throw new RequestError(
          `${messageOf(error)} Nothing was wiped. If the server has no room for a backup, remove an old one in the control panel, and run again. ${WITHOUT_BACKUP}`,
        );
      throw new MijnHostError(`It is unclear whether a backup of the server ${id} was started. ${messageOf(error)}`);
    });
    return { owned: { backup: { keys: backups.map(({ key }) => key), tasks } }, event: BACKUP_REQUESTED };
  };
  return write(`the backup of the server ${id}`, { once: true, hint: NOT_WIPED, send });
}

/** What is still needed to prove that the backup has finished. */
async function follow(context: Context, id: string, requested: Frozen<Owned["backup"]>): Promise<VpsStep[]> {
  const { stage, requested: now, keys } = await progressOf(context.api, id, requested);
  const backup = `the backup of the server ${id}`;
  const remedy = `${NOT_WIPED} Look for the cause in the control panel first. ${WITHOUT_BACKUP}`;
  const waitFor = (what: string) => wait(`${backup} ${what}`, { hint: NOT_WIPED });
  const waitOrFail = (what: string, problem: string) => [
    { ...waitFor(what), patienceMs: SIGN_PATIENCE_MS, giveUp: { reason: `${problem} ${remedy}` } },
  ];

  switch (stage) {
    case "failed":
      return [refuse(`The backup of the server ${id} has failed. ${remedy}`)];
    case "unlisted":
      return waitOrFail(
        requested.seenAtWork ? "to be listed" : "to start",
        `The API accepted ${backup}, but lists no new backup.`,
      );
    case "unproven":
      return waitOrFail(
        "to show that it has finished",
        `The API does not show that ${backup} has finished. If it uses another word for that, give it as "backup.state" in mijnhost:responseMap.`,
      );
    case "finished":
      return [own({ owned: { backup: { ...now, finished: keys.join(", ") } } })];
    default:
      return [own({ owned: { backup: now } }), waitFor(stage === "working" ? "to finish" : "to settle")];
  }
}

/** The steps before the reinstall. Until the backup has finished, one of them is always open. */
export async function planBackup(context: VpsContext, id: string): Promise<VpsStep[]> {
  const requested = backupOfThisUpdate(context);
  if (requested?.finished) return [note(`The backup ${requested.finished} of the server ${id} has finished.`)];
  return requested ? follow(context, id, requested) : [await requestStep(context, id)];
}
