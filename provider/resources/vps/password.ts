// The root password: a random one for an order, and a reset for each raise of rootPasswordVersion.
import { randomBytes } from "node:crypto";
import { note, own, Sender, warning, write } from "../../framework/resource/steps";
import { VpsContext, VpsStep } from "./fields";

/** 144 random bits. The fixed end gives it every kind of character, in case the API asks for that. */
export const randomPassword = (): string => `${randomBytes(18).toString("base64url")}-Aa1`.replace(/^-/, "x");

/** The patch of an order or an adoption, which resets nothing. */
export const spendVersion = ({ inputs, state }: VpsContext) => ({
  highestPasswordVersion:
    Math.max(inputs.rootPasswordVersion ?? 0, state.owned.highestPasswordVersion ?? 0) || undefined,
});

export function planPasswordReset(context: VpsContext, vpsId: string): VpsStep[] {
  const { rootPasswordVersion: version = 0 } = context.inputs;
  const { owned, declared } = context.state;
  const { highestPasswordVersion: highest = 0 } = owned;
  if (!context.known("rootPasswordVersion"))
    return [note("May reset the root password: rootPasswordVersion is not known yet.", { unknown: true })];
  const isImported = context.before.owned.vpsId !== undefined && declared.reinstallCount === undefined;
  const raise = `To reset the root password, raise it to ${Math.max(version, highest) + 1}.`;
  if (version > highest && isImported)
    return [
      own({
        owned: spendVersion(context),
        says: `rootPasswordVersion is only recorded for a server that was imported. ${raise}`,
        warns: true,
      }),
    ];
  const isIdle =
    version > (declared.rootPasswordVersion ?? 0) && version <= (context.before.owned.highestPasswordVersion ?? 0);
  if (version <= highest)
    return isIdle && context.before.owned.vpsId
      ? [warning(`rootPasswordVersion ${version} has been used before. ${raise}`)]
      : [];
  const send = async ({ api, say }: Sender) => {
    const { password, whyNone } = api.vps.passwordIn(await api.vps.resetPassword(vpsId));
    if (whyNone) say([warning(`The root password was reset, and is not known. ${whyNone} ${raise}`)]);
    return { owned: spendVersion(context), seen: { currentRootPassword: password } };
  };
  // A reset whose answer is lost is sent again, as only an answer tells the password.
  const first = { seen: { currentRootPassword: undefined } };
  return [
    write("the reset of the root password", {
      says: "Resets the root password. The old one stops working.",
      first,
      send,
    }),
  ];
}
