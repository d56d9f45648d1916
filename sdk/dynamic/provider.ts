import * as pulumi from "@pulumi/pulumi";
import { GivenSettings, SETTING_NAMES, SETTINGS } from "../../provider/shared/settings";
import { defaultProviderRefusal, DISABLE_DEFAULTS } from "../../provider/dynamic/default-provider";
import { DYNAMIC, NAMES_ACCOUNT } from "../entries";
import { refusal } from "../errors";
import { ProviderArgs } from "../generated/types";
import { refuseProviderOptions } from "../options";
import { isConfigSecret, isMocked, stackResource } from "../pulumi-internals";
import { providerSettings, stackSettings } from "../settings";

const asConfig = (settings: object): pulumi.Inputs =>
  Object.fromEntries(Object.entries(settings).map(([key, value]) => [`mijnhost:${key}`, value]));

/** Another account, or other settings. Pass it as `{ provider }` to resources and data sources. */
export class Provider extends pulumi.ProviderResource {
  /** @internal */
  readonly settings: pulumi.Output<GivenSettings>;
  /** @internal */
  readonly [NAMES_ACCOUNT] = true;

  constructor(name: string, args: ProviderArgs = {}, opts: pulumi.ResourceOptions = {}) {
    refuseProviderOptions(DYNAMIC, name, opts);
    const settings = providerSettings(args);
    super(DYNAMIC.package, name, asConfig(settings), opts);
    this.settings = pulumi.output(settings);
  }
}

/** Takes the place of Pulumi's default provider. */
class DefaultProvider extends pulumi.ProviderResource {}

const guards = new WeakMap<object, pulumi.ProviderResource>();

/** For reads, which the provider's own check does not cover. */
export function refuseDisabledDefault(provider?: pulumi.ProviderResource): void {
  const isDefault = !provider || provider instanceof DefaultProvider;
  const reason = isDefault && defaultProviderRefusal(pulumi.runtime.getConfig(DISABLE_DEFAULTS));
  if (reason) throw refusal(reason);
}

/** Pulumi's default provider copies the stack config into state as it is. A plain key gets a provider that wraps it. */
export function providerForPlainSecrets(): pulumi.ProviderResource | undefined {
  const settings = stackSettings();
  const exposed = SETTING_NAMES.some(
    (name) => SETTINGS[name].secret && settings[name] !== undefined && !isConfigSecret(`mijnhost:${name}`),
  );
  const stack = stackResource();
  if (!exposed || !stack || isMocked()) return undefined;
  if (!guards.has(stack)) {
    const config = {
      ...asConfig(providerSettings({})),
      [DISABLE_DEFAULTS]: pulumi.runtime.getConfig(DISABLE_DEFAULTS),
    };
    guards.set(stack, new DefaultProvider(DYNAMIC.package, "mijnhost-default", config));
  }
  return guards.get(stack);
}
