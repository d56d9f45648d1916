import * as pulumi from "@pulumi/pulumi";
import { dynamicToken, pluginToken } from "../../provider/framework/wire";
import { Kind, optionsOf, propsOf, refuseForeignProvider } from "../registration";

export abstract class PluginResource extends pulumi.CustomResource {
  protected constructor(kind: Kind, name: string, args: object, opts?: pulumi.CustomResourceOptions) {
    refuseForeignProvider(opts?.provider, pluginToken(kind.name), "pulumi-mijnhost/plugin");
    super(pluginToken(kind.name), name, propsOf(kind, args), optionsOf(kind, dynamicToken(kind.name), opts));
  }
}
