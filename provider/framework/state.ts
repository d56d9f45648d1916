import { MijnHostError } from "../api/errors";
import { Account } from "./account";
import { Props } from "./field";
import { Resource, State } from "./lifecycle";
import { PRIVATE_OUTPUT } from "./wire";

const STATE_VERSION = 1;

export interface Saved extends State {
  account?: Account;
  /** The inputs that the program set; the other inputs in `values` were only observed. */
  declared: string[];
  /** A refresh erases the engine's own note of a failed create or update. */
  unfinished?: boolean;
}

/** Pulumi loses the id of a resource whose outputs hold an `undefined`. */
export const withoutUndefined = (props: Props): Props => JSON.parse(JSON.stringify(props)) as Props;

export const only = (props: Props, keys: string[]): Props =>
  Object.fromEntries(keys.filter((key) => props[key] !== undefined).map((key) => [key, props[key]]));

export const inputKeys = (resource: Resource): string[] => Object.keys(resource.inputs.shape);

export const hasState = (outputs: Props): boolean => typeof outputs[PRIVATE_OUTPUT] === "string";

export function loadState(resource: Resource, id: string, outputs: Props): Saved {
  if (!hasState(outputs))
    throw new MijnHostError(
      `The state of ${id} lacks its ${PRIVATE_OUTPUT} output. Restore the state from a backup, or delete the resource from state and adopt it.`,
    );
  const { version, ...rest } = JSON.parse(outputs[PRIVATE_OUTPUT] as string) as Omit<Saved, "id" | "values"> & {
    version: number;
  };
  if (version > STATE_VERSION) {
    throw new MijnHostError(
      `The state of ${id} has format ${version}, and this release reads up to ${STATE_VERSION}. Upgrade pulumi-mijnhost.`,
    );
  }
  return {
    ...rest,
    id,
    values: structuredClone(only(outputs, [...inputKeys(resource), ...Object.keys(resource.outputs.shape)])),
  };
}

export function saveState(resource: Resource, { values, memo, account, declared, unfinished }: Saved): Props {
  const blanks = resource.outputs.safeParse({}).data;
  const secret = JSON.stringify({ version: STATE_VERSION, account, declared, unfinished, memo });
  return withoutUndefined({ ...blanks, ...withoutUndefined(values), [PRIVATE_OUTPUT]: secret });
}
