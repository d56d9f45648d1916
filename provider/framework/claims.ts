import { Props } from "./field";
import { Refusal } from "./lifecycle";

/**
 * Which remote objects the program still declares. A rename is a create followed by a delete of the same object,
 * so a delete must leave alone what is claimed here.
 */
export class Claims {
  private readonly held = new Map<string, { owner: string; inputs: Props }>();
  private readonly released = new Map<string, Props>();

  claim(key: string, owner: string, inputs: Props): void {
    const other = this.held.get(key)?.owner;
    if (other !== undefined && other !== owner) {
      throw new Refusal(
        "",
        `The resource "${other}" already declares ${key}, and the two would undo each other. Merge them, or remove one.`,
      );
    }
    this.held.set(key, { owner, inputs });
  }

  has(key: string): boolean {
    return this.held.has(key);
  }

  inputsOf(key: string): Props | undefined {
    return this.held.get(key)?.inputs;
  }

  startingWith(prefix: string): string[] {
    return [...this.held.keys()].filter((key) => key.startsWith(prefix));
  }

  /** Notes that the resource which had these inputs is giving the object up in this run, so another may take it. */
  release(key: string, inputs: Props): void {
    this.released.set(key, inputs);
  }

  releasedBy(key: string): Props | undefined {
    return this.released.get(key);
  }
}
