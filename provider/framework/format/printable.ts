// Text from users and from the API must not steer a terminal, or the engine's display.

/** Control characters, and those that reorder or hide text. */
export const STEERING = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
/** The engine reads this as the start of a colour, and drops what follows. */
const COLOUR_MARK = /<\{%/g;

const escape = (char: string) => `\\u${(char.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`;

export const escapeSteering = (line: string): string => line.replace(STEERING, escape);

/** One line that shows every character of the text. */
export const printableLine = (text: string): string => escapeSteering(text).replace(COLOUR_MARK, "<{\\%");

export const printable = (text: string): string => text.split("\n").map(printableLine).join("\n");
