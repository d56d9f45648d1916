// Pulumi's options that cannot work with this package.
import * as pulumi from "@pulumi/pulumi";
import { SETTING_NAMES, SETTINGS } from "../provider/shared/settings";
import { VERSION } from "../provider/shared/version";
import { Entry, PLUGIN } from "./entries";
import { refusal } from "./errors";

/** These choose a plugin to download, and ours is part of the installed package. */
export function refusePluginChoice(
  entry: Entry,
  name: string,
  { version, pluginDownloadURL }: pulumi.InvokeOptions,
): void {
  const isInstalled = entry === PLUGIN && version?.replace(/^v/, "") === VERSION;
  const option = pluginDownloadURL ? "pluginDownloadURL" : version && !isInstalled && "version";
  if (option) {
    throw refusal(
      `The ${option} option of ${name} cannot work, as the provider is the installed pulumi-mijnhost ${VERSION}. Remove the option, and choose the release in package.json.`,
    );
  }
}

/** A mapped variable loses to the stack config, is skipped when it is unset, and never reaches a dynamic data source. */
function refuseMappedSettings(name: string, opts: { envVarMappings?: Record<string, string> }): void {
  const targets = Object.values(opts.envVarMappings ?? {});
  const setting = SETTING_NAMES.find((each) => targets.includes(SETTINGS[each].env));
  if (setting) {
    throw refusal(
      `The envVarMappings option of ${name} sets ${SETTINGS[setting].env}, which could fall back to the stack's own setting unnoticed. Give ${setting} as an argument of the Provider instead.`,
    );
  }
}

export function refuseProviderOptions(entry: Entry, name: string, opts: pulumi.ResourceOptions): void {
  refusePluginChoice(entry, `the Provider "${name}"`, opts);
  refuseMappedSettings(`the Provider "${name}"`, opts);
}
