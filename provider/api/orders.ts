import { numericId, optionalId, roleIds } from "./ids";
import { asciiName } from "./names";
import { listAll } from "./paging";
import { toSnakeCase } from "./shapes/decode";
import { asFlag, foldKey, isObject, leaves, need, pickText, unwrap } from "./tolerant";
import { path, Transport } from "./transport";
import { DomainContactIds, OrderDetails } from "./types";

const FAILED = /^(failed|failure|error|cancell?ed|rejected|declined|mislukt|fout|geannuleerd|afgewezen)$/i;
const DONE = /^(completed?|done|finished|processed|delivered|closed|voltooid|verwerkt|afgerond|geleverd)$/i;
const KIND_KEY = /^(type|kind|category|service|soort|dienst|product|(product|service|item)(type|group))$/;
const NAME_KEY = /^(hostname|hostnaam|domain|domainname|domein|fqdn)$/;
const KIND_WORDS = [
  ["vps", /vps|server/i],
  ["certificate", /ssl|certifica/i],
  ["domain", /^dom[ae]in/i],
  ["hosting", /^(web)?hosting/i],
] as const;

export const readOrderId = (data: unknown): string | undefined => pickText(unwrap(data, ["order"]), "order_id", "id");

function readErrors(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(readErrors);
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /^(errors?|errormessage|fout(en|melding)?)$/.test(foldKey(key))
      ? leaves(item)
          .map(({ text }) => text)
          .filter((text) => asFlag(text) === undefined && !/^(none|geen|-)$/i.test(text))
      : readErrors(item),
  );
}

/** Our reading of the undescribed order record. A word that we do not know leaves the order open. */
function readOrder(orderId: string, raw: unknown): OrderDetails {
  const status = pickText(unwrap(raw, ["order", "details"]), "status", "state", "order_status");
  const words = leaves(raw);
  return {
    orderId,
    state: DONE.test(status ?? "") ? "done" : FAILED.test(status ?? "") ? "failed" : "open",
    status,
    errors: readErrors(raw),
    kinds: KIND_WORDS.filter(([, word]) => words.some(({ key, text }) => KIND_KEY.test(key) && word.test(text))).map(
      ([kind]) => kind,
    ),
    names: words.filter(({ key }) => NAME_KEY.test(key)).map(({ text }) => asciiName(text)),
  };
}

export interface OrderCorrection {
  cartId: string;
  domain?: { profile?: DomainContactIds; nameserver?: string; dnsTemplateId?: string; transferCode?: string };
  hosting?: { domain: string };
}

export class OrdersApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  /** The API lists open orders only. */
  async list(): Promise<OrderDetails[]> {
    const rows = await listAll(this.transport, "/orders/", ["orders"]);
    return rows.map((raw) => readOrder(need(readOrderId(raw), "an order's id", raw), raw));
  }

  /** A finished order may no longer be readable. */
  async get(id: string): Promise<OrderDetails> {
    return readOrder(id, await this.getRaw(id));
  }

  /** The undescribed answer as it is; it holds the cart ids that `retry` needs. */
  getRaw(id: string): Promise<unknown> {
    return this.transport.get(path`/orders/${id}`);
  }

  /** Corrects an open domain or hosting order and has it processed again. */
  retry(id: string, { cartId, domain, hosting }: OrderCorrection): Promise<unknown> {
    const corrected = domain && {
      ...domain,
      profile: roleIds(domain.profile),
      dnsTemplateId: optionalId(domain.dnsTemplateId),
    };
    return this.transport.send(
      "PUT",
      path`/orders/${id}`,
      toSnakeCase({ cartId: numericId(cartId), domain: corrected, hosting }),
    );
  }
}
