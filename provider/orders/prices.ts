import { Refusal } from "../framework/lifecycle";

export const toCents = (euros: number): number => Math.round(euros * 100) / 100;

export const money = (euros: number): string => `€${euros.toFixed(2)}`;

export function holdCeiling(property: string, ceiling: number | undefined, price: number, what: string): void {
  if (ceiling !== undefined && toCents(price) > ceiling) {
    throw new Refusal(
      `Nothing was ordered: ${what} costs ${money(price)}, above the ${property} of ${money(ceiling)}. Raise ${property}, or order less.`,
    );
  }
}
