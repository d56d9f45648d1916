import { ignoring, unlessUnrecognised } from "../../api/errors";
import { ReadOnlyClient } from "../../api/read-only-client";
import { VpsImage, VpsInstance } from "../../api/types";
import { Context } from "../../framework/resource/context";
import { SharedRead } from "../../framework/resource/shared-read";
import { Refuse } from "../../framework/resource/steps";
import { choose, isSpelt, matching, Named, spellings, withId } from "../../orders/catalogue";
import { Spellings } from "./fields";
import { reverseNames } from "./settings";

export const vpsLists = (api: ReadOnlyClient) => ({
  catalogue: new SharedRead(() => api.vps.products()),
  images: new SharedRead(() => api.vps.images()),
  servers: new SharedRead(() => api.vps.list()),
});

/** The image list is undescribed. An id needs no list, which leaves a way to order when we cannot read it. */
export async function chooseImage(context: Context, image: string): Promise<VpsImage | Refuse> {
  const read = context.shared(vpsLists).images.get();
  const images = /^\d+$/.test(image) ? await unlessUnrecognised(read) : await read;
  return images ? choose(images, image, "image") : { id: image };
}

async function itemsFor(context: Context, key: string): Promise<Named[]> {
  const { images, catalogue } = context.shared(vpsLists);
  if (key === "image") return (await unlessUnrecognised(images.get())) ?? [];
  const all = await catalogue.get();
  return key === "product" ? all.products.map(withId) : all[key as "extraSoftware" | "uplinkSpeed" | "ddosProtection"];
}

/** Each name by all its spellings. A name that is not on offer has only its own. */
export async function spellingsOf(context: Context, key: string, names: readonly string[]): Promise<Spellings> {
  const items = await itemsFor(context, key);
  return names.map((name) => spellings(matching(items, name)[0] ?? { id: name }));
}

export function sameItems(a: Spellings, b: Spellings): boolean {
  const within = (some: Spellings, others: Spellings) =>
    some.every((item) => others.some((other) => item.some((name) => isSpelt(other, name))));
  return within(a, b) && within(b, a);
}

/** What has left the catalogue keeps the name that the server gives it. Undefined when the key may not read the catalogue. */
async function lookUp(context: Context, key: string, shown: string[]) {
  const items = shown.length > 0 ? await itemsFor(context, key).catch(ignoring("forbidden")) : undefined;
  if (!items) return undefined;
  const isUnique = (name?: string) => name !== undefined && matching(items, name).length === 1;
  const known = shown.find(isUnique);
  const item: Named = (known && matching(items, known)[0]) || { id: shown[0] as string };
  const name = [item.slug, item.name].find((each) => isUnique(each) && matching(items, each as string)[0] === item);
  return { name: name ?? item.id, item };
}

/** What a look-up finds of a server beyond a refresh: its plan and image, by the names that a person would write. */
export async function readForImport(context: Context, server: VpsInstance) {
  const product = await lookUp(context, "product", server.productId === undefined ? [] : [server.productId]);
  const names = server.addresses.flatMap(({ ip, reverse }) => (reverse ? [{ address: ip, name: reverse }] : []));
  return {
    owned: { specs: product && { product: [spellings(product.item)] } },
    seen: {
      product: product?.name,
      image: (await lookUp(context, "image", server.image))?.name,
      reverseDnsByAddress: new Set(reverseNames(server)).size > 1 ? names : undefined,
    },
  };
}
