import { randomUUID } from "node:crypto";
import { planValidationRows, rowRemoval, validationFacts } from "../../dns/steps/validation";
import { claim } from "../../framework/program/claims";
import { RemoteObject } from "../../framework/program/remote-object";
import { digits } from "../../framework/resource/input-types";
import { defineResource } from "../../framework/resource/lifecycle";
import { note, warning } from "../../framework/resource/steps";
import { isSpelt } from "../../orders/catalogue";
import { followOrder, refreshOrder } from "../../orders/follow";
import { orderFacts } from "../../orders/order";
import { approverWarnings, validate } from "./checks";
import { observe } from "./current";
import { inputs, outputs, Owned } from "./fields";
import { migrations } from "./migrations";
import { packageObject } from "./packages";
import { onFailedRenewal, plan } from "./plan";
import { deliveryOf } from "./purchase";
import { reasonToPlan, renewalWarnings } from "./renewal";

const NO_MATCHING_KEY =
  "matchingPrivateKeyPem is empty, as the present certificate is for a key that privateKeyPem has never held. Keep your server on its present key until a certificate for privateKeyPem is issued.";

const forgetting = (id: string) =>
  `The certificate package ${id} is no longer managed. It stays paid for, as the API cannot revoke or refund it.`;

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "Certificate",
  description:
    "A paid TLS certificate. Creating one buys a package, which is the right to a certificate for a year or more. It then requests the certificate, validates its names and waits until it is issued. A renewal is an update, so the resources that depend on it are updated in the same run.",
  onDelete:
    "Removes the validation records, and removes the certificate from state. The API cannot revoke or refund a certificate.",
  idForm: "the API's certificate id.",
  example: {
    product: "Domain SSL",
    csrPem: "${csr.csrPem}",
    contactProfileId: "${owner.profileId}",
    validationZone: "example.com",
    renewBeforeDays: 30,
    renewByPurchase: true,
    maxPrice: 20,
  },
  slow: true,
  inputs,
  outputs,

  validate,
  inputWarnings: (_, wanted) => approverWarnings(wanted).map(warning),
  warnings(wanted, state) {
    const { certificatePem, matchingPrivateKeyPem } = state.observed;
    const lacksKey = wanted.privateKeyPem && certificatePem && !matchingPrivateKeyPem;
    return [...renewalWarnings(wanted, state), ...(lacksKey ? [NO_MATCHING_KEY] : [])];
  },

  facts({ adoptId }, { owned }) {
    const ids = new Set([owned.certificateId, adoptId === owned.adoptedId ? undefined : adoptId]);
    return [
      ...[...ids].flatMap((id) => (id ? claim(packageObject(id)) : [])),
      ...orderFacts("certificate", owned),
      ...validationFacts(owned),
    ];
  },

  equivalent: (key, { product }, { owned }) =>
    key === "product" && !owned.waiting && product !== undefined && isSpelt(owned.product, product),

  reasonToPlan,
  onFailedRenewal,
  plan: async (context) => ({ steps: await plan(context) }),
  migrations,
  newId: () => `certificate-${randomUUID()}`,

  async read(context) {
    const { declared } = context.state;
    const owned = await refreshOrder(context, deliveryOf(context, declared.csrPem));
    const found = owned.certificateId && (await context.api.certificates.find(owned.certificateId));
    if (!found) return owned.order && { owned: { ...owned, certificateId: undefined } };
    const shown = observe(found, context.state, declared);
    return { owned: { ...owned, ...shown.owned, product: owned.product ?? [found.productId] }, seen: shown.seen };
  },

  identify: (id) => ({
    id,
    declared: { adoptId: id },
    owned: { certificateId: digits(id), adoptedId: id, imported: true },
  }),

  deleteEffects: ({ owned: { certificateId: id, order, rows = [] } }) => [
    ...(order ? [{ says: "Forgets the package that its order delivers, which stays paid for.", loses: true }] : []),
    ...(id ? [{ object: packageObject(id), says: forgetting(id), loses: true }] : []),
    ...rows.map(rowRemoval),
  ],

  async planDelete(context, going) {
    const { owned, declared } = context.state;
    const { certificateId: id, order, rows = [] } = owned;
    if (order) return followOrder(context, deliveryOf(context, declared.csrPem, true), { intent: "destroy" });
    const goes = (object?: RemoteObject) => going.some((effect) => effect.object?.key === object?.key);
    const spent = rows.filter((row) => goes(rowRemoval(row).object));
    // Its validation may still need them.
    if (id && !goes(packageObject(id))) {
      const named = spent.map(({ name, type, value }) => `${name} ${type} ${value}`).join("; ");
      return [note(`These validation records stay, and are no longer managed: ${named}`)];
    }
    return [...going.map(({ says }) => note(says)), ...(await planValidationRows(context, spent))];
  },
});
