import * as z from "zod";
import { CUSTOMIZATIONS, DDOS_LEVELS, IMAGES, SOFTWARE, UPLINKS, VPS_PRODUCTS } from "../catalogue";
import { bodyOf, byId, Call, refuse, Routes } from "../routing";

const ORDER = {
  product_id: z.int(),
  image_id: z.int(),
  hostname: z.string().min(1),
  ssh_key_id: z.int().optional(),
  root_password: z.string().optional(),
  customizations: z.record(z.string(), z.int()).default({}),
  extra_software: z.array(z.int()).default([]),
  backupsuite_storage: z.int().optional(),
  uplink_speed: z.int().optional(),
  ddos_protection: z.int().optional(),
};

type Order = z.output<z.ZodObject<typeof ORDER>>;
type Product = (typeof VPS_PRODUCTS)[number];

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);

function customizationPrices(product: Product, order: Order): number[] {
  return Object.entries(order.customizations).map(([key, total]) => {
    const option = CUSTOMIZATIONS.find((each) => each.key === key) ?? refuse("Unknown customization");
    const steps = (total - product[option.key]) / option.step;
    return steps >= 0 && Number.isInteger(steps) && total <= option.max_total
      ? steps * option.price
      : refuse("Invalid customization total");
  });
}

function softwarePrices(product: Product, slug: string, order: Order): number[] {
  const chosen = order.extra_software.map((id) => byId(SOFTWARE, id) ?? refuse("Unknown extra software"));
  const fits = chosen.every(
    (each) =>
      each.compatible_images.includes(slug) && (each.compatible_product_ids?.includes(product.product_id) ?? true),
  );
  if (!fits) refuse("Extra software is not compatible");
  if (chosen.filter(({ unmanaged_price }) => unmanaged_price !== null).length === 1)
    refuse("The licence and the malware protection must be ordered together");
  const prices = chosen.map(({ price, unmanaged_price }) => (product.managed ? price : (unmanaged_price ?? price)));
  const quantity = order.backupsuite_storage;
  if (quantity === undefined) return prices;
  const backup =
    chosen.find(({ storage_quantities }) => storage_quantities.includes(quantity)) ?? refuse("Invalid backup storage");
  return [...prices, quantity * backup.storage_price];
}

const optionPrice = (options: typeof UPLINKS, id: number | undefined) =>
  id === undefined ? 0 : (byId(options, id) ?? refuse("Unknown option")).price;

export function refuseTakenHostname({ account }: Call, hostname: string, exceptId?: number): void {
  if (
    account.servers.some((server) => server.id !== exceptId && server.hostname.toLowerCase() === hostname.toLowerCase())
  )
    refuse("Duplicate hostname");
}

export const vpsOrderRoutes: Routes = {
  "GET /vps/products": () => ({
    products: VPS_PRODUCTS,
    customizations: CUSTOMIZATIONS,
    extra_software: SOFTWARE,
    uplink_speed: UPLINKS,
    ddos_protection: DDOS_LEVELS,
  }),

  "POST /vps/order"(call) {
    const { account, world } = call;
    const order = bodyOf(call, ORDER);
    const product = VPS_PRODUCTS.find(({ product_id }) => product_id === order.product_id) ?? refuse("Unknown product");
    const image = byId(IMAGES, order.image_id) ?? refuse("Image errors");
    const hasCredentials = order.ssh_key_id !== undefined || order.root_password !== undefined;
    if (product.managed === hasCredentials)
      refuse(
        product.managed
          ? "A managed product takes no SSH key or root password"
          : "An SSH key or root password is required",
      );
    const euros = sum([
      product.offer_price ?? product.price,
      ...customizationPrices(product, order),
      ...softwarePrices(product, image.slug, order),
      optionPrice(UPLINKS, order.uplink_speed),
      optionPrice(DDOS_LEVELS, order.ddos_protection),
    ]);
    refuseTakenHostname(call, order.hostname);
    if (euros > account.creditLimit) refuse("Credit limit exceeded");
    const deliver = () => {
      const { serverAddresses } = call.behaviour;
      const { addresses, id } = account.addServer(order.hostname, {
        productId: product.product_id,
        imageId: image.id,
        rootPassword: order.root_password,
        ...(serverAddresses && { addresses: serverAddresses.map((ip) => ({ ip, reverse: "" })) }),
      });
      for (let extra = 1; extra < (order.customizations.ipv4 ?? 1); extra++)
        addresses.push({ ip: `198.51.100.${((id * 4 + extra) % 250) + 1}`, reverse: "" });
    };
    return world.placeOrder(
      account,
      { kind: "vps", name: order.hostname, deliver },
      `${product.name} ${order.hostname}`,
      euros,
    );
  },
};
