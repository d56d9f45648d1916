import * as pulumi from "@pulumi/pulumi";
import { PLUGIN } from "../entries";
import { ProviderArgs } from "../generated/types";
import { refuseProviderOptions } from "../options";
import { providerSettings } from "../settings";

/** Another account, or other settings. Pass it as `{ provider }` to resources and data sources. */
export class Provider extends pulumi.ProviderResource {
  constructor(name: string, args: ProviderArgs = {}, opts: pulumi.ResourceOptions = {}) {
    refuseProviderOptions(PLUGIN, name, opts);
    super(PLUGIN.package, name, providerSettings(args), opts);
  }
}
