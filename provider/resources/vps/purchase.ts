import { note } from "../../framework/resource/steps";
import { spellings } from "../../orders/catalogue";
import { beginOrder } from "../../orders/place";
import { planForNamesake } from "./adoption";
import { deliveryOf, serversNamed } from "./delivery";
import { Outputs, Owned, VpsContext, VpsStep } from "./fields";
import { randomPassword, spendVersion } from "./password";
import { quoteOrder } from "./quote";
import { orderedSpecs } from "./specs";

export async function planOrder(context: VpsContext): Promise<VpsStep[]> {
  const { inputs } = context;
  const { owned } = context.state;
  const { hostname, sshKeyId, retryOrder, reinstallCount = 0 } = inputs;
  const { quote, image, refusals } = await quoteOrder(context);
  const delivery = deliveryOf(context, hostname);
  const {
    existing: namesakes,
    waits,
    place,
  } = await beginOrder(context, delivery, (freshness) => serversNamed(context, hostname, freshness));
  // A server that is there already needs no quote, and its product may have left the catalogue.
  if (namesakes.length > 0) return planForNamesake(context, namesakes);
  if (refusals.length > 0) return refusals;
  const unpriced = "Orders a server whose price is not known yet; maxMonthlyPrice is held against it before the order.";
  if (!quote) return [note(unpriced, { cost: { per: "month" } })];
  const complete = context.known("customizations", "extraSoftware", "backupStorage", "uplinkSpeed", "ddosProtection");
  const says = quote.says + (complete ? "" : " Options that are not known yet come on top.");
  const cost = { euros: complete ? quote.monthly : undefined, per: "month" } as const;
  if (!image || hostname === undefined) return [note(says, { cost }), ...quote.warnings];

  const needsPassword = !quote.isManaged && !context.given("sshKeyId") && !context.given("rootPassword");
  const rootPassword = needsPassword ? randomPassword() : inputs.rootPassword;
  const body = { ...quote.options, imageId: image.id, hostname, sshKeyId };
  const order = place<{ hostname: string }, Owned, Outputs>({
    says,
    cost,
    retryOrder,
    order: { body },
    first: {
      owned: {
        specs: { ...(await orderedSpecs(context, inputs)), image: [spellings(image)] },
        highestReinstall: Math.max(reinstallCount, owned.highestReinstall ?? 0),
        ...spendVersion(context),
        lastSet: { hostname, powerState: "running" },
      },
      seen: { monthlyPrice: quote.monthly, currentRootPassword: rootPassword },
    },
    send: ({ vps }) => vps.order({ ...body, rootPassword }),
  });
  return [...waits, order, ...quote.warnings];
}
