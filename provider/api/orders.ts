import { asText } from "../shared/json";
import { numericId, optionalId, roleIds } from "./ids";
import { listAll } from "./paging";
import { readOrder } from "./readings/orders";
import { toSnakeCase } from "./shapes/decode";
import { path, Transport } from "./transport";
import { DomainContactIds, OrderDetails } from "./types";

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
    const rows = await listAll(this.transport, "/orders/", "list.orders");
    const { reader } = this.transport;
    return rows.map((raw) => readOrder(reader, reader.required("orderRow.id", raw, asText), raw));
  }

  /** A finished order may no longer be readable. */
  async get(id: string): Promise<OrderDetails> {
    return readOrder(this.transport.reader, id, await this.getRaw(id));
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
