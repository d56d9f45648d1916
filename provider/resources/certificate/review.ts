// What a preview says of a certificate: its price, or the consent that it lacks.
import { unlessUnrecognised } from "../../api/errors";
import { CertificatePackage } from "../../api/types";
import { announceAdoption } from "../../framework/adoption";
import { Context, Review } from "../../framework/lifecycle";
import { namesAnother } from "../../orders/catalogue";
import { asksRetry } from "../../orders/purchase";
import { isDead, isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { misfit, needsConsent } from "./consent";
import { Inputs } from "./fields";
import { desk, hasKeyOf, hasSameNames } from "./packages";
import { packageToAdopt, quoteOrder } from "./purchase";
import { renewalOf } from "./renewal";

async function announcePurchase(context: Context, review: Review<Inputs>, verb: string): Promise<void> {
  const quote = await quoteOrder(context, review);
  context.log.notice(
    `${verb} ${quote?.description ?? "a certificate whose price is not known yet; maxPrice is held against it before the order"}.`,
  );
}

export async function reviewCreate(context: Context, review: Review<Inputs>): Promise<void> {
  const { adoptId } = review.inputs;
  if (!review.given("adoptId")) return announcePurchase(context, review, "Orders");
  if (adoptId === undefined) return;
  const { requested } = await packageToAdopt(context, adoptId);
  announceAdoption(
    context,
    `the certificate package ${adoptId}`,
    requested ? [] : ["it by requesting its certificate"],
  );
}

/** The packages that fit the CSR of the last run, the newest last. */
function packagesFor(all: CertificatePackage[], csrPem: string | undefined): CertificatePackage[] {
  if (csrPem === undefined) return [];
  const csr = parseCsr(csrPem);
  return all
    .filter((found) => hasSameNames(found, csr) && (!isIssued(found) || hasKeyOf(found, csr)))
    .sort((a, b) => Number(a.certificateId) - Number(b.certificateId));
}

async function changedInput(
  context: Context,
  { inputs: wanted, changed }: Review<Inputs>,
  olds: Partial<Inputs>,
): Promise<string | undefined> {
  const newProduct =
    changed("product") &&
    olds.product !== undefined &&
    namesAnother(await desk(context.api).products.since(), olds.product, wanted.product as string);
  return newProduct ? "product" : changed("csrPem") ? "csrPem" : undefined;
}

/** A preview has no state. So the resource's package is told by the last run's CSR or, lacking that, by an id in the inputs. */
export async function reviewUpdate(context: Context, review: Review<Inputs>, olds: Partial<Inputs>): Promise<void> {
  const { inputs: wanted } = review;
  if (wanted.adoptId !== undefined && wanted.adoptId !== olds.adoptId) return;
  const changed = await changedInput(context, review, olds);
  const retried = asksRetry(wanted.retryOrder, olds.retryOrder);
  if (!(changed || retried || wanted.allowRepurchase || wanted.renewBeforeDays)) return;

  // A list that cannot be read stops any order later on, and need not stop a run that makes none.
  const all = (await unlessUnrecognised(desk(context.api).packagesAtPreview.since())) ?? [];
  const held = packagesFor(all, olds.csrPem);
  const current =
    held.at(-1) ?? all.find(({ certificateId }) => certificateId === (wanted.allowRepurchase ?? wanted.adoptId));
  if (!current) return retried ? announcePurchase(context, review, "Orders") : undefined;

  const rebuys = held.length > 0 ? changed : await misfit(context, wanted, {}, current);
  const allowed = current.certificateId === wanted.allowRepurchase;
  if (rebuys && !allowed && !held.some(({ certificateId }) => certificateId === wanted.allowRepurchase))
    throw needsConsent(rebuys, current.certificateId);
  if (rebuys || (allowed && isDead(current))) return announcePurchase(context, review, "Orders");
  if (allowed && !review.known("product", "csrPem"))
    return announcePurchase(context, review, "If the CSR or product turns out to change, orders");
  const renewal = renewalOf(current, wanted.renewBeforeDays);
  if (renewal.warning) context.log.warn(renewal.warning);
  if (renewal.due)
    await announcePurchase(context, review, `Renews the certificate that expires on ${current.expirationDate} with`);
}
