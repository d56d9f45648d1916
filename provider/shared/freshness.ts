/** How new a read must be: `any` read of this run will do, or only one that started at `since` or later. */
export type Freshness = "any" | { readonly since: number };

export const since = (time: number): Freshness => ({ since: time });

/** Rules out every read that has started so far, also one from this same millisecond. */
export const afterNow = (): Freshness => since(Date.now() + 1);

export const isFresh = (startedAt: number, freshness: Freshness): boolean =>
  freshness === "any" || startedAt >= freshness.since;
