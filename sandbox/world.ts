import { SandboxAccount } from "./account";
import { SandboxAuthority } from "./acme/objects";
import { issue, requestedNames } from "./authority";
import { Behaviour } from "./behaviour";
import { OWN_NAMESERVERS } from "./catalogue";
import { inDays } from "./dates";
import { keyOf, SandboxKey } from "./dns/keys";
import { holdDelegation, OUTSIDE_NAMESERVERS, OutsideZone, zoneAt } from "./dns/registry";
import { OutsideDomain, SandboxCharge, SandboxDomain, SandboxOrder } from "./objects";
import { SandboxZone } from "./zone";

/** All state of one sandbox, and the passing of time in it. */
export class World {
  readonly accounts: SandboxAccount[] = [];
  readonly ledger: SandboxCharge[] = [];
  readonly outsideZones: OutsideZone[] = [];
  outsideDomains: OutsideDomain[] = [];
  readonly acme = new SandboxAuthority();
  readonly acmeStaging = new SandboxAuthority();
  /** @internal Its slow work, which a test on a virtual clock must wait for. */
  authority = { issue, requestedNames };
  availabilityChecks: number[] = [];
  private lastId = 1000;
  private lastOrderId = 1000;
  private draws = 0;

  constructor(readonly behaviour: Behaviour) {}

  addAccount(apiKey: string): SandboxAccount {
    const account = new SandboxAccount(apiKey, 70_001 + this.accounts.length, () => ++this.lastId);
    this.accounts.push(account);
    return account;
  }

  addOutsideZone(name: string, nameservers = OUTSIDE_NAMESERVERS, keys: SandboxKey[] = []): SandboxZone {
    const zone = new SandboxZone(name);
    this.outsideZones.push({ zone, nameservers, keys });
    return zone;
  }

  addOutsideDomain(name: string, { nameservers = OUTSIDE_NAMESERVERS, signed = false } = {}): OutsideDomain {
    const keys = signed ? [keyOf(nameservers.join(), name)] : [];
    const hosted = { zone: new SandboxZone(name), nameservers, keys };
    const domain = { ...hosted, name, dnssec: keys[0] };
    this.outsideZones.push(hosted);
    this.outsideDomains.push(domain);
    return domain;
  }

  handOver(name: string): OutsideDomain {
    const account = this.accounts.find(({ domains }) => domains.some((domain) => domain.name === name));
    if (!account) throw new Error(`No sandbox account has the domain ${name}.`);
    const { nameservers = OWN_NAMESERVERS, dnssec } = account.domain(name);
    account.domains = account.domains.filter((domain) => domain.name !== name);
    const { zone, keys } = zoneAt(this, name, nameservers);
    const domain = { name, nameservers, dnssec, zone, keys };
    this.outsideDomains.push(domain);
    return domain;
  }

  /** From 0 up to 1, and the same series for the same seed. */
  random(): number {
    const wave = Math.sin(this.behaviour.seed * 7919 + ++this.draws) * 10_000;
    return wave - Math.floor(wave);
  }

  /** Charges at once. Nothing is known to merge a repeated order, so each is charged. */
  placeOrder(
    account: SandboxAccount,
    order: Pick<SandboxOrder, "kind" | "name" | "deliver">,
    description: string,
    euros: number,
  ): { order_id: number } {
    const id = (this.lastOrderId = this.behaviour.idsOverlap ? this.lastOrderId + 1 : account.nextId());
    account.orders.push({ ...order, id, state: "open", placedAt: Date.now() });
    this.ledger.push({
      customerNumber: account.customerNumber,
      orderId: id,
      kind: order.kind,
      description,
      euros: Math.round(euros * 100) / 100,
      refunded: false,
    });
    return { order_id: id };
  }

  /** Carries out what has fallen due. */
  advance(now = Date.now()): void {
    const { orderMs, transferMs, reissueBeforeDays } = this.behaviour;
    for (const account of this.accounts) {
      for (const order of account.orders)
        if (order.state === "open" && !order.error && order.placedAt + orderMs <= now) this.process(order);
      for (const { id, issued, endDate } of account.certificates) {
        const isDue = issued && reissueBeforeDays !== undefined && issued.to <= inDays(reissueBeforeDays);
        if (isDue && endDate > issued.to && endDate > inDays(0)) account.reissueCertificate(id);
      }
      for (const domain of account.domains) {
        if (domain.status === "pending_transfer" && (domain.transferStartedAt ?? now) + transferMs <= now)
          this.completeTransfer(domain);
      }
    }
  }

  /** The key stays at the registry, whatever becomes of the nameservers. */
  private completeTransfer(domain: SandboxDomain): void {
    const outside = this.outsideDomains.find(({ name }) => name === domain.name);
    this.outsideDomains = this.outsideDomains.filter((each) => each !== outside);
    if (outside) holdDelegation(this, domain, outside);
    Object.assign(domain, { status: "active", dnssec: outside?.dnssec ?? domain.dnssec });
  }

  private process(order: SandboxOrder): void {
    order.error = this.behaviour.orderFailure;
    order.state = order.error ? "failed" : "done";
    if (!order.error) return order.deliver();
    for (const charge of this.ledger) if (charge.orderId === order.id) charge.refunded = true;
  }
}
