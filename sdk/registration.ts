// What the classes of both adapters do with their arguments before registering.
import * as pulumi from "@pulumi/pulumi";
import { PRIVATE_OUTPUT } from "../provider/framework/format/wire";
import { chosenProvider, Entry, foreignProvider, otherThan, providerUnder } from "./entries";
import { refusePluginChoice } from "./options";

export interface Kind {
  name: string;
  outputs: string[];
  secrets: string[];
  /** The engine would compare these records by position. Their changes show in another input. */
  hiddenDiffs: string[];
  /** The input from which a dynamic provider can start its read early. */
  readAheadBy?: string;
}

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A secret is unknown as a whole if a part of it is. So a list's items are wrapped field by field, for the sake of previews. */
function asSecret(value: unknown): unknown {
  if (!Array.isArray(value) || !value.every(isPlainObject)) return pulumi.secret(value);
  const wrap = ([key, part]: [string, unknown]) => [key, part === undefined ? part : pulumi.secret(part)] as const;
  return value.map((item) => Object.fromEntries(Object.entries(item).map(wrap)));
}

/** A copy of the arguments that names every output, with secrets wrapped even when they came as plain strings. */
export function propsOf({ outputs, secrets }: Kind, args: object | undefined): pulumi.Inputs {
  const props: Record<string, unknown> = { ...Object.fromEntries(outputs.map((key) => [key, undefined])), ...args };
  for (const key of secrets) if (props[key] !== undefined) props[key] = asSecret(props[key]);
  return props;
}

export interface Registration {
  options: pulumi.CustomResourceOptions;
  /** The constructor sets this as soon as it can. */
  resource?: pulumi.Resource;
}

export function registrationOf(
  entry: Entry,
  kind: Kind,
  name: string,
  opts: pulumi.CustomResourceOptions,
): Registration {
  const label = `the ${kind.name} "${name}"`;
  const other = otherThan(entry);
  refusePluginChoice(entry, label, opts);
  const provider = chosenProvider(entry, label, opts);

  // The alias lets a stack move between the entries by changing its import. Pulumi waits for it before it registers the
  // resource, and has run the `transformations` by then. So this is where a provider that they set can be refused.
  const alias = async (): Promise<pulumi.Alias> => {
    await Promise.resolve();
    const foreign = providerUnder(other, registration.resource);
    if (foreign && foreign !== providerUnder(other, opts.parent)) throw foreignProvider(entry, label);
    return { type: other.token(kind.name) };
  };
  const registration: Registration = {
    options: {
      ...opts,
      provider,
      additionalSecretOutputs: [...(opts.additionalSecretOutputs ?? []), ...kind.secrets, PRIVATE_OUTPUT],
      hideDiffs: [...(opts.hideDiffs ?? []), ...kind.hiddenDiffs],
      aliases: opts.id === undefined ? [...(opts.aliases ?? []), alias()] : opts.aliases,
    },
  };
  return registration;
}
