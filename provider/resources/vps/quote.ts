// The reference's ordering rules and prices for a VPS.
import { VpsCatalogue, VpsImage, VpsProduct, VpsSoftware } from "../../api/types";
import { isRefused, Note, refuse, Refuse, warning } from "../../framework/resource/steps";
import { choose, labelOf, Named, withId } from "../../orders/catalogue";
import { holdCeiling, money, toCents } from "../../orders/prices";
import { chooseImage, vpsLists } from "./catalogue";
import { Inputs, VpsContext } from "./fields";

type Part = keyof NonNullable<Inputs["customizations"]>;

function customizationPrice(catalogue: VpsCatalogue, product: VpsProduct, key: Part, total: number): number | Refuse {
  const included = product[key];
  if (total === included) return 0;
  const refused = (problem: string) => refuse(`customizations.${key}: ${problem}`);
  const options = catalogue.customizations.filter((option) => option.key === key);
  const option = options.find(({ productId }) => productId === product.productId) ?? options[0];
  if (!option)
    return refused(
      `this cannot be customized. Choose from: ${catalogue.customizations.map((each) => each.key).join(", ")}.`,
    );
  if (total < included)
    return refused(
      `${total} is below the ${included} that ${product.name} includes. Give the total you want, not the extra.`,
    );
  if (total > option.maxTotal) return refused(`${total} is above the maximum of ${option.maxTotal}. Lower it.`);
  const step = Math.max(option.step, 1);
  const below = total - ((total - included) % step);
  if (below !== total)
    return refused(`it grows from ${included} in steps of ${step}. Use ${below} or ${below + step}.`);
  return ((total - included) / step) * option.price;
}

function checkSoftware(software: VpsSoftware, product: VpsProduct | undefined, image: VpsImage | undefined) {
  const refused = (problem: string) => refuse(`extraSoftware: ${software.name} ${problem}`);
  if (image?.slug && !software.compatibleImages.includes(image.slug))
    return refused(`does not run on ${image.slug}. Use one of these images: ${software.compatibleImages.join(", ")}.`);
  if (product && software.compatibleProductIds?.includes(product.productId) === false)
    return refused(
      `is not offered with ${product.name}. Use one of these products: ${software.compatibleProductIds.join(", ")}.`,
    );
  return undefined;
}

function storagePrice(software: VpsSoftware[], quantity: number | undefined): number | Refuse {
  if (quantity === undefined) return 0;
  const backup = software.find(({ storageQuantities }) => storageQuantities.length > 0);
  if (!backup)
    return refuse("backupStorage needs the backup software. Add it to extraSoftware, or omit backupStorage.");
  if (!backup.storageQuantities.includes(quantity))
    return refuse(`backupStorage: ${quantity} is not on offer. Choose from: ${backup.storageQuantities.join(", ")}.`);
  return quantity * (backup.storagePrice ?? 0);
}

/** The reference names the two licences only loosely. They are the ones with an unmanaged price. */
function pairingWarnings(catalogue: VpsCatalogue, software: VpsSoftware[]): Note[] {
  const isPaired = ({ unmanagedPrice }: VpsSoftware) => unmanagedPrice !== undefined;
  const [chosen, second] = software.filter(isPaired);
  const partners = catalogue.extraSoftware.filter((other) => isPaired(other) && other.id !== chosen?.id);
  if (!chosen || second || partners.length === 0) return [];
  return [
    warning(
      `${chosen.name} probably must be ordered together with ${partners.map(labelOf).join(" or ")}; the API may refuse the order.`,
    ),
  ];
}

/** Holds what is known of an order against the catalogue and the ceiling. Without a product there is no `quote`. */
export async function quoteOrder(context: VpsContext) {
  const { inputs, given, known } = context;
  const refusals = (["hostname", "product", "image"] as const)
    .filter((key) => !given(key))
    .map((key) => refuse(`${key} is required to order a server. To take over an existing one, set adoptId.`));
  const accepted = <T>(result: T | Refuse) => (isRefused(result) ? void refusals.push(result) : result);
  const chosen = <T extends Named>(items: T[], name: string | undefined, key: string) =>
    name === undefined ? undefined : accepted(choose(items, name, key));
  if (given("reverseDnsByAddress"))
    accepted(
      refuse("A new server's addresses are not known yet. Remove reverseDnsByAddress until the server is there."),
    );
  const image = inputs.image === undefined ? undefined : accepted(await chooseImage(context, inputs.image));
  const catalogue = await context.shared(vpsLists).catalogue.get();
  const product = chosen(catalogue.products.map(withId), inputs.product, "product");
  const named = inputs.extraSoftware?.map((name) => chosen(catalogue.extraSoftware, name, "extraSoftware")) ?? [];
  const software = [...new Set(named.filter((each) => each !== undefined))];
  for (const each of software) accepted(checkSoftware(each, product, image));
  const hasSoftware = known("extraSoftware") && !named.includes(undefined);
  const storage = hasSoftware ? accepted(storagePrice(software, inputs.backupStorage)) : 0;
  const uplink = chosen(catalogue.uplinkSpeed, inputs.uplinkSpeed, "uplinkSpeed");
  const ddos = chosen(catalogue.ddosProtection, inputs.ddosProtection, "ddosProtection");
  if (!product) return { refusals };
  const totals = Object.entries(inputs.customizations ?? {}) as [Part, number][];
  const extras = [
    ...totals.map(([key, total]) => accepted(customizationPrice(catalogue, product, key, total))),
    ...software.map(({ price, unmanagedPrice }) => (product.managed ? price : (unmanagedPrice ?? price))),
    storage,
    uplink?.price,
    ddos?.price,
  ].reduce<number>((sum, price = 0) => sum + price, 0);
  const [regular, monthly] = [toCents(product.price + extras), toCents((product.offerPrice ?? product.price) + extras)];
  accepted(checkCredentials(product, given("sshKeyId") || given("rootPassword")));
  refusals.push(
    ...holdCeiling("maxMonthlyPrice", inputs.maxMonthlyPrice, regular, "at its regular monthly price, this server"),
  );
  const options = {
    productId: product.id,
    customizations: inputs.customizations,
    extraSoftware: inputs.extraSoftware && software.map(({ id }) => id),
    backupsuiteStorage: inputs.backupStorage,
    uplinkSpeed: uplink?.id,
    ddosProtection: ddos?.id,
  };
  const offer = monthly === regular ? "" : ` with the current offer, regularly ${money(regular)}`;
  const says = `Orders ${product.name} for an estimated ${money(monthly)} a month${offer}, without VAT.`;
  return {
    refusals,
    image,
    quote: { options, monthly, says, isManaged: product.managed, warnings: pairingWarnings(catalogue, software) },
  };
}

function checkCredentials({ name, managed }: VpsProduct, hasWayIn: boolean): Refuse | undefined {
  return managed && hasWayIn
    ? refuse(`${name} is managed and takes neither sshKeyId nor rootPassword. Remove them.`)
    : undefined;
}
