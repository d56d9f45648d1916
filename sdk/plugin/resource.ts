import * as pulumi from "@pulumi/pulumi";
import { PLUGIN } from "../entries";
import { Kind, propsOf, registrationOf } from "../registration";

export abstract class PluginResource extends pulumi.CustomResource {
  protected constructor(kind: Kind, name: string, args: object, opts: pulumi.CustomResourceOptions = {}) {
    const registration = registrationOf(PLUGIN, kind, name, opts);
    super(PLUGIN.token(kind.name), name, propsOf(kind, args), registration.options);
    registration.resource = this;
  }
}
