// Whether a domain is in the account, on its way in, or has left, and the steps from there.
import { isHeld, isTransferring } from "../../api/domain-status";
import { ignoring } from "../../api/errors";
import { DomainDetails } from "../../api/types";
import { hasHappened } from "../../framework/resource/state";
import { later, note, own, refuse, wait } from "../../framework/resource/steps";
import { followOrder } from "../../orders/follow";
import { asksRetry } from "../../orders/order";
import { DomainContext, DomainPlan, DomainStep, SETTINGS, SWITCHES } from "./fields";
import { domainOutputs } from "./observe";
import { planOwnership } from "./ownership";
import { deliveryOf, planOrder } from "./purchase";
import { takenOver, track, TRANSFERRING, UNSEEN, wasArriving } from "./registry";
import { planSettings } from "./settings";

export const hasLeft = (name: string): string =>
  `${name} has left this account: it has lapsed, or was transferred. It is not ordered again by itself. Remove this resource from the program or, to get the domain back, give it an orderType and set retryOrder to any new string. Then run \`pulumi up --refresh\`.`;

async function planHeld(context: DomainContext, name: string, domain: DomainDetails): Promise<DomainPlan> {
  const { owned, observed } = context.state;
  const ownership = planOwnership(context, name);
  const last = owned.registry ?? takenOver(UNSEEN);
  if (isTransferring(domain)) {
    const underWay = `The transfer of ${name} is under way. The first \`pulumi up\` after it applies the settings.`;
    const registry = last.transferring ? last : TRANSFERRING;
    const ending = context.inputs.waitForTransfer ? wait(`the transfer of ${name}`) : later(underWay);
    const copied = `The order may already have copied the template of ${name}, so do not count on a later edit of it. A DnsZone writes what is missing, and \`mijnhost zone check --live\` shows it.`;
    const notes = context.given("dnsTemplateId") ? [note(copied)] : [];
    return {
      seen: domainOutputs(domain),
      steps: [ownership, own({ owned: { registry, deferred: SETTINGS } }), ...notes, ending],
    };
  }
  const { registry, says } = await track(context, name, last, domain);
  const { seen, steps } = await planSettings(context, domain, registry);
  // Records that depend on a new domain need its zone.
  const needsZone = domain.managedDns && (observed.price !== undefined || hasHappened(context.state, SWITCHES));
  const writes = steps.some(({ kind }) => kind === "write");
  const lacksZone =
    needsZone && !writes && !(await context.api.dns.records(name).catch(ignoring("not-found", "dns-elsewhere")));
  return {
    seen: { ...domainOutputs(domain), ...seen },
    steps: [
      ownership,
      own({ owned: { registry }, says }),
      ...(lacksZone ? [wait(`the zone of ${name}`)] : []),
      ...steps,
    ],
  };
}

async function planArrival(context: DomainContext, name: string): Promise<DomainStep[]> {
  const { orderType, retryOrder } = context.inputs;
  const { owned } = context.state;
  const orders = context.given("orderType");
  if (owned.order) {
    const steps = await followOrder(context, deliveryOf(context, name), { intent: "go-on", retryOrder });
    const edited =
      orderType !== undefined && orderType !== owned.order.body.type && steps.some(({ kind }) => kind === "wait");
    return edited
      ? [refuse(`An order for ${name} is still pending. Restore orderType until it has delivered.`)]
      : steps;
  }
  // A transfer can fail long after its order is done.
  if (orders && owned.domain !== undefined && wasArriving(context.state))
    return [
      own({
        owned: { domain: undefined, left: true, order: { phase: "failed", body: { type: orderType }, openBefore: [] } },
      }),
    ];
  const wasHere = owned.domain !== undefined || owned.left;
  if (wasHere && !(orders && (asksRetry(retryOrder, owned) || !context.known("retryOrder"))))
    return [refuse(hasLeft(name))];
  if (!orders) return [refuse(`${name} is not in this account. To get it, set orderType to "register" or "transfer".`)];
  return owned.domain === undefined ? planOrder(context, name) : [own({ owned: { domain: undefined, left: true } })];
}

export async function plan(context: DomainContext): Promise<DomainPlan> {
  const name = context.inputs.domainName;
  const orders = context.given("orderType");
  if (name === undefined) {
    const says = `${context.state.id ? "May order" : "Orders"} a domain whose name and price are not known yet.`;
    return { steps: orders ? [note(says, { cost: { per: "once" }, unknown: true })] : [] };
  }
  const domain = context.state.owned.domain !== undefined || !orders ? await context.api.domains.find(name) : undefined;
  return isHeld(domain) ? planHeld(context, name, domain) : { steps: await planArrival(context, name) };
}
