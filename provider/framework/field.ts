import { z } from "zod";

export type Props = Record<string, unknown>;

/** What the framework needs to know about a field besides its type. */
export interface Traits<T = unknown> {
  secret?: boolean;
  /** A change needs a new resource. */
  replaces?: boolean;
  /** Omitting it is a change, where otherwise it would mean "not managed". */
  omissionCounts?: boolean;
  /** A change to it alone is no change. */
  neverDiffs?: boolean;
  /** Set by the provider to carry something from one call to the next; no part of the public interface. */
  hidden?: boolean;
  /** Two values are the same when this gives equal results. */
  meaning?: (value: T, siblings: Props) => unknown;
  /** Outputs only: the inputs whose change may change it. Without this, it is fixed once it is known. */
  changesWith?: string[];
}

const declaredTraits = new WeakMap<z.core.$ZodType, Traits>();

export function field<S extends z.ZodType>(
  schema: S,
  description: string,
  traits: Traits<NonNullable<z.output<S>>> = {},
): S {
  const described = schema.describe(description);
  declaredTraits.set(described, traits as Traits);
  return described;
}

export const traitsOf = (schema: z.core.$ZodType | undefined): Traits => (schema && declaredTraits.get(schema)) ?? {};

export const traitsAt = ({ shape }: { shape: z.ZodRawShape }, key: string): Traits => traitsOf(shape[key]);

/** An object nested in an input. A misspelt key is an error. */
export const nested = <T extends z.ZodRawShape>(title: string, description: string, fields: T) =>
  z.strictObject(fields).meta({ title, description });
