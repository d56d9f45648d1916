import { isApiError } from "./errors";
import { optionalId, roleIds } from "./ids";
import { asciiName } from "./names";
import { readOrderId } from "./orders";
import { listAll } from "./paging";
import { decode, toSnakeCase } from "./shapes/decode";
import * as shapes from "./shapes/domains";
import { Turns } from "./sharing";
import { asFlag, need, pick, pickText } from "./tolerant";
import { path, Transport } from "./transport";
import { DomainAvailability, DomainContactIds, DomainDetails, DomainExtension, DomainSummary } from "./types";

export interface DomainOrder {
  domain: string;
  type: "register" | "transfer";
  transferCode?: string;
  /** The alias of a nameserver profile. */
  nameserver?: string;
  dnsTemplateId?: string;
  profile?: DomainContactIds;
  acceptPremiumPrice?: number;
}

/** Omitted keys stay as they are. */
export interface DomainUpdate {
  /** The alias of a nameserver profile; `default-mijnhost` is the host's own. */
  nameserver?: string;
  isLocked?: boolean;
  profile?: DomainContactIds;
  dnssec?: { enabled: boolean; flags?: number; alg?: number; protocol?: number; pubKey?: string };
  forwarder?: { enabled: boolean; type?: number; url?: string };
  tags?: string[];
}

const AVAILABILITY_GAP_MS = 250;
const LONGEST_AVAILABILITY_GAP_MS = 8000;

export class DomainsApi {
  private readonly availabilityTurns = new Turns();
  private availabilityGapMs = AVAILABILITY_GAP_MS;
  private lastAvailabilityAt = 0;

  /** @internal */
  constructor(private readonly transport: Transport) {}

  async list(tags?: string[]): Promise<DomainSummary[]> {
    const rows = await listAll(this.transport, "/domains/", ["domains"], { tags: tags?.join(",") || undefined });
    return rows.map((row) => decode(shapes.DomainSummary, row));
  }

  async get(domain: string): Promise<DomainDetails> {
    const data = await this.transport.get(path`/domains/${asciiName(domain)}`);
    const handle = (role: string) =>
      pickText(pick(pick(data, "handles"), role), "handle_id")?.replace(/^0$/, "") || undefined;
    return decode(shapes.DomainDetails, data, {
      contacts: Object.fromEntries(Object.keys(shapes.DomainContactIds.shape).map((role) => [role, handle(role)])),
      forwarder: asFlag(pick(data, "forwarder_enabled")) ? pick(data, "forwarder") : undefined,
    });
  }

  /** Like `get`, but undefined when the domain is proven not to be in the account. */
  find(domain: string): Promise<DomainDetails | undefined> {
    return this.unlessGone(domain, this.get(domain));
  }

  /** The result of a request about a domain, or undefined when it is denied and the list lacks the domain too. */
  async unlessGone<T>(domain: string, request: Promise<T>): Promise<T | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!isApiError(error, "not-found")) throw error;
      if ((await this.list()).some((row) => asciiName(row.domain) === asciiName(domain))) throw error;
      return undefined;
    }
  }

  /** A success does not prove a change: read the domain back. */
  async update(domain: string, { isLocked, profile, ...rest }: DomainUpdate): Promise<void> {
    await this.transport.send(
      "PUT",
      path`/domains/${asciiName(domain)}`,
      { ...rest, is_locked: isLocked, profile: roleIds(profile) },
      "always",
    );
  }

  /** Charges the account at once. Returns the order id, if the answer holds one. */
  async order(order: DomainOrder): Promise<string | undefined> {
    const body = {
      ...order,
      domain: asciiName(order.domain),
      dnsTemplateId: optionalId(order.dnsTemplateId),
      profile: roleIds(order.profile),
    };
    return readOrderId(await this.transport.send("POST", "/domains/order", toSnakeCase(body)));
  }

  /** Stops renewal. */
  async cancel(domain: string): Promise<void> {
    await this.transport.send("DELETE", path`/domains/${asciiName(domain)}`);
  }

  async undoCancel(domain: string): Promise<void> {
    await this.transport.send("PUT", path`/domains/${asciiName(domain)}/cancel-delete`);
  }

  async authCode(domain: string): Promise<string> {
    const data = await this.transport.get(path`/domains/${asciiName(domain)}/auth-code`);
    return need(pickText(data, "auth_code"), "the auth code", data);
  }

  /** Checks go one at a time, and further apart after each 429, as the limit is not published. */
  availability(domain: string): Promise<DomainAvailability> {
    return this.availabilityTurns.take(() => this.pacedAvailability(path`/domains/availability/${asciiName(domain)}`));
  }

  private async pacedAvailability(target: string): Promise<DomainAvailability> {
    const { pace } = this.transport;
    await pace.sleep(this.lastAvailabilityAt + pace.scaled(this.availabilityGapMs) - Date.now());
    const data = await this.transport.send("GET", target, undefined, "never").catch((error: unknown) => {
      if (!isApiError(error) || !error.transient) throw error;
      if (error.kind === "rate-limit")
        this.availabilityGapMs = Math.min(this.availabilityGapMs * 2, LONGEST_AVAILABILITY_GAP_MS);
      const wait = Math.min(error.retryAfterMs ?? pace.scaled(this.availabilityGapMs), 120_000);
      return pace.sleep(wait).then(() => this.transport.get(target));
    });
    this.lastAvailabilityAt = Date.now();
    return decode(shapes.DomainAvailability, data, {
      available: /^(available|free)$/i.test(pickText(data, "status") ?? ""),
    });
  }

  async extensions(search?: string): Promise<DomainExtension[]> {
    const rows = await listAll(this.transport, "/domains/extensions/", ["extensions"], { search });
    return rows.map((row) => decode(shapes.DomainExtension, row));
  }

  /** Prices and registry requirements, in an undescribed form. */
  extension(extension: string): Promise<unknown> {
    return this.transport.get(path`/domains/extensions/${asciiName(extension).replace(/^\./, "")}`);
  }
}
