// The reference's ordering rules and prices for a VPS, as pure functions.
import { VpsCatalogue, VpsImage, VpsProduct, VpsSoftware } from "../api/types";
import { VpsOrder } from "../api/vps";
import { Refusal, Refusals } from "../framework/lifecycle";
import { choose, labelOf, Named, withId } from "./catalogue";
import { money, toCents } from "./prices";

export interface VpsWish {
  product?: string;
  customizations?: VpsOrder["customizations"];
  extraSoftware?: string[];
  backupStorage?: number;
  uplinkSpeed?: string;
  ddosProtection?: string;
}

export interface VpsQuote {
  product: VpsProduct & { id: string };
  options: Pick<
    VpsOrder,
    "productId" | "customizations" | "extraSoftware" | "backupsuiteStorage" | "uplinkSpeed" | "ddosProtection"
  >;
  /** Euros a month at the regular price, and with the offer applied. */
  regular: number;
  monthly: number;
  warnings: string[];
}

type Part = keyof NonNullable<VpsWish["customizations"]>;

function customizationPrice(catalogue: VpsCatalogue, product: VpsProduct, key: Part, total: number): number {
  const included = product[key];
  if (total === included) return 0;
  const refuse = (problem: string) => new Refusal(`customizations.${key}: ${problem}`);
  const options = catalogue.customizations.filter((option) => option.key === key);
  const option = options.find(({ productId }) => productId === product.productId) ?? options[0];
  if (!option)
    throw refuse(
      `this cannot be customized. Choose from: ${catalogue.customizations.map((each) => each.key).join(", ")}.`,
    );
  if (total < included)
    throw refuse(
      `${total} is below the ${included} that ${product.name} includes. Give the total you want, not the extra.`,
    );
  if (total > option.maxTotal) throw refuse(`${total} is above the maximum of ${option.maxTotal}. Lower it.`);
  const step = Math.max(option.step, 1);
  const below = total - ((total - included) % step);
  if (below !== total) throw refuse(`it grows from ${included} in steps of ${step}. Use ${below} or ${below + step}.`);
  return ((total - included) / step) * option.price;
}

function checkSoftware(software: VpsSoftware, product: VpsProduct | undefined, image: VpsImage | undefined): void {
  const refuse = (problem: string) => new Refusal(`extraSoftware: ${software.name} ${problem}`);
  if (image?.slug && !software.compatibleImages.includes(image.slug))
    throw refuse(`does not run on ${image.slug}. Use one of these images: ${software.compatibleImages.join(", ")}.`);
  if (product && software.compatibleProductIds?.includes(product.productId) === false)
    throw refuse(
      `is not offered with ${product.name}. Use one of these products: ${software.compatibleProductIds.join(", ")}.`,
    );
}

function storagePrice(software: VpsSoftware[], quantity: number | undefined): number {
  if (quantity === undefined) return 0;
  const backup = software.find(({ storageQuantities }) => storageQuantities.length > 0);
  if (!backup)
    throw new Refusal("backupStorage needs the backup software. Add it to extraSoftware, or omit backupStorage.");
  if (!backup.storageQuantities.includes(quantity))
    throw new Refusal(
      `backupStorage: ${quantity} is not on offer. Choose from: ${backup.storageQuantities.join(", ")}.`,
    );
  return quantity * (backup.storagePrice ?? 0);
}

/** The reference names the two licences only loosely. They are the ones with an unmanaged price. */
function pairingWarnings(catalogue: VpsCatalogue, software: VpsSoftware[]): string[] {
  const isPaired = ({ unmanagedPrice }: VpsSoftware) => unmanagedPrice !== undefined;
  const [chosen, second] = software.filter(isPaired);
  const partners = catalogue.extraSoftware.filter((other) => isPaired(other) && other.id !== chosen?.id);
  if (!chosen || second || partners.length === 0) return [];
  return [
    `${chosen.name} probably must be ordered together with ${partners.map(labelOf).join(" or ")}; the API may refuse the order.`,
  ];
}

/** Notes every fault in `refusals`. Undefined when the product is wrong or not known yet. */
export function quoteVps(
  catalogue: VpsCatalogue,
  wish: VpsWish,
  image: VpsImage | undefined,
  refusals: Refusals,
): VpsQuote | undefined {
  const chosen = <T extends Named>(entries: T[], name: string | undefined, key: string) =>
    name === undefined ? undefined : refusals.attempt(() => choose(entries, name, key));
  const product = chosen(catalogue.products.map(withId), wish.product, "product");
  const named = wish.extraSoftware?.map((name) => chosen(catalogue.extraSoftware, name, "extraSoftware")) ?? [];
  const software = [...new Set(named.filter((each) => each !== undefined))];
  for (const each of software) refusals.attempt(() => checkSoftware(each, product, image));
  const storage = named.includes(undefined) ? 0 : refusals.attempt(() => storagePrice(software, wish.backupStorage));
  const uplink = chosen(catalogue.uplinkSpeed, wish.uplinkSpeed, "uplinkSpeed");
  const ddos = chosen(catalogue.ddosProtection, wish.ddosProtection, "ddosProtection");
  if (!product) return undefined;
  const totals = Object.entries(wish.customizations ?? {}) as [Part, number][];
  const extras = [
    ...totals.map(([key, total]) => refusals.attempt(() => customizationPrice(catalogue, product, key, total))),
    ...software.map(({ price, unmanagedPrice }) => (product.managed ? price : (unmanagedPrice ?? price))),
    storage,
    uplink?.price,
    ddos?.price,
  ].reduce<number>((sum, price = 0) => sum + price, 0);
  return {
    product,
    options: {
      productId: product.id,
      customizations: wish.customizations,
      extraSoftware: wish.extraSoftware && software.map(({ id }) => id),
      backupsuiteStorage: wish.backupStorage,
      uplinkSpeed: uplink?.id,
      ddosProtection: ddos?.id,
    },
    regular: toCents(product.price + extras),
    monthly: toCents((product.offerPrice ?? product.price) + extras),
    warnings: pairingWarnings(catalogue, software),
  };
}

export function checkCredentials(product: VpsProduct, hasKey: boolean, hasPassword: boolean): void {
  if (product.managed && (hasKey || hasPassword)) {
    throw new Refusal(`${product.name} is managed and takes neither sshKeyId nor rootPassword. Remove them.`);
  }
  if (!product.managed && !hasKey && !hasPassword)
    throw new Refusal(`${product.name} is unmanaged and needs a way in. Set sshKeyId or rootPassword.`);
}

export function describeVpsPrice({ product, monthly, regular }: VpsQuote): string {
  const offer = monthly === regular ? "" : ` with the current offer, regularly ${money(regular)}`;
  return `Orders ${product.name} for an estimated ${money(monthly)} a month${offer}, without VAT.`;
}
