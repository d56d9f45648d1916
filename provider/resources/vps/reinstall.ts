// A reinstall wipes the disk, so it needs a raised count, and like an order it is sent at most once.
import { VpsInstance } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { isRefused, note, own, refuse, Sender, warning, write } from "../../framework/resource/steps";
import { isSpelt, spellings } from "../../orders/catalogue";
import { isRefusal, messageOf, MijnHostError } from "../../shared/errors";
import { planBackup } from "./backup";
import { chooseImage, sameItems, spellingsOf } from "./catalogue";
import { Spellings, VpsContext, VpsState, VpsStep } from "./fields";
import { correctionOf, recordUnchecked, uncheckedInputs } from "./specs";

/** Undefined when the server's details do not show its image. */
export const runs = (server: VpsInstance | undefined, [image]: Spellings): boolean | undefined =>
  server?.image.length ? server.image.some((name) => isSpelt(image, name)) : undefined;

async function reinstallStep(context: Context, name: string, count: number, { owned }: VpsState): Promise<VpsStep> {
  const image = await chooseImage(context, name);
  if (isRefused(image)) return image;
  const send = async ({ api, say }: Sender) => {
    const currentRootPassword = await api.vps.reinstall(owned.vpsId as string, image.id).catch((error: unknown) => {
      if (isRefusal(error)) throw error;
      throw new MijnHostError(
        `It is unclear whether the server ${owned.vpsId} was reinstalled, and the request is not sent again. ${messageOf(error)} Check the control panel: ` +
          `if it was, raise rootPasswordVersion for a known password and run again; if not, set reinstallCount to ${count + 1}.`,
      );
    });
    if (currentRootPassword === undefined)
      say([warning("The API gave no new root password. To get one, raise rootPasswordVersion.")]);
    const specs = { ...owned.specs, image: [spellings(image)] };
    return { owned: { specs, reinstalling: undefined, backup: undefined }, seen: { currentRootPassword } };
  };
  return write("the reinstall", {
    says: `Reinstalls the server with ${name}, which wipes its disk. Afterwards, log in as root with currentRootPassword, as a reinstall takes no SSH key.`,
    loses: true,
    first: {
      owned: {
        highestReinstall: count,
        reinstalledAt: Date.now(),
        reinstalling: [spellings(image)],
        // After two reinstalls without an answer, the image from before both is only one of three that it may have.
        specs: owned.reinstalling ? { ...owned.specs, image: undefined } : owned.specs,
      },
      seen: { currentRootPassword: undefined },
    },
    once: true,
    send,
  });
}

/**
 * After a reinstall whose answer was lost, the server has either its old image or the one that was `sent`. Undefined when
 * that is left open, as another reinstall follows.
 */
function settleDoubt(context: VpsContext, server: VpsInstance, sent: Spellings): VpsStep | undefined {
  const { image, reinstallCount: count = 0 } = context.inputs;
  const { specs, highestReinstall: highest = 0 } = context.state.owned;
  const settled = (installed: Spellings | undefined): VpsStep =>
    own({
      owned: { specs: { ...specs, image: installed }, reinstalling: undefined },
      says: "The answer to the last reinstall was lost, so the root password is not known. To get one, raise rootPasswordVersion. If the disk was not wiped, raise reinstallCount.",
      warns: true,
    });
  const shown = runs(server, sent);
  if (shown !== undefined) return settled(shown ? sent : specs?.image);
  if (specs?.image && sameItems(specs.image, sent)) return settled(sent);
  if (count > highest) return undefined;
  if (image === undefined) return settled(undefined);
  // The error said to run again if the server was reinstalled.
  if (count === highest && sameItems(sent, [[image]])) return settled(sent);
  const name = sent[0]?.at(-1);
  return refuse(
    `The image of the server ${server.vpsId} is not known: the answer to its reinstall with ${name} was lost, and the API does not show the image. ` +
      `Look on the server. Then omit image for one \`pulumi up\`, and afterwards declare the one that it runs. ` +
      `To wipe the disk and install ${image} instead, set reinstallCount to ${highest + 1}.`,
  );
}

