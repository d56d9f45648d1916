export interface RefusedPlan {
  resourceName: string;
  /** The error's message, redacted. */
  reason: string;
  /** Prints it on that resource's own line. */
  print(): Promise<void>;
}

/** The plans of a run that check or diff did not wait for. */
export class DeferredPlans {
  private readonly byResource = new Map<string, Promise<RefusedPlan | undefined>>();
  private firstRefusal: Promise<RefusedPlan | undefined> = Promise.resolve(undefined);

  add(resourceName: string, outcome: Promise<RefusedPlan | undefined>): void {
    this.byResource.set(resourceName, outcome);
    this.firstRefusal = this.firstRefusal.then((earlier) => earlier ?? outcome);
  }

  /** Waits for the plan of this resource, if it has one. */
  async refusalOf(resourceName: string): Promise<RefusedPlan | undefined> {
    return this.byResource.get(resourceName);
  }

  /** Waits for all plans so far, or until one of them is refused. */
  anyRefusal(): Promise<RefusedPlan | undefined> {
    return this.firstRefusal;
  }
}
