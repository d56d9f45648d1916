// Pulumi checks one resource at a time, and a dynamic provider must answer with its plan made. So that 300 zones are not
// read one after another, the SDK tells each check what follows it, and those reads are started early.
import { Operation } from "../framework/engine/operation";

/** After fewer plans in a row than this, what follows is probably unchanged, and so needs no read. */
const LEAST_STREAK = 3;

export class ReadAhead {
  private readonly following = new Map<string, string[]>();
  private readonly started = new Set<string>();
  private streak = 0;

  /** Only check is told what follows, and diff needs it too. */
  note({ name }: Operation, following: string | undefined): void {
    this.following.set(name, following ? (JSON.parse(following) as string[]) : []);
  }

  after(operation: Operation, wasPlanned: boolean): void {
    const { resource, name } = operation;
    const following = this.following.get(name);
    if (!resource.readAhead || !following) return;
    this.streak = wasPlanned ? this.streak + 1 : 0;
    if (this.streak < LEAST_STREAK) return;
    for (const value of following.filter((each) => !this.started.has(each))) {
      this.started.add(value);
      // A read that fails is not remembered, so the resource's own plan meets the error and reports it.
      resource.readAhead.read(operation.context(), value).catch(() => {});
    }
  }
}
