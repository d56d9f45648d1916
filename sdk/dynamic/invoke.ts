import * as pulumi from "@pulumi/pulumi";
import { MijnHostError } from "../../provider/shared/errors";
import { GivenSettings } from "../../provider/shared/settings";
import { chosenProvider, DYNAMIC, PLUGIN } from "../entries";
import { asRefusal, refusal } from "../errors";
import { refusePluginChoice } from "../options";
import { isMocked, valueOf } from "../pulumi-internals";
import { settingsUnknown, stackSettings } from "../settings";
import { Provider, refuseDisabledDefault } from "./provider";

type DataSources = typeof import("../../provider/dynamic/data-sources");

function settingsOf(name: string, opts: pulumi.InvokeOptions): pulumi.Output<GivenSettings> | undefined {
  refusePluginChoice(DYNAMIC, name, opts);
  const provider = chosenProvider(DYNAMIC, name, opts);
  if (provider instanceof Provider) return provider.settings;
  if (opts.provider)
    throw refusal(
      `${name} cannot read this provider's settings. Make it with the Provider class of "pulumi-mijnhost".`,
    );
  refuseDisabledDefault();
  return undefined;
}

export async function invoke<R>(name: string, args: object, opts: pulumi.InvokeOptions = {}): Promise<R> {
  if (isMocked()) return pulumi.runtime.invoke(PLUGIN.token(name), args) as Promise<R>;
  const own = settingsOf(name, opts);
  const settings = own ? await valueOf(own) : stackSettings();
  if (!settings) throw settingsUnknown(name);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a program without data sources need not load the client
  const { readDataSource } = require("../../provider/dynamic/data-sources") as DataSources;
  return (await readDataSource(name, settings, args).catch((error: unknown) => {
    throw error instanceof MijnHostError ? asRefusal(error) : error;
  })) as R;
}

export function invokeOutput<R>(name: string, args: object, opts: pulumi.InvokeOutputOptions = {}): pulumi.Output<R> {
  const dependencies = pulumi
    .output(opts.dependsOn ?? [])
    .apply((given) => [given].flat().map((each) => (pulumi.CustomResource.isInstance(each) ? each.id : each.urn)));
  const settingsKnown = pulumi.unsecret(pulumi.output(settingsOf(name, opts)).apply(() => true));
  const ready = pulumi.all([args, pulumi.output(dependencies), settingsKnown]);
  return ready.apply<R>(([plain]) => invoke<R>(name, plain, opts));
}
