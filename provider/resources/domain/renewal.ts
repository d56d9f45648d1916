// What a domain costs each year, for the lines that start or end that cost.
import { ignoring } from "../../api/errors";
import { asciiName } from "../../api/names";
import { Cost } from "../../framework/format/lines";
import { Context } from "../../framework/resource/context";
import { sharedRead } from "../../framework/resource/shared-read";
import { write } from "../../framework/resource/steps";
import { DomainState, DomainStep } from "./fields";

export const extensionOf = (name: string): string => name.slice(name.indexOf(".") + 1);

const listings = sharedRead(async (api, extension) =>
  (await api.domains.extensions(extension)).find((each) => asciiName(each.extension).replace(/^\./, "") === extension),
);

/** The prices of a domain's extension. Undefined when mijn.host does not offer it. */
export const listingOf = (context: Context, name: string) => context.shared(listings, extensionOf(name)).get();

/** Only the order shows a premium price, so state keeps that. */
export async function renewalPriceOf(context: Context<DomainState>, name: string): Promise<number | undefined> {
  const { premium, renewalPrice } = context.state.owned;
  return premium ? renewalPrice : (await listingOf(context, name).catch(ignoring("forbidden")))?.renewPrice;
}

export const yearly = (euros: number | undefined): Cost => ({ euros, per: "year" });

export const cancellation = (name: string) => ({ says: `Cancels ${name} at the end of its period.`, loses: true });

export const cancelStep = (name: string, euros: number | undefined): DomainStep =>
  write(`the cancellation of ${name}`, {
    ...cancellation(name),
    cost: yearly(euros),
    saves: true,
    send: ({ api }) => api.domains.cancel(name),
  });

export const undoCancelStep = (name: string, euros: number | undefined): DomainStep =>
  write(`undoing the cancellation of ${name}`, {
    says: `Undoes the cancellation of ${name}, so that it renews.`,
    cost: yearly(euros),
    send: ({ api }) => api.domains.undoCancel(name),
  });
