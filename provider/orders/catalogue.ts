import { refuse, Refuse } from "../framework/resource/steps";

/** An entry of a catalogue, by all its spellings. */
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
export function matching<T extends Named>(entries: T[], text: string): T[] {
  const byId = entries.filter(({ id }) => id === text.trim());
  return byId.length > 0 ? byId : entries.filter((entry) => isSpelt(spellings(entry), text));
}

export function choose<T extends Named>(entries: T[], text: string, property: string): T | Refuse {
  const [entry, ...others] = matching(entries, text);
  if (!entry)
    return refuse(
      `${property}: "${text}" is not on offer. Choose from: ${entries.map(labelOf).join(", ") || "(nothing)"}.`,
    );
  if (others.length === 0) return entry;
  return refuse(`${property}: "${text}" fits ${[entry, ...others].map(labelOf).join(" and ")}. Give the id.`);
}

export const withId = <T extends { productId: string }>(product: T): T & { id: string } => ({
  ...product,
  id: product.productId,
});
