/** A message quotes only this much of a long value. */
export const EXCERPT_LENGTH = 77;

/** Cuts a value down to what an error message can hold. */
export const excerpt = (text: string): string =>
  JSON.stringify(text.length > EXCERPT_LENGTH + "...".length ? `${text.slice(0, EXCERPT_LENGTH)}...` : text);
