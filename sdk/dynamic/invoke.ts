import * as pulumi from "@pulumi/pulumi";
import { GivenSettings } from "../../provider/api/settings";
import type * as dataSources from "../../provider/dynamic/data-sources";
import { dynamicToken, pluginToken } from "../../provider/framework/wire";
import { refuseForeignProvider } from "../registration";
import { stackSettings } from "../settings";
import { isMocked, Provider } from "./provider";

/** An output's own promise, which gives undefined while the value is unknown. */
const settled = <T>(output: pulumi.Output<T>) => (output as unknown as { promise(): Promise<T | undefined> }).promise();

function settingsOf(name: string, opts: pulumi.InvokeOptions): pulumi.Output<GivenSettings> | undefined {
  const token = dynamicToken(name);
  refuseForeignProvider(opts.provider, token, "pulumi-mijnhost");
  if (opts.provider && !(opts.provider instanceof Provider))
    throw new Error(
      `${name} cannot read this provider's settings. Make it with the Provider class of "pulumi-mijnhost".`,
    );
  const provider = opts.provider ?? opts.parent?.getProvider(token);
  return provider instanceof Provider ? provider.settings : undefined;
}

export async function invoke<R>(name: string, args: object, opts: pulumi.InvokeOptions = {}): Promise<R> {
  if (isMocked()) return pulumi.runtime.invoke(pluginToken(name), args) as Promise<R>;
  const own = settingsOf(name, opts);
  const settings = own ? await settled(own) : stackSettings();
  if (!settings) throw new Error(`The provider's settings are not known yet. Use ${name}Output, which waits for them.`);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a program without data sources need not load the client
  const { readDataSource } = require("../../provider/dynamic/data-sources") as typeof dataSources;
  return (await readDataSource(name, settings, args)) as R;
}

export function invokeOutput<R>(name: string, args: object, opts: pulumi.InvokeOutputOptions = {}): pulumi.Output<R> {
  const dependencies = pulumi
    .output(opts.dependsOn ?? [])
    .apply((given) => [given].flat().map((each) => (pulumi.CustomResource.isInstance(each) ? each.id : each.urn)));
  const settingsKnown = pulumi.unsecret(pulumi.output(settingsOf(name, opts)).apply(() => true));
  const ready = pulumi.all([args, pulumi.output(dependencies), settingsKnown]);
  return ready.apply<R>(([plain]) => invoke<R>(name, plain, opts));
}
