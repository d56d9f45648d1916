import { Props, traitsAt } from "./field";
import { Resource } from "./lifecycle";
import { PRIVATE_OUTPUT } from "./wire";

/** How the engine marks a secret in a provider's answer. */
export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";

export const wrapSecrets = (values: Props, keys: string[]): Props =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [
      key,
      keys.includes(key) ? { [SIGNATURE_KEY]: SECRET_SIGNATURE, value } : value,
    ]),
  );

/** The keys to wrap: those declared secret, those `given` as secrets, and outputs that are made from these. */
export function secretKeys(resource: Resource, given: string[] = []): string[] {
  const declared = [resource.inputs, resource.outputs].flatMap(({ shape }) =>
    Object.keys(shape).filter(
      (key) =>
        traitsAt({ shape }, key).secret || traitsAt({ shape }, key).changesWith?.some((input) => given.includes(input)),
    ),
  );
  return [PRIVATE_OUTPUT, ...given, ...declared];
}
