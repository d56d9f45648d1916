// Tells the provider which resources the program declares next, so that it can read ahead.
import * as pulumi from "@pulumi/pulumi";

/** As many as the provider has requests in flight. */
const WINDOW = 16;

/** By provider, as each has an account of its own. The default provider is undefined. */
const declared = new Map<pulumi.ProviderResource | undefined, string[]>();

/** The values of the resources that are declared after this one, before the program next waits for anything. */
export async function following(provider: pulumi.ProviderResource | undefined, value: string): Promise<string> {
  const values = declared.get(provider) ?? [];
  declared.set(provider, values);
  const next = values.push(value);
  await Promise.resolve();
  return JSON.stringify(values.slice(next, next + WINDOW));
}
