// What the classes of both adapters do with their arguments before registering.
import * as pulumi from "@pulumi/pulumi";
import { PRIVATE_OUTPUT } from "../provider/framework/wire";

export interface Kind {
  name: string;
  outputs: string[];
  secrets: string[];
}

/** A copy of the arguments that names every output, with secrets wrapped even when they came as plain strings. */
export function propsOf({ outputs, secrets }: Kind, args: object | undefined): pulumi.Inputs {
  const props: Record<string, unknown> = { ...Object.fromEntries(outputs.map((key) => [key, undefined])), ...args };
  for (const key of secrets) if (props[key] !== undefined) props[key] = pulumi.secret(props[key]);
  return props;
}

/** `otherToken` is the kind's type under the other adapter. The alias lets a stack move by changing its import. */
export function optionsOf(
  { secrets }: Kind,
  otherToken: string,
  opts: pulumi.CustomResourceOptions = {},
): pulumi.CustomResourceOptions {
  return {
    ...opts,
    additionalSecretOutputs: [...(opts.additionalSecretOutputs ?? []), ...secrets, PRIVATE_OUTPUT],
    aliases: opts.id === undefined ? [...(opts.aliases ?? []), { type: otherToken }] : opts.aliases,
  };
}

/** Pulumi passes over a provider of another package in silence, which would send an order to the default account. */
export function refuseForeignProvider(
  provider: pulumi.ProviderResource | undefined,
  token: string,
  entry: string,
): void {
  const given = (provider as { getPackage(): string } | undefined)?.getPackage();
  if (given !== undefined && given !== token.split(":")[0]) {
    throw new Error(`The provider given for ${token} is of another kind. Import Provider from "${entry}" too.`);
  }
}
