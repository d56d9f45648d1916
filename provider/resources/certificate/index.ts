import { randomUUID } from "node:crypto";
import { MijnHostError } from "../../api/errors";
import { Context, defineResource, Refusal } from "../../framework/lifecycle";
import { isSpelt } from "../../orders/catalogue";
import { noteOrder } from "../../orders/open-orders";
import { deliveryToDestroy, hasFailed } from "../../orders/purchase";
import { isDead } from "../../x509/certificate";
import { digits } from "../common-fields";
import { misfit, needsConsent } from "./consent";
import { CertificateDraft, Inputs, inputs, Memo, outputs } from "./fields";
import { issue, observe, removeRows } from "./issuance";
import { desk } from "./packages";
import { acquire, certificateGoods, checkValidationZone } from "./purchase";
import { renewalOf } from "./renewal";
import { reviewCreate, reviewUpdate } from "./review";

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
  const changed = await misfit(context, wanted, draft.memo, found);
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

  review(context, review) {
    const { inputs: wanted, olds } = review;
    if (wanted.adoptId !== undefined) desk(context.api).inState.add(wanted.adoptId);
    return olds ? reviewUpdate(context, review, olds) : reviewCreate(context, review);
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
    const changed = await misfit(context, wanted, draft.memo, found);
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
