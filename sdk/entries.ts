// The package's two entries, and which provider serves a resource or data source of each.
import * as pulumi from "@pulumi/pulumi";
import { dynamicToken, pluginToken } from "../provider/framework/format/wire";
import { refusal } from "./errors";
import { packageOf } from "./pulumi-internals";

export interface Entry {
  module: string;
  /** The Pulumi package of its types and providers. */
  package: string;
  token(name: string): string;
}

export const DYNAMIC: Entry = { module: "pulumi-mijnhost", package: "pulumi-nodejs", token: dynamicToken };
export const PLUGIN: Entry = { module: "pulumi-mijnhost/plugin", package: "mijnhost", token: pluginToken };

export const otherThan = (entry: Entry): Entry => (entry === DYNAMIC ? PLUGIN : DYNAMIC);

/** Marks our dynamic `Provider`, as other libraries' dynamic providers have the same package. */
export const NAMES_ACCOUNT = Symbol.for("pulumi-mijnhost.names-account");

const namesAccount = (provider: pulumi.ProviderResource) =>
  packageOf(provider) === PLUGIN.package || NAMES_ACCOUNT in provider;

export const providerUnder = (entry: Entry, resource?: pulumi.Resource): pulumi.ProviderResource | undefined =>
  resource?.getProvider(entry.token("Provider"));

export function foreignProvider(entry: Entry, name: string): Error {
  return refusal(
    `The provider given for ${name} is of another kind, so Pulumi would use the default account. Import Provider from "${entry.module}" too.`,
  );
}

/** The provider that the options name or inherit. Pulumi would pass over one of the other entry in silence. */
export function chosenProvider(
  entry: Entry,
  name: string,
  { provider, parent }: pulumi.InvokeOptions,
): pulumi.ProviderResource | undefined {
  if (provider && packageOf(provider) !== entry.package) throw foreignProvider(entry, name);
  if (provider) return provider;
  // Under both keys, as people write `providers: { mijnhost: provider }` for either entry.
  const inherited = [entry, otherThan(entry)].flatMap((each) => providerUnder(each, parent) ?? []);
  const accounts = inherited.filter(namesAccount);
  const own = (accounts.length > 0 ? accounts : inherited).find((each) => packageOf(each) === entry.package);
  if (!own && accounts.length > 0) throw foreignProvider(entry, name);
  return own;
}
