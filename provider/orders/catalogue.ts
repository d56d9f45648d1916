import { refuse, Refuse } from "../framework/resource/steps";

/** An item of a catalogue, by all its spellings. */
export interface Named {
  id: string;
  name?: string;
  slug?: string;
}

const fold = (text: string) => text.trim().toLowerCase().replace(/\s+/g, " ");

export const spellings = ({ id, name, slug }: Named): string[] =>
  [id, slug, name].flatMap((text) => (text ? [fold(text)] : []));

export const isSpelt = (known: readonly string[] | undefined, text: string): boolean =>
  known?.map(fold).includes(fold(text)) ?? false;

export const labelOf = ({ id, name, slug }: Named): string => `${slug ?? name ?? "id"} (${id})`;

/** An id wins over a name that happens to be digits. */
export function matching<T extends Named>(items: T[], text: string): T[] {
  const byId = items.filter(({ id }) => id === text.trim());
  return byId.length > 0 ? byId : items.filter((item) => isSpelt(spellings(item), text));
}

export function choose<T extends Named>(items: T[], text: string, property: string): T | Refuse {
  const [item, ...others] = matching(items, text);
  if (!item)
    return refuse(
      `${property}: "${text}" is not on offer. Choose from: ${items.map(labelOf).join(", ") || "(nothing)"}.`,
    );
  if (others.length === 0) return item;
  return refuse(`${property}: "${text}" fits ${[item, ...others].map(labelOf).join(" and ")}. Give the id.`);
}

export const withId = <T extends { productId: string }>(product: T): T & { id: string } => ({
  ...product,
  id: product.productId,
});
