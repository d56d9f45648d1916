// Pulumi calls no provider to preview a delete. So each resource saves what deleting it does, as JSON in a plain output.
import { digestOf } from "../../shared/digest";
import { Cost } from "./lines";
import { DELETE_OUTPUT } from "./wire";

export interface SavedDelete {
  /** The `accountTag` of the account that it was made under. */
  account: string;
  /** This key is in saved state, so it keeps its name. */
  holdings: SavedEffect[];
}

export interface SavedEffect {
  /** The object's name and `keyDigest`. Both are absent if no other resource can hold it, or if they hold a secret. */
  object?: string;
  key?: string;
  says: string;
  loses?: boolean;
  saves?: Cost;
}

export const accountTag = (account?: { host: string; customer?: string }): string =>
  digestOf(`${account?.host} ${account?.customer}`, 8);

/** A replaced resource that is not deleted yet has the same URN as its successor, so this tells the two apart. */
export const stateTag = (id: string | undefined, outputs: Record<string, unknown>): string =>
  digestOf(`${id} ${String(outputs[DELETE_OUTPUT])}`, 8);
