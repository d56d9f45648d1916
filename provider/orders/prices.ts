import { refuse, Refuse } from "../framework/resource/steps";

export const toCents = (euros: number): number => Math.round(euros * 100) / 100;

export const money = (euros: number): string => `€${euros.toFixed(2)}`;

export const isEuro = (currency: string): boolean => /^(eur|euros?|€)$/i.test(currency.trim());

/** A product that names no period is taken to be sold by the year. */
export const countsYears = (period = ""): boolean =>
  /^(|y|yrs?|years?|yearly|annual|annually|jaar|jaren|jaarlijks)$/i.test(period.trim());

export function holdCeiling(property: string, ceiling: number | undefined, price: number, what: string): Refuse[] {
  if (ceiling === undefined || toCents(price) <= ceiling) return [];
  const excess = `${what} costs ${money(price)}, above the ${property} of ${money(ceiling)}`;
  return [refuse(`Nothing was ordered: ${excess}. Raise ${property}, or order less.`)];
}
