// The status as data, which is also what `--json` prints.
import { toCents } from "../../provider/orders/prices";
import { Account, Missing, Part } from "./account";
import { Asset, certificatesOf, domainsOf, serversOf } from "./assets";
import { Attention, attentionFor, Contents } from "./attention";
import { tagger, tagsIn } from "./tags";

export const ASSETS = ["servers", "domains", "certificates"] as const;

/** The same costs twice, in euros without VAT: a month's share, and a whole year. */
export interface Total {
  monthly: number;
  yearly: number;
  lowerBound: boolean;
}

export interface Status extends Contents {
  attention: Attention[];
  missing: Missing[];
  totals: Record<(typeof ASSETS)[number] | "all", Total>;
  /** A domain counts with each of its tags. The tag is null for all that has none. */
  totalsByTag: (Total & { tag: string | null })[];
}

function totalOf(assets: Asset[], isIncomplete: boolean): Total {
  const prices = assets.flatMap(({ price }) => price ?? []);
  const yearly = prices.reduce((sum, { euros, per }) => sum + euros * (per === "month" ? 12 : 1), 0);
  const lowerBound = isIncomplete || prices.some((price) => price.lowerBound);
  return { monthly: toCents(yearly / 12), yearly: toCents(yearly), lowerBound };
}

export const lacks = ({ missing }: { missing: Missing[] }, ...parts: Part[]): boolean =>
  missing.some(({ part }) => parts.includes(part));

/** Invoices are the account's own. Only the tag's zones were read, so what is served is limited already. */
const limitedTo = (contents: Contents, isWanted: (names: string | string[]) => boolean): Contents => ({
  servers: contents.servers.filter(({ name }) => isWanted(name)),
  domains: contents.domains.filter(({ name }) => isWanted(name)),
  certificates: contents.certificates.filter(({ name }) => isWanted(name)),
  served: contents.served,
  orders: contents.orders.filter(({ names }) => isWanted(names)),
  unpaidInvoices: [],
});

export function statusOf(
  account: Account,
  { failWithin, tag, ignore = [] }: { failWithin?: number; tag?: string; ignore?: string[] },
): Status {
  const all: Contents = {
    servers: serversOf(account),
    domains: domainsOf(account),
    certificates: certificatesOf(account),
    served: account.served,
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
  const tagsOf = tagger(account.domains);
  const contents = tag === undefined ? all : limitedTo(all, (names) => tagsOf(names).includes(tag));
  const tagged = ASSETS.flatMap((part) => contents[part]).map((asset) => ({ asset, tags: tagsOf(asset.name) }));
  const totalFor = (each: string | null) => {
    const own = tagged.filter(({ tags }) => (each === null ? tags.length === 0 : tags.includes(each)));
    return own.length > 0
      ? {
          tag: each,
          ...totalOf(
            own.map(({ asset }) => asset),
            lacks(account, ...ASSETS),
          ),
        }
      : [];
  };
  const total = (...parts: (typeof ASSETS)[number][]) =>
    totalOf(
      parts.flatMap((part) => contents[part]),
      lacks(account, ...parts),
    );
  return {
    attention: attentionFor(contents, {
      dns: account.dns,
      pointing: account.pointing,
      allServers: all.servers,
      failWithin,
      ignore,
    }),
    missing: account.missing,
    totals: {
      servers: total("servers"),
      domains: total("domains"),
      certificates: total("certificates"),
      all: total(...ASSETS),
    },
    totalsByTag: (tag === undefined ? [...tagsIn(account.domains), null] : [tag]).flatMap(totalFor),
    ...contents,
  };
}
