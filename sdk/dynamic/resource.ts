import * as pulumi from "@pulumi/pulumi";
import {
  FOLLOWING_INPUT,
  NAME_INPUT,
  PARENT_INPUT,
  SECRETS_INPUT,
  TIMEOUTS_INPUT,
} from "../../provider/dynamic/carried";
import { DYNAMIC } from "../entries";
import { refusal } from "../errors";
import { valueOf } from "../pulumi-internals";
import { Kind, propsOf, registrationOf } from "../registration";
import { following } from "./following";
import { refuseUnfitHost } from "./host";
import { providerForPlainSecrets, refuseDisabledDefault } from "./provider";
import { stubFor } from "./stub";

function mayHideSecret(value: unknown): boolean {
  if (typeof value !== "object" || !value || Array.isArray(value) || pulumi.Output.isInstance(value)) return false;
  return value instanceof Promise || Object.values(value).some((member) => typeof member === "object");
}

/**
 * An object with a secret in it becomes secret as a whole. While a resource does not change, the engine encrypts a saved
 * output only if the whole input of that name is secret. It does this for lists by itself.
 */
function liftSecret(value: unknown): unknown {
  if (!mayHideSecret(value)) return value;
  return pulumi.isSecret(pulumi.output(value)).then((isSecret) => (isSecret ? pulumi.secret(value) : value));
}

/** As a promise, since an output would make the resource depend on all its parent's children. */
async function typesOf(parent: pulumi.Resource | undefined): Promise<string | undefined> {
  const types = parent && (await valueOf(parent.urn))?.split("::")[2];
  return types === "pulumi:pulumi:Stack" ? undefined : types;
}

/** The provider gets every input in plain, and must know which to keep out of its messages. */
async function secretsAmong({ secrets }: Kind, args: object): Promise<string | undefined> {
  const others = Object.entries(args).filter(([key, value]) => typeof value === "object" && !secrets.includes(key));
  const flags = await Promise.all(
    others.map(async ([, value]) => !isPlain(value) && (await pulumi.isSecret(pulumi.output(value)))),
  );
  return others.flatMap(([key], index) => (flags[index] ? [key] : [])).join(",") || undefined;
}

/** Making an output of a large zone is slow. */
function isPlain(value: unknown): boolean {
  if (typeof value !== "object" || !value) return true;
  return !(value instanceof Promise) && !pulumi.Output.isInstance(value) && Object.values(value).every(isPlain);
}

export abstract class DynamicResource extends pulumi.dynamic.Resource {
  protected constructor(kind: Kind, name: string, args: object, opts: pulumi.CustomResourceOptions = {}) {
    refuseUnfitHost();
    if (opts.import !== undefined) {
      throw refusal(
        `Pulumi cannot import into the dynamic resource "${name}". Use its adopt or adoptId input, or import the class from "pulumi-mijnhost/plugin".`,
      );
    }
    const registration = registrationOf(DYNAMIC, kind, name, opts);
    const { options } = registration;
    if (opts.id !== undefined) refuseDisabledDefault(options.provider);
    options.provider ??= providerForPlainSecrets();
    const inputs = Object.entries(propsOf(kind, args)).map(([key, value]) => [key, liftSecret(value)] as const);
    const ahead = kind.readAheadBy && opts.id === undefined && (args as Record<string, unknown>)?.[kind.readAheadBy];
    const props = {
      ...(typeof ahead === "string" && { [FOLLOWING_INPUT]: following(options.provider, ahead) }),
      ...Object.fromEntries(inputs),
      [NAME_INPUT]: name,
      [PARENT_INPUT]: typesOf(opts.parent),
      [SECRETS_INPUT]: secretsAmong(kind, args ?? {}),
      [TIMEOUTS_INPUT]: opts.customTimeouts,
    };
    super(stubFor(kind.name), name, props, options, "mijnhost", kind.name);
    registration.resource = this;
  }
}
