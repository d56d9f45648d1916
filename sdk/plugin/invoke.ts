import * as pulumi from "@pulumi/pulumi";
import { pluginToken } from "../../provider/framework/wire";
import { refuseForeignProvider } from "../registration";

function tokenFor(name: string, opts: pulumi.InvokeOptions | undefined): string {
  refuseForeignProvider(opts?.provider, pluginToken(name), "pulumi-mijnhost/plugin");
  return pluginToken(name);
}

export async function invoke<R>(name: string, args: object, opts?: pulumi.InvokeOptions): Promise<R> {
  return (await pulumi.runtime.invoke(tokenFor(name, opts), args, opts)) as R;
}

export function invokeOutput<R>(name: string, args: object, opts?: pulumi.InvokeOutputOptions): pulumi.Output<R> {
  return pulumi.runtime.invokeOutput(tokenFor(name, opts), args, opts);
}
