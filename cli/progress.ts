// Progress of a command that reads a whole account. It goes to stderr, so that stdout can be piped.
import { clearLine, cursorTo } from "node:readline";
import PQueue from "p-queue";
import { printableLine } from "../provider/framework/format/printable";

const READS_AT_ONCE = 6;

/** On a terminal it is one line, which is rewritten and finally erased. */
export class Progress {
  private isOver = false;

  /** With `logged`, a stream that is no terminal gets a line for each message. Otherwise it gets only the warnings. */
  constructor(
    private readonly logged = false,
    private readonly stream: NodeJS.WriteStream = process.stderr,
  ) {}

  private get isTerminal(): boolean {
    return this.stream.isTTY === true && process.env.TERM !== "dumb";
  }

  readonly show = (message: string): void => {
    if (this.isOver) return;
    this.clear();
    // A line that wraps could not be erased.
    if (this.isTerminal) this.stream.write(printableLine(message).slice(0, (this.stream.columns || 80) - 1));
    else if (this.logged) this.stream.write(`${printableLine(message)}\n`);
  };

  readonly warn = (message: string): void => {
    this.clear();
    this.stream.write(`${printableLine(message)}\n`);
  };

  /** Call it before printing anything else. */
  clear(): void {
    if (!this.isTerminal) return;
    cursorTo(this.stream, 0);
    clearLine(this.stream, 0);
  }

  /** Reads a few items at a time, counting them. The results are in the order of the items. */
  async each<T, R>(items: T[], label: (item: T) => string, read: (item: T) => Promise<R>): Promise<R[]> {
    const queue = new PQueue({ concurrency: READS_AT_ONCE });
    const reads = items.map((item, index) => () => {
      this.show(`Reading ${label(item)} (${index + 1} of ${items.length})`);
      return read(item);
    });
    return queue.addAll(reads).finally(() => queue.clear());
  }

  /** Ends the progress with the work. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.clear();
      this.isOver = true;
    }
  }
}
