// Output in which text from the API or from a file cannot steer the terminal.
import Table from "cli-table3";
import { escapeSteering, printableLine, STEERING } from "../provider/framework/format/printable";

export type Cell = string | number | undefined;

function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(text.split("\n").map(escapeSteering).join("\n"));
  // A write to a disk that fills up is cut short in silence. Only the next one fails.
  stream.write("\n");
}

export const print = (text = ""): void => write(process.stdout, text);
export const printError = (text: string): void => write(process.stderr, text);

const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON leaves some control characters as they are. Escaped in its own way, they parse to the same text. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, undefined, 2).replace(STEERING, (char) =>
    char === "\n" ? char : char.split("").map(escapeUnit).join(""),
  );

export function table(head: string[], rows: Cell[][]): string {
  const drawn = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const row of rows) drawn.push(row.map((cell) => printableLine(String(cell ?? ""))));
  return drawn.toString();
}
