// The one way out for text. Each line, error and saved reason of an operation passes through here.
import { messageOf } from "../../shared/errors";
import { redactor } from "../../shared/redact";
import { formatLine, Line } from "../format/lines";
import { EXCERPT_LENGTH, printable } from "../format/printable";
import { Declaration, Props, recordInputs, traitsAt } from "../resource/field";

/** Hiding a shorter text would hide ordinary words too. */
const SHORTEST_SECRET = 8;

/** The texts in an input that the program gave as a secret. Of a record set, only the values count. */
function textsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || !value) return [];
  return Object.values(("type" in value && "values" in value && value.values) || value).flatMap(textsOf);
}

export class Redaction {
  private readonly texts = new Set<string>();
  private redact?: (text: string) => string;

  constructor(
    private readonly resource: Declaration,
    private readonly isGivenAsSecret: (input: string) => boolean,
  ) {}

  get secrets(): string[] {
    return [...this.texts];
  }

  /**
   * Learns the secrets among these inputs and outputs. An output that is made from a secret may hold public records, so
   * it does not count. Give `parsed` too if `values` are as the program wrote them, and so may be of any form.
   */
  learn(values: Props, parsed = values): void {
    const { inputs, outputs, records } = this.resource;
    for (const [key, value] of Object.entries(values)) {
      const isAlwaysSecret = traitsAt(inputs, key).secret || traitsAt(outputs, key).secret;
      if (isAlwaysSecret && typeof value === "string" && value !== "") this.texts.add(value);
      else if (key in inputs.shape && (isAlwaysSecret || this.isGivenAsSecret(key))) this.learnTexts(textsOf(value));
    }
    // A message quotes a record as the API holds it, which need not be how the program wrote it.
    if (recordInputs(this.resource).some(this.isGivenAsSecret)) this.learnTexts(records?.spellings(parsed) ?? []);
    this.redact = undefined;
  }

  hide(text: string): string {
    return (this.redact ??= redactor(this.secrets))(text);
  }

  /** For a text that is saved in plain, from which these secrets go however short they are. */
  withShortSecrets(secrets: string[]): (text: string) => string {
    const hideShort = redactor(secrets);
    return (text) => hideShort(this.hide(text));
  }

  /** The text as it may be shown: without secrets, and with nothing that steers a terminal. */
  text(text: string): string {
    return printable(this.hide(text));
  }

  line(line: Line): string {
    return formatLine({ ...line, says: this.hide(line.says ?? "") });
  }

  /** It changes the error itself, whose class and unfinished state the adapters need. */
  error(thrown: unknown): Error {
    const error = thrown instanceof Error ? thrown : new Error(messageOf(thrown));
    const [message, stack] = [this.text(error.message), error.stack && this.text(error.stack)];
    return Object.defineProperties(error, {
      message: { value: message, writable: true, configurable: true },
      stack: { value: stack, writable: true, configurable: true },
    });
  }

  private learnTexts(texts: string[]): void {
    for (const text of texts.filter(({ length }) => length >= SHORTEST_SECRET))
      this.texts.add(text).add(text.slice(0, EXCERPT_LENGTH));
  }
}
