import { randomUUID } from "node:crypto";
import { MijnHostError, unlessUnrecognised } from "../../api/errors";
import { CertificatePackage } from "../../api/types";
import { announceAdoption } from "../../framework/adoption";
import { Context, defineResource, Refusal, Review } from "../../framework/lifecycle";
import { isSpelt, matching, namesAnother, spellings, withId } from "../../orders/catalogue";
import { noteOrder } from "../../orders/open-orders";
import { deliveryToDestroy, hasFailed } from "../../orders/purchase";
import { isDead, isIssued } from "../../x509/certificate";
import { parseCsr } from "../../x509/csr";
import { digits } from "../common-fields";
import { CertificateDraft, Inputs, inputs, Memo, outputs } from "./fields";
import { issue, observe, removeRows } from "./issuance";
import { desk, hasKeyOf, hasSameNames, uncoveredNames } from "./packages";
import { acquire, certificateGoods, checkValidationZone, packageToAdopt, quoteOrder } from "./purchase";
import { renewalOf } from "./renewal";

const products = async ({ api }: Context) => (await desk(api).products.since()).map(withId);

function needsConsent(what: string, id: string): Refusal {
  return new Refusal(
    "allowRepurchase",
    `Nothing was ordered: the changed ${what} needs a new certificate, at a new charge. To buy it, set allowRepurchase: "${id}"; otherwise restore ${what}.`,
  );
}

async function announcePurchase(context: Context, review: Review<Inputs>, verb: string): Promise<void> {
  const quote = await quoteOrder(context, review);
  context.log.notice(
    `${verb} ${quote?.description ?? "a certificate whose price is not known yet; maxPrice is held against it before the order"}.`,
  );
}

/** A preview has no state, so the resource's package is looked up by the CSR of the last run. */
async function reviewUpdate(context: Context, review: Review<Inputs>, olds: Partial<Inputs>): Promise<void> {
  const { inputs: wanted, changed } = review;
  const newProduct =
    changed("product") &&
    olds.product !== undefined &&
    namesAnother(await products(context), olds.product, wanted.product as string);
  const rebuys = newProduct ? "product" : changed("csrPem") ? "csrPem" : undefined;
  const retried = wanted.retryOrder !== undefined && wanted.retryOrder !== olds.retryOrder;
  const consented = wanted.allowRepurchase !== undefined && wanted.allowRepurchase !== olds.allowRepurchase;
  if (olds.csrPem === undefined || !(rebuys || retried || consented || wanted.renewBeforeDays)) return;
  const csr = parseCsr(olds.csrPem);
  // A list that cannot be read stops any order later on, and need not stop a run that makes none.
  const held = ((await unlessUnrecognised(desk(context.api).packagesAtPreview.since())) ?? [])
    .filter((found) => hasSameNames(found, csr) && (!isIssued(found) || hasKeyOf(found, csr)))
    .sort((a, b) => Number(a.certificateId) - Number(b.certificateId));
  const current = held.at(-1);
  if (rebuys && current && !held.some(({ certificateId }) => certificateId === wanted.allowRepurchase))
    throw needsConsent(rebuys, current.certificateId);
  if (current ? rebuys || (isDead(current) && consented) : retried) return announcePurchase(context, review, "Orders");
  const renewal = renewalOf(current ?? {}, wanted.renewBeforeDays);
  if (renewal.warning) context.log.warn(renewal.warning);
  if (renewal.due)
    await announcePurchase(context, review, `Renews the certificate that expires on ${current?.expirationDate} with`);
}

/** The input that the current package does not fit, if any. */
async function misfit(
  context: Context,
  wanted: Inputs,
  { memo }: CertificateDraft,
  found: CertificatePackage,
): Promise<string | undefined> {
  if (wanted.product !== undefined && !isSpelt(memo.product, wanted.product)) {
    const product = matching(await products(context), wanted.product).find(({ id }) => id === found.productId);
    if (!product) return "product";
    memo.product = spellings(product);
  }
  if (wanted.csrPem === undefined || !found.requested) return undefined;
  const csr = parseCsr(wanted.csrPem);
  const fits = uncoveredNames(found, csr).length === 0 && (!isIssued(found) || hasKeyOf(found, csr));
  return fits && (memo.csr ?? csr.fingerprint) === csr.fingerprint ? undefined : "csrPem";
}

const renewalDue = (wanted: Partial<Inputs>, { values, memo }: Pick<CertificateDraft, "values" | "memo">) =>
  memo.issuedId === values.certificateId && renewalOf(values, wanted.renewBeforeDays).due;

