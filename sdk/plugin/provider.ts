import * as pulumi from "@pulumi/pulumi";
import { ProviderArgs } from "../generated/types";
import { providerSettings } from "../settings";

/** Another account, or other settings. Pass it as `{ provider }` to resources and data sources. */
export class Provider extends pulumi.ProviderResource {
  constructor(name: string, args: ProviderArgs = {}, opts?: pulumi.ResourceOptions) {
    super("mijnhost", name, providerSettings(args), opts);
  }
}
