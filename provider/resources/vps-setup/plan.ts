// What a server still needs. The plan itself never logs in: one write does it all.
import { Mutex } from "async-mutex";
import { isIPv4 } from "node:net";
import { VpsInstance } from "../../api/types";
import { ServerFact } from "../../facts/server";
import { Program } from "../../framework/program/fact";
import { Context, Service } from "../../framework/resource/context";
import { where } from "../../framework/resource/field";
import { missingForNow, note, own, refuse, write } from "../../framework/resource/steps";
import { digestOf } from "../../shared/digest";
import { mayConnectTo } from "../../shared/settings";
import { newSshKey } from "../../ssh/private-key";
import { Outputs, Owned, SetupContext, SetupState, SetupStep } from "./fields";
import { WAYS_IN } from "./login";
import { setUp, visitOf } from "./set-up";
import { describeWork, digestOfFile, Done, droppedPaths, leaving, workLeft } from "./work";

const NOTHING_DONE = { ensuredKeys: undefined, written: undefined, ran: undefined };

const reach: Service<(address: string) => boolean> =
  ({ settings }) =>
  (address) =>
    mayConnectTo(settings, address);
export const mayReach = (context: Context, address: string): boolean => context.service(reach)(address);
export const lockOfServer = () => new Mutex();

/** The time of a reinstall since the last login. `Infinity` is one that this run has yet to send. */
export function reinstallSince(program: Program, vpsId: string | undefined, owned: SetupState["owned"]) {
  const { reinstalledAt, willReinstall, changes } = program.find(ServerFact, vpsId ?? "") ?? {};
  const { visitedAt, afterReinstall } = owned;
  if (visitedAt === undefined) return undefined;
  if (willReinstall && changes) return Infinity;
  // Two machines' clocks may differ, so they are compared only where nothing better is known.
  const isNew = afterReinstall === undefined ? (reinstalledAt ?? 0) > visitedAt : reinstalledAt !== afterReinstall;
  return isNew ? reinstalledAt : undefined;
}

const addressOf = ({ addresses }: VpsInstance) => (addresses.find(({ ip }) => isIPv4(ip)) ?? addresses[0])?.ip;

/** A rehearsal notes the work as done, so that its previews settle as real ones do. */
function rehearse(context: SetupContext, address: string): SetupStep {
  const { authorizedKeys, files = [], script = "" } = context.inputs;
  const written = Object.fromEntries(files.map((file) => [file.path, digestOfFile(file)]));
  return write("the rehearsal of the set-up", {
    says: `This is a rehearsal, and ${address} is not on loopback, so nothing is set up on that server.`,
    send: () =>
      Promise.resolve({
        owned: { ensuredKeys: authorizedKeys, written, ran: digestOf(script, 64), ...visitOf(context) },
      }),
    local: true,
  });
}

async function planLogin(context: SetupContext, vpsId: string, done: Done, reinstalledAt?: number): Promise<SetupStep> {
  const server = await context.api.vps.find(vpsId);
  if (!server) return refuse(`This account has no server ${vpsId}. Give the vpsId of a Vps.`);
  const address = addressOf(server);
  if (address === undefined)
    return missingForNow(
      `The API shows no address of the server ${vpsId}. Run again, or see what \`mijnhost doctor\` says.`,
    );
  if (server.powerState === "stopped")
    return missingForNow(
      `The server ${vpsId} is stopped. Set powerState: "running" on its Vps, and run \`pulumi up --refresh\`.`,
    );
  if (!mayReach(context, address)) return rehearse(context, address);
  return write(`the set-up of the server ${vpsId}`, {
    send: setUp(context, address, done, reinstalledAt),
    confirmsItself: true,
    keepsLock: true,
  });
}

export async function plan(unlocked: SetupContext): Promise<SetupStep[]> {
  const { inputs, known, given, state, program } = unlocked;
  const { vpsId, hostKey } = inputs;
  const { owned } = state;
  // Two resources for one server would rewrite the same authorized_keys.
  const context = await unlocked.lock(unlocked.shared(lockOfServer, vpsId));
  const reinstalledAt = reinstallSince(program, vpsId, owned);
  const isAnew =
    reinstalledAt !== undefined || (hostKey !== undefined && hostKey !== (owned.login?.hostKey ?? hostKey));
  const done: Done = isAnew ? NOTHING_DONE : { ensuredKeys: owned.ensuredKeys, written: owned.written, ran: owned.ran };
  const left = workLeft(inputs, done);
  const lines = [
    ...(isAnew ? [note("Sets the server up anew, as it has been reinstalled or has another host key.")] : []),
    ...describeWork(context, done),
  ];
  if (!left.keys && left.files.length === 0 && !left.script && known("authorizedKeys", "files", "script")) {
    const login = owned.login && { ...owned.login, port: inputs.port ?? owned.login.port };
    const forgetting = (path: string) =>
      own<Owned>({
        owned: { written: where(owned.written ?? {}, (other) => other !== path) as Owned["written"] },
        says: leaving(path),
      });
    return [own({ owned: { login } }), ...droppedPaths(inputs, done).map(forgetting)];
  }
  if (reinstalledAt === Infinity && hostKey !== undefined)
    return [
      refuse(
        "Nothing was changed: the reinstall gives the server a new host key, which hostKey would refuse. Remove hostKey for this run.",
      ),
    ];
  const hasOwnWayIn = owned.visitedAt !== undefined && reinstalledAt === undefined;
  const hasPassword = inputs.rootPassword ? true : !known("rootPassword");
  if (!hasOwnWayIn && !hasPassword && !given("privateKeyPem"))
    return [refuse(`There is no way into the server, as its root password is not known. ${WAYS_IN}`)];
  if (vpsId === undefined) return lines;
  const makeKey = async () => ({ owned: { key: await newSshKey() } });
  // The key is made first, so that a run which fails after adding it still saves it.
  const keySteps = owned.key
    ? []
    : [write<Owned, Outputs>("the resource's own key", { send: makeKey, local: true, keepsLock: true })];
  return [...lines, ...keySteps, await planLogin(context, vpsId, done, reinstalledAt)];
}
