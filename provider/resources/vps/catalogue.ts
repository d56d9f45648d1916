import { MijnHostClient } from "../../api/client";
import { unlessUnrecognised } from "../../api/errors";
import { perAccount, SharedRead } from "../../api/sharing";
import { VpsImage } from "../../api/types";
import { choose, isSpelt, matching, Named, spellings, withId } from "../../orders/catalogue";
import { CATALOGUE_KEYS, CatalogueKey, Inputs, Memo } from "./fields";

export const sharedReads = perAccount((api) => ({
  catalogue: new SharedRead(() => api.vps.products()),
  images: new SharedRead(() => api.vps.images()),
  servers: new SharedRead(() => api.vps.list()),
  // Orders first: one that closes between the two reads has its server in the second.
  account: new SharedRead(async () => ({ orders: await api.orders.list(), servers: await api.vps.list() })),
}));

/** The image list is undescribed. An id needs no list, which leaves a way to order when we cannot read it. */
export async function chooseImage(api: MijnHostClient, image: string): Promise<VpsImage> {
  const read = sharedReads(api).images.since();
  const images = /^\d+$/.test(image) ? await unlessUnrecognised(read) : await read;
  return images ? choose(images, image, "image") : { id: image };
}

export async function entriesFor(api: MijnHostClient, key: CatalogueKey): Promise<Named[]> {
  if (key === "image") return (await unlessUnrecognised(sharedReads(api).images.since())) ?? [];
  const catalogue = await sharedReads(api).catalogue.since();
  return key === "product" ? catalogue.products.map(withId) : catalogue[key];
}

export const namesIn = (value: string | string[] | undefined): string[] => [value ?? []].flat();

/** Each name by all its spellings. A name that is not on offer has only its own. */
export async function spellingsOf(
  api: MijnHostClient,
  key: CatalogueKey,
  value: string | string[] | undefined,
): Promise<string[][]> {
  const entries = await entriesFor(api, key);
  return namesIn(value).map((name) => spellings(matching(entries, name)[0] ?? { id: name }));
}

export function sameEntries(a: string[][], b: string[][]): boolean {
  const within = (some: string[][], others: string[][]) =>
    some.every((entry) => others.some((other) => entry.some((name) => isSpelt(other, name))));
  return within(a, b) && within(b, a);
}

export function isRemembered(memo: Partial<Memo>, key: CatalogueKey, value: string | string[] | undefined): boolean {
  const known = memo.spellings?.[key];
  const given = namesIn(value).map((name) => [name]);
  return known !== undefined && sameEntries(known, given);
}

/** Notes the spellings of inputs that have none yet, so that a later respelling needs no catalogue. */
export async function rememberSpellings(api: MijnHostClient, wanted: Inputs, memo: Partial<Memo>): Promise<void> {
  for (const key of CATALOGUE_KEYS) {
    if (wanted[key] === undefined || isRemembered(memo, key, wanted[key])) continue;
    memo.spellings = { ...memo.spellings, [key]: await spellingsOf(api, key, wanted[key]) };
  }
}
