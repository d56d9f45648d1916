// The engine holds `pulumi:disable-default-providers` against a resource's package, which for a dynamic resource is not
// "mijnhost". Only a default provider is configured with that setting, so one that sees it can refuse by itself.
export const DISABLE_DEFAULTS = "pulumi:disable-default-providers";

const OUR_PACKAGES = ["*", "mijnhost", "pulumi-nodejs"];

function listIn(setting: string): unknown {
  try {
    return JSON.parse(setting);
  } catch {
    return undefined;
  }
}

/** Why the default provider may not be used, if the setting forbids it. */
export function defaultProviderRefusal(setting: string | undefined): string | undefined {
  const packages = setting ? listIn(setting) : [];
  if (!Array.isArray(packages)) return `${DISABLE_DEFAULTS} is not a list. Set it to one such as ["mijnhost"].`;
  if (!packages.some((name) => OUR_PACKAGES.includes(String(name).trim()))) return undefined;
  return `The default provider for mijnhost is disabled by ${DISABLE_DEFAULTS}. Pass a Provider in the provider option.`;
}
