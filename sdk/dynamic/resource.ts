import * as pulumi from "@pulumi/pulumi";
import { NAME_INPUT, TIMEOUTS_INPUT } from "../../provider/dynamic/carried";
import { stubFor } from "../../provider/dynamic/stub";
import { dynamicToken, pluginToken } from "../../provider/framework/wire";
import { Kind, optionsOf, propsOf, refuseForeignProvider } from "../registration";
import { providerForPlainSecrets } from "./provider";

export abstract class DynamicResource extends pulumi.dynamic.Resource {
  protected constructor(kind: Kind, name: string, args: object, opts: pulumi.CustomResourceOptions = {}) {
    const token = dynamicToken(kind.name);
    refuseForeignProvider(opts.provider, token, "pulumi-mijnhost");
    if (opts.import !== undefined) {
      throw new Error(
        `Pulumi cannot import into the dynamic resource "${name}". Use its adopt or adoptId input, or import the class from "pulumi-mijnhost/plugin".`,
      );
    }
    const provider = opts.provider ?? opts.parent?.getProvider(token) ?? providerForPlainSecrets();
    const props = { ...propsOf(kind, args), [NAME_INPUT]: name, [TIMEOUTS_INPUT]: opts.customTimeouts };
    super(
      stubFor(kind.name),
      name,
      props,
      optionsOf(kind, pluginToken(kind.name), { ...opts, provider }),
      "mijnhost",
      kind.name,
    );
  }
}
