// The status as data, which is also what `--json` prints.
import { toCents } from "../../provider/orders/prices";
import { Account, Missing, Part } from "./account";
import { Attention, attentionFor, Contents } from "./attention";
import { certificatesOf, domainsOf, Holding, serversOf } from "./holdings";

export const HOLDINGS = ["servers", "domains", "certificates"] as const;

/** The same costs twice, in euros without VAT: a month's share, and a whole year. */
export interface Total {
  monthly: number;
  yearly: number;
  lowerBound: boolean;
}

export interface Status extends Contents {
  attention: Attention[];
  missing: Missing[];
  totals: Record<(typeof HOLDINGS)[number] | "all", Total>;
}

function totalOf(holdings: Holding[], isIncomplete: boolean): Total {
  const prices = holdings.flatMap(({ price }) => price ?? []);
  const yearly = prices.reduce((sum, { euros, per }) => sum + euros * (per === "month" ? 12 : 1), 0);
  const lowerBound = isIncomplete || prices.some((price) => price.lowerBound);
  return { monthly: toCents(yearly / 12), yearly: toCents(yearly), lowerBound };
}

export const lacks = ({ missing }: { missing: Missing[] }, ...parts: Part[]): boolean =>
  missing.some(({ part }) => parts.includes(part));

export function statusOf(account: Account, failWithin?: number): Status {
  const contents: Contents = {
    servers: serversOf(account),
    domains: domainsOf(account),
    certificates: certificatesOf(account),
    orders: account.orders
      .filter(({ state }) => state !== "done")
      .map(({ orderId, state, status, errors, kinds, names }) => ({
        ...{ orderId, state, status, errors, kinds, names },
        stuck: state === "failed" || errors.length > 0,
      })),
    unpaidInvoices: account.invoices.toSorted((a, b) =>
      a.invoiceNr.localeCompare(b.invoiceNr, "en", { numeric: true }),
    ),
  };
  const total = (...parts: (typeof HOLDINGS)[number][]) =>
    totalOf(
      parts.flatMap((part) => contents[part]),
      lacks(account, ...parts),
    );
  return {
    attention: attentionFor(contents, failWithin),
    missing: account.missing,
    totals: {
      servers: total("servers"),
      domains: total("domains"),
      certificates: total("certificates"),
      all: total(...HOLDINGS),
    },
    ...contents,
  };
}
