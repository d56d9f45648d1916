import { randomUUID } from "node:crypto";
import { Context } from "../../framework/resource/context";
import { defineResource } from "../../framework/resource/lifecycle";
import { Sender, warning, write } from "../../framework/resource/steps";
import { messageOf } from "../../shared/errors";
import { Session } from "../../ssh/session";
import { inputs, outputs, Owned, SetupState, SetupStep } from "./fields";
import { ensureKeys, ownKeyLine } from "./keys";
import { lockOfServer, mayReach, plan, reinstallSince } from "./plan";

const ON_DELETE =
  "Removes its own key from the server, if that can be reached. The files, the other keys and all that the script did stay.";

/** It tries once, so that a server which is gone holds nothing up. */
function removalOfOwnKey(context: Context<SetupState>): SetupStep[] {
  const { declared, owned } = context.state;
  const { key, login } = owned;
  if (!key || !login || !mayReach(context, login.address)) return [];
  const remove = async () => {
    const { hostKey } = login;
    const session = await Session.open({
      ...login,
      privateKeys: [key],
      expectedKey: hostKey,
      trusts: (found) => found === hostKey,
    });
    if (!(session instanceof Session)) throw new Error(`${login.address} took no login with it.`);
    await ensureKeys(session, [], [ownKeyLine(key)], () => {}).finally(() => session.close());
  };
  const send = async ({ say }: Sender) => {
    await context
      .shared(lockOfServer, declared.vpsId)
      .runExclusive(remove)
      .catch((error: unknown) => {
        const says = `The resource's own key may still be on the server, where it has the comment pulumi-mijnhost. ${messageOf(error)}`;
        say([warning(says)]);
      });
  };
  return [write("the removal of its own key", { send, confirmsItself: "last" })];
}

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "VpsSetup",
  description:
    "Sets a server up over SSH, as root: it adds keys, writes files, and then runs one script. It does so again when those change, and after the `Vps` has been reinstalled. A preview and a refresh never log in, so changes on the server are not seen as drift.",
  onDelete: ON_DELETE,
  example: {
    vpsId: "${server.vpsId}",
    rootPassword: "${server.currentRootPassword}",
    script: "apt-get update && apt-get install -y nginx",
  },
  slow: true,
  inputs,
  outputs,

  reasonToPlan: ({ vpsId }, { owned }, program) => (reinstallSince(program, vpsId, owned) ? "pending" : undefined),
  async plan(context) {
    const { hostKey } = context.inputs;
    const { key, login } = context.state.owned;
    return {
      seen: { hostKey: hostKey ?? login?.hostKey, privateKeyPem: key },
      steps: await plan(context),
    };
  },
  read: () => Promise.resolve({}),
  newId: () => `vps-setup-${randomUUID()}`,

  deleteEffects: () => [{ says: ON_DELETE }],
  planDelete: (context) => Promise.resolve(removalOfOwnKey(context)),
});
