// A change that can do harm is refused with a token. Giving that token as `confirmChange` allows this one change.
//
// The token is a digest of the change, so it fits no other. If the same change can come up again, as after a revert, the
// resource makes `tokensUsed` a part of it, and saves `spendToken` with the write. The next token is then a new one.
import { digestOf } from "../../shared/digest";
import { field } from "./field";
import { maybeEmpty } from "./input-types";

export const confirmChangeField = (description: string) =>
  field(maybeEmpty.optional(), description, { neverDiffs: true });

export interface CountsTokens {
  /** How many tokens have been used. */
  confirmations: number;
}

export interface Confirmable {
  inputs: { confirmChange?: string };
  known: (key: "confirmChange") => boolean;
}

export const tokensUsed = ({ confirmations = 0 }: Partial<CountsTokens>): number => confirmations;

export const spendToken = (owned: Partial<CountsTokens>): CountsTokens => ({ confirmations: tokensUsed(owned) + 1 });

/** It starts with letters, so that YAML does not take it for a number. */
export const tokenFor = (change: string): string => `change-${digestOf(change, 12)}`;

/** A value that is not known yet passes the preview. `up` knows it before the first write. */
export const isConfirmed = ({ inputs, known }: Confirmable, token: string): boolean =>
  !known("confirmChange") || inputs.confirmChange?.toLowerCase() === token;

/** The end of a refusal's last sentence, as in `If that is meant, ${askForToken(context, token)}`. */
export function askForToken({ inputs }: Confirmable, token: string): string {
  const stale = inputs.confirmChange ? " The token that it holds now is for another change, or has been used." : "";
  return `set confirmChange: "${token}".${stale}`;
}
