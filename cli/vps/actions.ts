// What `mijnhost vps` does to one server. Each action gives its result in words, and as fields for --json.
import { progressOf, readBackups, RequestedBackup, SIGN_PATIENCE_MS } from "../../provider/api/backup-progress";
import { VpsInstance } from "../../provider/api/types";
import { messageOf, MijnHostError } from "../../provider/shared/errors";
import { table } from "../terminal";
import { Server } from "./server";

export interface Outcome {
  text: string;
  fields: object;
  /** What went wrong after the result was there. */
  failure?: string;
}

/** Where the API does not show the power state, an idle server is all that can be waited for. */
async function reachPower(server: Server, wanted: "running" | "stopped", done: string): Promise<Outcome> {
  const has = ({ powerState }: VpsInstance) => (powerState ?? wanted) === wanted;
  const { powerState } = await server.idle(`to be ${wanted}`, has);
  const text = powerState
    ? `${server.hostname} ${done}.`
    : `The API has taken the request, and does not show whether ${server.hostname} runs.`;
  return { text, fields: { powerState } };
}

async function setPower(server: Server, wanted: "running" | "stopped"): Promise<Outcome> {
  const { api, id } = server;
  if ((await server.idle()).powerState !== wanted)
    await server.send(`the ${wanted === "running" ? "start" : "shutdown"}`, () =>
      wanted === "running" ? api.vps.start(id) : api.vps.stop(id),
    );
  return reachPower(server, wanted, `is ${wanted}`);
}

export const start = (server: Server): Promise<Outcome> => setPower(server, "running");
export const stop = (server: Server): Promise<Outcome> => setPower(server, "stopped");

export async function restart(server: Server): Promise<Outcome> {
  await server.send("the restart", () => server.api.vps.restart(server.id));
  await server.afterTask("the restart");
  return reachPower(server, "running", "was restarted, and is running");
}

export async function rescue(server: Server, { off = false }: { off?: boolean }): Promise<Outcome> {
  const { api, id, hostname } = server;
  const answer = await server.send("the change of mode", () => api.vps.setRescueMode(id, !off));
  // The password is shown only once, so a wait that fails must not lose it.
  const unfinished = await server.afterTask("the restart").then(() => undefined, messageOf);
  const { password, whyNone } = off ? {} : api.vps.passwordIn(answer);
  const login =
    password === undefined ? `Its password is not known. ${whyNone}` : `Log in as root with the password ${password}`;
  const text = off
    ? `${hostname} ${unfinished ? "is leaving" : "has left"} rescue mode.`
    : `${hostname} ${unfinished ? "is going into" : "is in"} rescue mode. ${login}\nTo leave it: mijnhost vps rescue --off ${id}`;
  return { text, fields: { rescue: !off, password }, failure: unfinished };
}

export async function backup(server: Server): Promise<Outcome> {
  const { api, id, hostname } = server;
  let requested!: RequestedBackup;
  async function noteEarlier() {
    const { backups, tasks } = await readBackups(api.vps, id);
    requested = { keys: backups.map(({ key }) => key), tasks };
  }
  await server.send("the backup", () => api.vps.createBackup(id), noteEarlier);
  let signAt = Date.now();
  const { stage, keys } = await server.waitFor(`the backup of ${hostname}`, async () => {
    const progress = await progressOf(api, id, requested);
    ({ requested } = progress);
    if (progress.stage === "working" || progress.stage === "settling") signAt = Date.now();
    const isOver = progress.stage === "finished" || progress.stage === "failed";
    return (isOver || Date.now() - signAt > api.pace.scaled(SIGN_PATIENCE_MS)) && progress;
  });
  if (stage === "finished")
    return { text: `The backup ${keys.join(", ")} of ${hostname} has finished.`, fields: { backup: keys[0] } };
  const cause = stage === "failed" ? "has failed" : "was accepted, but the API does not show that it has finished";
  throw new MijnHostError(`The backup of ${hostname} ${cause}. Check the control panel before you rely on it.`);
}

export async function backups({ api, id, hostname }: Server): Promise<Outcome> {
  const found = await api.vps.backups(id);
  const rows = found.map(({ key, state, raw }) => [key, state ?? "not shown", JSON.stringify(raw)]);
  const text = found.length > 0 ? table(["Key", "State", "As the API gives it"], rows) : `${hostname} has no backups.`;
  return { text, fields: { backups: found } };
}

export interface Restoring {
  backup: string;
  incremental?: boolean;
  yes?: boolean;
}

export async function restore(server: Server, { backup: given, incremental, yes }: Restoring): Promise<Outcome> {
  const { api, id, hostname } = server;
  const { key, state } = (await api.vps.backups(id)).find((each) => each.key === given.trim()) ?? {};
  if (key === undefined || state === "failed" || state === "running")
    throw new MijnHostError(
      `Nothing was changed: ${hostname} has no finished backup "${given}". \`mijnhost vps backups ${id}\` gives the keys.`,
    );
  if (!yes)
    return {
      text: `This would overwrite the disk of ${hostname} with the backup ${key}. All that was written since that backup would be lost.\nNothing was changed. Add --yes to restore it.`,
      fields: { backup: key, restored: false },
    };
  let failedBefore = 0;
  await server.send(
    "the restore",
    () => api.vps.restoreBackup(id, key, incremental ? "incremental" : undefined),
    async () => (failedBefore = (await api.vps.tasks(id)).failed),
  );
  await server.afterTask("the restore");
  const { failed, locked } = await api.vps.tasks(id);
  if (failed > failedBefore)
    throw new MijnHostError(`The restore of ${hostname} has failed. Look for the cause in the control panel.`);
  const text =
    locked === undefined
      ? `The API has taken the restore of ${hostname}, and does not show when it has finished. Check the control panel.`
      : `${hostname} is restored from the backup ${key}.`;
  return { text, fields: { backup: key, restored: locked === undefined ? undefined : true } };
}
