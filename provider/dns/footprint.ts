import { setKey, SetName } from "./record-set";

/** The sets and names that some jobs touch. A job that overlaps them must wait until they are done. */
export class Footprint {
  private readonly keys = new Set<string>();
  private readonly names = new Set<string>();

  constructor(sets: SetName[] = []) {
    this.add(sets);
  }

  tryAdd(sets: SetName[]): boolean {
    const overlaps = (set: SetName) =>
      set.type === "CNAME"
        ? this.names.has(set.name)
        : this.keys.has(setKey(set)) || this.keys.has(setKey({ ...set, type: "CNAME" }));
    if (sets.some(overlaps)) return false;
    this.add(sets);
    return true;
  }

  private add(sets: SetName[]): void {
    for (const set of sets) {
      this.keys.add(setKey(set));
      this.names.add(set.name);
    }
  }
}
