// A reinstall wipes the disk, so it needs a raised count, and like an order it is sent at most once.
import { MijnHostClient } from "../../api/client";
import { isRefusal, messageOf, MijnHostError } from "../../api/errors";
import { VpsInstance } from "../../api/types";
import { Context } from "../../framework/context";
import { warning } from "../../framework/plan";
import { isSpelt, spellings } from "../../orders/catalogue";
import { planBackup } from "./backup";
import { chooseImage, sameEntries, spellingsOf } from "./catalogue";
import { Spellings, VpsState, VpsStep, VpsWanted } from "./fields";
import { correctionOf, isUnchecked, recordUnchecked } from "./unchecked";

/** Undefined when the server's details do not show its image. */
export const runs = (server: VpsInstance | undefined, [image]: Spellings): boolean | undefined =>
  server?.image.length ? server.image.some((name) => isSpelt(image, name)) : undefined;

async function reinstallStep(
  context: Context,
  name: string,
  count: number,
  { owned, observed }: VpsState,
): Promise<VpsStep> {
  const image = await chooseImage(context, name);
  const send = async ({ vps }: MijnHostClient) => {
    try {
      observed.currentRootPassword = await vps.reinstall(owned.vpsId as string, image.id);
    } catch (error) {
      if (isRefusal(error)) throw error;
      observed.currentRootPassword = undefined;
      throw new MijnHostError(
        `It is unclear whether the server ${owned.vpsId} was reinstalled, and the request is not sent again. ${messageOf(error)} Check the control panel: ` +
          `if it was, reset the root password there and run again; if not, set reinstallCount to ${count + 1}.`,
      );
    }
    Object.assign(owned, { specs: { ...owned.specs, image: owned.reinstalling }, reinstalling: undefined });
    if (observed.currentRootPassword === undefined)
      context.log.warn("The API gave no new root password. Reset it in the control panel.");
  };
  const note = { highestReinstall: count, reinstalling: [spellings(image)] };
  return {
    says: `Reinstalls the server with ${name}, which wipes its disk. Afterwards, log in as root with currentRootPassword, as a reinstall takes no SSH key.`,
    loses: true,
    write: { what: "the reinstall", note, once: true, send },
  };
}

/** After a reinstall whose answer was lost: the server's details settle which image it has or, lacking those, the program. */
function settleDoubt(image: string | undefined, { owned }: VpsState, server: VpsInstance | undefined): VpsStep[] {
  const sent = owned.reinstalling;
  if (!sent || !server) return [];
  const installed = runs(server, sent) ?? (image !== undefined && sameEntries(sent, [[image]]));
  Object.assign(owned, { specs: installed ? { ...owned.specs, image: sent } : owned.specs, reinstalling: undefined });
  return [
    warning(
      "The answer to the last reinstall was lost, so the root password is not known. If the disk was not wiped, raise reinstallCount.",
    ),
  ];
}

/** Without a reinstall, the declared image must be the one that the server has. */
async function planImage(
  context: Context,
  wanted: VpsWanted,
  { owned, declared }: VpsState,
  server: VpsInstance | undefined,
  isNew: boolean,
  doubted: boolean,
) {
  const { image } = wanted.inputs;
  const noted = owned.specs?.image;
  if (image === undefined || (noted ? sameEntries(noted, [[image]]) : !wanted.changed("image") && !doubted)) return [];
  const spelt = await spellingsOf(context, "image", [image]);
  const fits = runs(server, spelt) ?? (noted && sameEntries(noted, spelt));
  if (fits) owned.specs = { ...owned.specs, image: spelt };
  const actual = server?.image[0] ?? noted?.[0]?.at(-1) ?? (isUnchecked("image", owned) ? declared.image : undefined);
  if (fits === undefined && sameEntries([[actual ?? image]], spelt)) return [recordUnchecked("image", "image", owned)];
  if (fits) return [];
  if (isNew)
    return [
      warning(
        `The server runs ${actual}, not the declared ${image}. It is left as it is; raise reinstallCount to reinstall.`,
      ),
    ];
  const next = (owned.highestReinstall ?? 0) + 1;
  return [
    {
      refusal: `Changing image from "${actual}" wipes the disk. To consent, set reinstallCount to ${next}; otherwise restore or omit image.${fits === undefined ? ` ${correctionOf("image")}` : ""}`,
    },
  ];
}

/** A raised count that reinstalls nothing must not pass in silence. */
function explainIdleCount(count: number, highest: number, { id, declared }: VpsState): VpsStep[] {
  if (id === "" || count <= (declared.reinstallCount ?? 0)) return [];
  return [
    warning(
      declared.reinstallCount === undefined
        ? `The run that imports a server never reinstalls it, so reinstallCount is only recorded. To reinstall, raise it to ${count + 1} afterwards.`
        : `reinstallCount ${count} has been used before, so it reinstalls nothing. To wipe the disk and reinstall, raise it to ${highest + 1}.`,
    ),
  ];
}

export async function planReinstall(
  context: Context,
  wanted: VpsWanted,
  state: VpsState,
  server?: VpsInstance,
): Promise<VpsStep[]> {
  const { owned, declared } = state;
  const { reinstallCount: count, image } = wanted.inputs;
  if (count === undefined)
    return [{ says: "May reinstall the server, which wipes its disk: reinstallCount is not known yet.", loses: true }];
  // The count that an adoption or import starts with is only recorded.
  const isNew = declared.reinstallCount === undefined;
  const highest = (owned.highestReinstall ??= declared.reinstallCount ?? count);
  const doubt = settleDoubt(image, state, server);
  if (count > highest + 1)
    return [
      {
        refusal: `reinstallCount jumps from ${highest} to ${count}. To wipe the disk and reinstall, set reinstallCount to ${highest + 1}.`,
      },
    ];
  if (count > highest) {
    if (!wanted.given("image"))
      return [{ refusal: "A reinstall needs an image. Set image, or lower reinstallCount again." }];
    const reinstall: VpsStep =
      image === undefined
        ? { says: "Reinstalls the server, which wipes its disk.", loses: true }
        : await reinstallStep(context, image, count, state);
    const backup = wanted.inputs.backupBeforeReinstall
      ? await planBackup(context, state)
      : { steps: [], finished: true };
    return [...backup.steps, backup.finished ? reinstall : { ...reinstall, write: undefined }];
  }
  return [
    ...doubt,
    // Once the reinstall of this very run is sent, its count is a used one too.
    ...(context.applying || doubt.length > 0 ? [] : explainIdleCount(count, highest, state)),
    ...(await planImage(context, wanted, state, server, isNew, doubt.length > 0)),
  ];
}
