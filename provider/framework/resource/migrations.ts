// A resource's state is brought to the present format when it is loaded, so no plan meets an earlier one.
import { Props } from "./field";

export interface OldState {
  id: string;
  /** The public outputs, as they were saved. */
  outputs: Props;
  declared: Props;
  /** In version 1, these are private notes: it kept no record of ownership, so all that it holds counts as owned. */
  owned: Props;
  unfinished?: boolean;
}

/** By version: the parts of the state that differ in the next version. */
export type Migrations = Partial<Record<number, (old: OldState) => Partial<OldState>>>;
