// Which changes need a new certificate, and so `allowRepurchase`.
import { CertificatePackage } from "../../api/types";
import { Context, Refusal } from "../../framework/lifecycle";
import { isSpelt, matching, spellings } from "../../orders/catalogue";
import { isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { Inputs, Memo } from "./fields";
import { desk, hasKeyOf, uncoveredNames } from "./packages";

export function needsConsent(what: string, id: string): Refusal {
  return new Refusal(
    "allowRepurchase",
    `Nothing was ordered: the changed ${what} needs a new certificate, at a new charge. To buy it, set allowRepurchase: "${id}"; otherwise restore ${what}.`,
  );
}

/** The input that the current package does not fit, if any. */
export async function misfit(
  context: Context,
  wanted: Partial<Inputs>,
  memo: Partial<Memo>,
  found: CertificatePackage,
): Promise<string | undefined> {
  if (wanted.product !== undefined && !isSpelt(memo.product, wanted.product)) {
    const product = matching(await desk(context.api).products.since(), wanted.product).find(
      ({ id }) => id === found.productId,
    );
    if (!product) return "product";
    memo.product = spellings(product);
  }
  if (wanted.csrPem === undefined || !found.requested) return undefined;
  const csr = parseCsr(wanted.csrPem);
  const fits = uncoveredNames(found, csr).length === 0 && (!isIssued(found) || hasKeyOf(found, csr));
  return fits && (memo.csr ?? csr.fingerprint) === csr.fingerprint ? undefined : "csrPem";
}
