import { asFlag, asText, pick, pickText } from "../shared/json";
import { AvailabilityChecks } from "./availability";
import { isApiError } from "./errors";
import { optionalId, roleIds } from "./ids";
import { asciiName, checkNameText } from "./names";
import { listAll } from "./paging";
import { readOrderId } from "./readings/orders";
import { decode, lacking, toSnakeCase } from "./shapes/decode";
import { path, Transport } from "./transport";
import { DomainAvailability, DomainContactIds, DomainDetails, DomainExtension, DomainSummary } from "./types";
import * as shapes from "./shapes/domains";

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

export class DomainsApi {
  /** @internal */
  constructor(
    private readonly transport: Transport,
    private readonly checks: AvailabilityChecks,
  ) {}

  async list(tags?: string[]): Promise<DomainSummary[]> {
    const rows = await listAll(this.transport, "/domains/", "list.domains", { tags: tags?.join(",") || undefined });
    return rows.map((row) => decode(shapes.DomainSummary, row));
  }

  async get(domain: string): Promise<DomainDetails> {
    const data = await this.transport.get(path`/domains/${asciiName(domain)}`);
    const roles = Object.keys(shapes.DomainContactIds.shape).map(
      (role) => [role, pick(pick(data, "handles"), role)] as const,
    );
    const idOf = (handle: unknown) => pickText(handle, "handle_id")?.replace(/^0$/, "") || undefined;
    const forwards = asFlag(pick(data, "forwarder_enabled"));
    const forwarder = forwards ? pick(data, "forwarder") : undefined;
    const details = decode(shapes.DomainDetails, data, {
      contacts: Object.fromEntries(roles.map(([role, handle]) => [role, idOf(handle)])),
      forwarder,
      notShown: lacking({
        ...Object.fromEntries(roles.map(([role, handle]) => [`contacts.${role}`, handle])),
        isLockable: pick(data, "is_lockable"),
        isLocked: pick(data, "is_locked"),
        dnssecEnabled: pick(data, "dnssec_enabled"),
        forwarder: forwards ? forwarder : forwards,
        tags: pick(data, "tags"),
      }),
    });
    return { ...details, messages: details.messages.map(this.transport.reader.redact) };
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
      domain: asciiName(checkNameText(order.domain)),
      dnsTemplateId: optionalId(order.dnsTemplateId),
      profile: roleIds(order.profile),
    };
    return readOrderId(this.transport.reader, await this.transport.send("POST", "/domains/order", toSnakeCase(body)));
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
    return this.transport.reader.required("domain.authCode", data, asText);
  }

  /** Checks go one at a time, and further apart after each 429, as the limit is not published. */
  async availability(domain: string): Promise<DomainAvailability> {
    const data = await this.checks.get(this.transport, path`/domains/availability/${asciiName(checkNameText(domain))}`);
    return decode(shapes.DomainAvailability, data, {
      available: this.transport.reader.meaning("availability.status", data) === "free",
    });
  }

  async extensions(search?: string): Promise<DomainExtension[]> {
    const rows = await listAll(this.transport, "/domains/extensions/", "list.extensions", { search });
    return rows.map((row) => decode(shapes.DomainExtension, row));
  }

  /** Prices and registry requirements, in an undescribed form. */
  extension(extension: string): Promise<unknown> {
    return this.transport.get(path`/domains/extensions/${asciiName(extension).replace(/^\./, "")}`);
  }
}
