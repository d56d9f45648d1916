import * as pulumi from "@pulumi/pulumi";
import { GivenSettings, SETTING_NAMES, SETTINGS } from "../../provider/api/settings";
import { ProviderArgs } from "../generated/types";
import { providerSettings, stackSettings } from "../settings";

/** Another account, or other settings. Pass it as `{ provider }` to resources and data sources. */
export class Provider extends pulumi.ProviderResource {
  /** @internal */
  readonly settings: pulumi.Output<GivenSettings>;

  constructor(name: string, args: ProviderArgs = {}, opts?: pulumi.ResourceOptions) {
    const settings = providerSettings(args);
    super(
      "pulumi-nodejs",
      name,
      Object.fromEntries(Object.entries(settings).map(([key, value]) => [`mijnhost:${key}`, value])),
      opts,
    );
    this.settings = pulumi.output(settings);
  }
}

/** Parts of Pulumi's runtime that it exports without types. */
const runtime = pulumi.runtime as unknown as {
  isConfigSecret(key: string): boolean;
  getStackResource(): object | undefined;
};

export const isMocked = (): boolean => pulumi.runtime.getMonitor()?.constructor.name === "MockMonitor";

const guards = new WeakMap<object, Provider>();

/** Pulumi's default provider copies the stack config into state as it is. A plain key gets a provider that wraps it. */
export function providerForPlainSecrets(): Provider | undefined {
  const settings = stackSettings();
  const exposed = SETTING_NAMES.some(
    (name) => SETTINGS[name].secret && settings[name] !== undefined && !runtime.isConfigSecret(`mijnhost:${name}`),
  );
  const stack = runtime.getStackResource();
  if (!exposed || !stack || isMocked()) return undefined;
  if (!guards.has(stack)) guards.set(stack, new Provider("mijnhost-default"));
  return guards.get(stack);
}
