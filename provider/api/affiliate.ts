import { listAll } from "./paging";
import { decode } from "./shapes/decode";
import { path, Transport } from "./transport";
import { AffiliateCommission, AffiliatePayment } from "./types";
import * as shapes from "./shapes/account";

export class AffiliateApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  commissions(search?: string): Promise<unknown[]> {
    return listAll(this.transport, "/affiliate/commissions/", "list.commissions", { search });
  }

  async commission(id: string): Promise<AffiliateCommission> {
    return decode(shapes.AffiliateCommission, await this.transport.get(path`/affiliate/commissions/${id}`));
  }

  async payments(search?: string): Promise<AffiliatePayment[]> {
    const rows = await listAll(this.transport, "/affiliate/payments/", "list.payments", { search });
    return rows.map((row) => decode(shapes.AffiliatePayment, row));
  }

  payment(id: string): Promise<unknown> {
    return this.transport.get(path`/affiliate/payments/${id}`);
  }
}