async function update(context: Context, wanted: Inputs, draft: CertificateDraft): Promise<void> {
  const { certificateId: id } = draft.values;
  if (draft.memo.order || !id) return issue(context, wanted, draft, await acquire(context, wanted, draft));
  desk(context.api).taken.add(id);
  const found = await context.api.certificates.find(id);
  if (!found)
    throw new MijnHostError(
      `The certificate package ${id} is not in this account. Run \`pulumi refresh\` to drop it from state.`,
    );
  observe(found, draft, draft.values.csrPem);
  const changed = await misfit(context, wanted, draft, found);
  const allowed = wanted.allowRepurchase === id;
  const buys = changed !== undefined || (isDead(found) && allowed) || renewalDue(wanted, draft);
  if (buys && draft.memo.imported) {
    context.log.warn(
      "An import never buys, so the certificate stays as it is in this run, although its inputs ask for a new one.",
    );
    Object.assign(draft.memo, { imported: undefined, misfit: changed });
    return;
  }
  const adopts = wanted.adoptId !== undefined && wanted.adoptId !== id && wanted.adoptId !== draft.memo.adoptedId;
  if (changed && !allowed && !adopts) throw needsConsent(changed, id);
  Object.assign(draft.memo, { imported: undefined, misfit: undefined });
  await issue(context, wanted, draft, buys ? await acquire(context, wanted, draft) : found);
}

export default defineResource<typeof inputs, typeof outputs, Memo>({
  kind: "Certificate",
  description:
    "A paid TLS certificate: bought, requested, validated and awaited. Renewal and repurchase are updates, so dependants follow in the same run.",
  onDelete: "Removes its validation records and forgets it. The API cannot revoke or refund.",
  idForm: "the API's certificate id.",
  example: {
    product: "Domain SSL",
    csrPem: "${csr.csrPem}",
    contactProfileId: "${owner.profileId}",
    validationZone: "example.com",
    renewBeforeDays: 30,
    maxPrice: 20,
  },
  slow: true,
  inputs,
  outputs,

  validate: ({ inputs: wanted }) => checkValidationZone(wanted),

  claims: ({ adoptId }) => (adoptId ? [`the certificate package ${adoptId}`] : []),

  async review(context, review) {
    const { inputs: wanted, olds } = review;
    if (wanted.adoptId !== undefined) desk(context.api).inState.add(wanted.adoptId);
    if (olds)
      return wanted.adoptId !== undefined && wanted.adoptId !== olds.adoptId
        ? undefined
        : reviewUpdate(context, review, olds);
    if (!review.given("adoptId")) return announcePurchase(context, review, "Orders");
    if (wanted.adoptId === undefined) return;
    const { requested } = await packageToAdopt(context, wanted.adoptId);
    announceAdoption(
      context,
      `the certificate package ${wanted.adoptId}`,
      requested ? [] : ["it by requesting its certificate"],
    );
  },

  equivalent: (key, { product }, { memo }) =>
    key === "product" && product !== undefined && isSpelt(memo.product, product),

  outstanding({ api }, wanted, state) {
    const { values, memo } = state;
    if (values.certificateId) desk(api).inState.add(values.certificateId);
    noteOrder(api, memo.order?.orderId, { kind: "certificate" });
    const abandoned = isDead(values) && wanted.allowRepurchase === values.certificateId;
    return memo.misfit !== undefined || abandoned || renewalDue(wanted, state);
  },

  async create(context, wanted, draft) {
    draft.id = `certificate-${randomUUID()}`;
    const found = await acquire(context, wanted, draft);
    const changed = await misfit(context, wanted, draft, found);
    if (changed && wanted.adoptId !== undefined)
      throw new Refusal(
        changed,
        `The package ${wanted.adoptId} is not for this ${changed}. Correct ${changed} or adoptId, or omit ${changed}.`,
      );
    draft.exists = true;
    await issue(context, wanted, draft, found);
  },

  update,

  async read(context, state) {
    const { values, memo } = state;
    if (memo.order && (await hasFailed(context, certificateGoods(context, values.csrPem), memo.order)))
      memo.order = undefined;
    const found = values.certificateId ? await context.api.certificates.find(values.certificateId) : undefined;
    if (!found) return memo.order ? {} : undefined;
    memo.product ??= [found.productId];
    observe(found, state, values.csrPem);
    return {};
  },

  identify: (id) => ({
    id,
    values: { certificateId: digits(id), adoptId: id },
    memo: { imported: true, adoptedId: id },
  }),

  async delete(context, { values, memo }) {
    const delivered =
      memo.order && (await deliveryToDestroy(context, certificateGoods(context, values.csrPem), memo.order));
    const id = delivered?.certificateId ?? values.certificateId;
    if (!id || context.claims.has(`the certificate package ${id}`)) return;
    await removeRows(context, memo.rows ?? []);
    context.log.notice(
      `The certificate package ${id} is no longer managed. It stays paid for and valid, as the API cannot revoke it.`,
    );
  },
});