/** Without a reinstall, the declared image must be the one that the server has. */
async function planImage(context: VpsContext, server?: VpsInstance): Promise<VpsStep[]> {
  const { state, inputs, before } = context;
  const { owned, declared } = state;
  const { image } = inputs;
  const noted = owned.specs?.image;
  const isDoubted = context.changed("image") || before.owned.reinstalling;
  if (image === undefined || (noted ? sameItems(noted, [[image]]) : !isDoubted)) return [];
  const spelt = await spellingsOf(context, "image", [image]);
  const fits = runs(server, spelt) ?? (noted && sameItems(noted, spelt));
  if (fits) return [own({ owned: { specs: { ...owned.specs, image: spelt } } })];
  const said = uncheckedInputs(before).includes("image") ? declared.image : undefined;
  const actual = server?.image[0] ?? noted?.[0]?.at(-1) ?? said;
  if (fits === undefined && sameItems([[actual ?? image]], spelt)) return [recordUnchecked("image", "image", state)];
  const isAdopted = !before.owned.vpsId && inputs.adoptId !== undefined;
  if (declared.reinstallCount === undefined || isAdopted)
    return [
      warning(
        `The server runs ${actual}, not the declared ${image}. It is left as it is; raise reinstallCount to reinstall.`,
      ),
    ];
  return [
    refuse(
      `Changing image from "${actual}" wipes the disk. To consent, set reinstallCount to ${(owned.highestReinstall ?? 0) + 1}; otherwise restore or omit image.${fits === undefined ? ` ${correctionOf("image")}` : ""}`,
    ),
  ];
}

/**
 * After 3, 1 and then 2, the count is raised but not above its highest. So nothing is wiped, and the user must hear
 * that.
 */
function explainIdleCount(count: number, highest: number, { id, declared, owned }: VpsState): VpsStep[] {
  // The count of a reinstall that this update sends, or that the last one may have sent, is not idle.
  const isSpent =
    owned.reinstalling || (owned.vpsId && count > (owned.highestReinstall ?? declared.reinstallCount ?? count));
  if (id === "" || isSpent || count <= (declared.reinstallCount ?? 0)) return [];
  return [
    warning(
      declared.reinstallCount === undefined
        ? `The run that imports a server never reinstalls it, so reinstallCount is only recorded. To reinstall, raise it to ${count + 1} afterwards.`
        : `reinstallCount ${count} has been used before, so it reinstalls nothing. To wipe the disk and reinstall, raise it to ${highest + 1}.`,
    ),
  ];
}

/** There is no `server` while its order is pending. */
export async function planReinstall(context: VpsContext, server?: VpsInstance): Promise<VpsStep[]> {
  const { owned, declared } = context.state;
  const { reinstallCount: count, image, backupBeforeReinstall } = context.inputs;
  if (count === undefined)
    return [note("May reinstall the server, which wipes its disk: reinstallCount is not known yet.", { loses: true })];
  // The count that an adoption or import starts with is only recorded.
  const highest = owned.highestReinstall;
  if (highest === undefined) return [own({ owned: { highestReinstall: declared.reinstallCount ?? count } })];
  const doubt = owned.reinstalling && server && settleDoubt(context, server, owned.reinstalling);
  if (doubt) return [doubt];
  if (count <= highest)
    return [...explainIdleCount(count, highest, context.before), ...(await planImage(context, server))];
  if (count > highest + 1)
    return [
      refuse(
        `reinstallCount jumps from ${highest} to ${count}. To wipe the disk and reinstall, set reinstallCount to ${highest + 1}.`,
      ),
    ];
  if (!context.given("image")) return [refuse("A reinstall needs an image. Set image, or lower reinstallCount again.")];
  const reinstall =
    image === undefined
      ? note("Reinstalls the server, which wipes its disk.", { loses: true })
      : await reinstallStep(context, image, count, context.state);
  if (!backupBeforeReinstall) return [reinstall];
  return [
    note("Makes a backup of the server first, and wipes nothing unless that backup has finished."),
    ...(server ? await planBackup(context, server.vpsId) : []),
    reinstall,
  ];
}
