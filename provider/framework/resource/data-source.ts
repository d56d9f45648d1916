import * as z from "zod";
import { MijnHostClient } from "../../api/client";
import { MijnHostError } from "../../shared/errors";
import { printable } from "../format/printable";
import { Props, withoutUndefined } from "./field";
import { parseInputs } from "./inputs";

export interface DataSource<A extends z.ZodObject = z.ZodObject, R extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  args: A;
  result: R;
  /** The result holds a secret. */
  secret?: boolean;
  example?: z.input<A>;
  read?(api: MijnHostClient, args: z.output<A>): Promise<z.output<R>>;
  /** In place of `read`, for a result that needs no account. */
  compute?(args: z.output<A>): z.output<R>;
}

export const defineDataSource = <A extends z.ZodObject, R extends z.ZodObject>(
  source: Omit<DataSource<A, R>, "args"> & { args?: A },
) => ({ args: z.object({}), ...source }) as DataSource;

export function parseArgs<A extends z.ZodObject>(schema: A, args: Props): z.output<A> {
  const { inputs, refusals, objections } = parseInputs(schema, args);
  const faults = [...refusals, ...objections];
  if (faults.length > 0) throw new MijnHostError(printable(faults.join("\n")));
  return inputs as z.output<A>;
}

/** `connect` fails without an API key, so it is called only when one is needed. */
export async function invoke(source: DataSource, connect: () => MijnHostClient, given: Props): Promise<Props> {
  try {
    const args = parseArgs(source.args, given);
    return withoutUndefined((source.compute?.(args) ?? (await source.read?.(connect(), args))) as Props);
  } catch (error) {
    throw error instanceof MijnHostError ? Object.assign(error, { message: printable(error.message) }) : error;
  }
}
