// The one way out for text. Each line, error and saved reason of an operation passes through here.
import { messageOf } from "../../shared/errors";
import { EXCERPT_LENGTH } from "../../shared/excerpt";
import { redactor, Redactor } from "../../shared/redact";
import { formatLine, Line } from "../format/lines";
import { printable } from "../format/printable";
import { Props, recordInputs, traitsAt } from "../resource/field";
import { Resource } from "../resource/lifecycle";
import { State } from "../resource/state";

/** Hiding a shorter text would hide ordinary words too. */
const SHORTEST_SECRET = 8;

/** The value 192.0.2.1 must not spoil 192.0.2.15 in a message. A longer value is no part of another by chance. */
const RECORDS_AS_WHOLE_WORDS_BELOW = 64;

/** One resource can print another's record, as when a write of the whole zone loses it. So a run has one of these. */
export const secretRecords = (): Redactor => new Redactor(RECORDS_AS_WHOLE_WORDS_BELOW);

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];
}

/** A message may quote only the start of a long value. */
const withExcerpts = (texts: readonly string[]) =>
  texts.filter(({ length }) => length >= SHORTEST_SECRET).flatMap((text) => [text, text.slice(0, EXCERPT_LENGTH)]);

export class Redaction {
  private readonly own = new Redactor();
  private readonly ownRecords = secretRecords();

  constructor(
    private readonly resource: Resource,
    private readonly isGivenAsSecret: (input: string) => boolean,
    private readonly recordsOfRun: Redactor,
  ) {}

  /** For the client, which hides them before it shortens an answer. */
  get secrets(): string[] {
    return [...this.own.secrets, ...this.ownRecords.secrets];
  }

  /**
   * Learns the secrets among these inputs and outputs. An output that is made from a secret may hold public records, so
   * it does not count. Give `parsed` too if `values` are as the program wrote them, and so may be of any form.
   */
  learn(values: Props, parsed = values): void {
    const { inputs, outputs, records } = this.resource;
    for (const [key, value] of Object.entries(values)) {
      const { secret, secretTexts, holdsRecords } = traitsAt(inputs, key);
      const isSecretInput = key in inputs.shape && (secret || this.isGivenAsSecret(key));
      if ((secret || traitsAt(outputs, key).secret) && typeof value === "string" && value) this.own.add([value]);
      else if (isSecretInput && !holdsRecords) this.own.add(withExcerpts((secretTexts ?? textsIn)(value)));
    }
    this.learnRecords(() => records?.spellings(parsed));
  }

  /** After a failed write, state holds values that no input does. */
  learnOwned(state: State): void {
    this.learnRecords(() => this.resource.ownedValues?.(state));
  }

  /**
   * For a text that is saved in plain. These secrets go from it however short they are. Other resources' do not, as what
   * is saved must not depend on which resources a run has met.
   */
  forState(secrets: string[]): (text: string) => string {
    const hideShort = redactor(secrets);
    return (text) => hideShort(this.ownRecords.hide(this.own.hide(text)));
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

  private hide(text: string): string {
    return this.recordsOfRun.hide(this.own.hide(text));
  }

  private learnRecords(valuesOf: () => readonly string[] | undefined): void {
    if (!recordInputs(this.resource).some(this.isGivenAsSecret)) return;
    const texts = withExcerpts(valuesOf() ?? []);
    this.ownRecords.add(texts);
    this.recordsOfRun.add(texts);
  }
}
