// Text from the API must not steer the terminal, so all that a command prints of it goes through here.
import Table from "cli-table3";

/** Control characters, line separators, and the marks that change the direction of text. */
const STEERING = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

export type Cell = string | number | undefined;

/** The text on one line. */
export const printable = (text: Cell): string => String(text ?? "").replace(STEERING, " ");

/** JSON leaves some of those characters as they are. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, undefined, 2).replace(STEERING, (char) =>
    char === "\n" ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function table(head: string[], rows: Cell[][]): string {
  const drawn = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const row of rows) drawn.push(row.map(printable));
  return drawn.toString();
}
