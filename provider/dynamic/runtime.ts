// The dynamic adapter. Saved stubs call `providerFor` by name, so this module's path and export are permanent.
import type * as pulumi from "@pulumi/pulumi";
import { MijnHostError } from "../api/errors";
import { asText } from "../api/json";
import { SETTING_NAMES } from "../api/settings";
import { check } from "../framework/check";
import { Context, resourceName } from "../framework/context";
import { diff, hasWork } from "../framework/diff";
import { only, Props, sameValue } from "../framework/field";
import { Log, Resource, Unfinished } from "../framework/lifecycle";
import * as operations from "../framework/operations";
import { exitWithEngine } from "../framework/orphan";
import { printable, printableLine } from "../framework/printable";
import { Run } from "../framework/run";
import { secretKeys, wrapSecrets } from "../framework/secrets";
import { resourceOf } from "../resources";
import { NAME_INPUT, PARENT_INPUT, SECRETS_INPUT, STUB_INPUT, timeoutSeconds, TIMEOUTS_INPUT } from "./carried";
import { defaultProviderRefusal, DISABLE_DEFAULTS } from "./default-provider";
import { stableIn, stableOutputs } from "./stable-outputs";

// One process serves one configured provider, through a stub for each kind. The stubs share nothing but this module.
let configured: { run: Run; refusal?: string } | undefined;

if (process.argv[1]?.includes("dynamic-provider")) exitWithEngine();

const carried = (props: Props) => only(props, [NAME_INPUT, PARENT_INPUT, SECRETS_INPUT, TIMEOUTS_INPUT, STUB_INPUT]);

const secretInputs = (props: Props) => asText(props[SECRETS_INPUT])?.split(",");

/** The engine wraps only what has the name of a secret input. Outputs made from one, and keys that a read brings, need it too. */
const answer = (resource: Resource, values: Props, props: Props) => ({
  ...wrapSecrets(values, secretKeys(resource, secretInputs(props))),
  ...carried(props),
});

function logFor(kind: string, name: string): Log {
  // The engine shows a provider's stdout; `pulumi.log` reaches nothing from here.
  const say = (level: string) => (message: string) =>
    void process.stdout.write(`${message.replace(/^/gm, () => `${level}${kind} ${printableLine(name)}: `)}\n`);
  return { progress: say(""), notice: say(""), warn: say("warning: ") };
}

/** The form that the host reports best: without our stack, and with unfinished state attached. */
function forHost(error: unknown, resource: Resource, props: Props): unknown {
  if (!(error instanceof MijnHostError)) return error;
  const message = printable(error.message);
  const saved = error instanceof Unfinished && {
    id: error.id,
    properties: answer(resource, error.outputs, props),
    reasons: [message],
  };
  return Object.assign(new Error(message), { stack: "" }, saved);
}

export function providerFor(kind: string): Required<pulumi.dynamic.ResourceProvider<Props, Props>> {
  const resource = resourceOf(kind);
  function perform<T>(operation: string, props: Props, work: (context: Context) => Promise<T>): Promise<T> {
    const name = asText(props[NAME_INPUT]) ?? "";
    const call = {
      resource,
      name: resourceName(kind, name, asText(props[PARENT_INPUT])),
      log: logFor(kind, name),
      timeoutSeconds: timeoutSeconds(props, operation),
      secretInputs: secretInputs(props),
    };
    return (configured ??= { run: new Run({}) }).run.perform(call, work).catch((error: unknown) => {
      throw forHost(error, resource, props);
    });
  }

  return {
    configure({ config }) {
      configured ??= {
        run: new Run(Object.fromEntries(SETTING_NAMES.map((name) => [name, config.get(`mijnhost:${name}`)]))),
        refusal: defaultProviderRefusal(config.get(DISABLE_DEFAULTS)),
      };
      return Promise.resolve();
    },

    check: (olds, news) =>
      perform("check", news, async (context) => {
        if (configured?.refusal) return { failures: [{ property: "", reason: configured.refusal }] };
        const { inputs, failures } = await check(context, olds, news);
        const stable = failures.length === 0 && (await stableOutputs(context, olds, inputs));
        return {
          inputs: { ...inputs, ...stable, ...carried(news) },
          failures: failures.map((reason) => ({ property: "", reason })),
        };
      }),

    diff: (id, olds, news) =>
      perform("diff", news, async (context) => {
        const difference = await diff(context, id, olds, news);
        // Left undefined, `changes` makes the engine compare the inputs itself, and name the changed keys.
        const { oldInputs = olds } = context.memory;
        const shows = difference.changed.some((key) => !sameValue(oldInputs[key], news[key]));
        // State that the plugin wrote has no stub, and only an update can give it one.
        const updates = hasWork(difference) || olds[STUB_INPUT] === undefined;
        return { changes: shows ? undefined : updates, replaces: difference.replaces, deleteBeforeReplace: false };
      }),

    create: (news) =>
      perform("create", news, async (context) => {
        const { id, outputs } = await operations.create(context, news);
        return { id, outs: answer(resource, outputs, news) };
      }),

    update: (id, olds, news) =>
      perform("update", news, async (context) => {
        const { outputs } = await operations.update(context, id, olds, news);
        return { outs: answer(resource, outputs, news) };
      }),

    read: (id, props = {}) =>
      perform("read", props, async (context) => {
        const found = await operations.read(context, id, props);
        if (!found) return {};
        const inputs = { ...found.inputs, ...stableIn(resource, found.outputs) };
        return { id: found.id, props: answer(resource, found.outputs, props), inputs: answer(resource, inputs, props) };
      }),

    delete: (id, props) => perform("delete", props, (context) => operations.remove(context, id, props)),
  };
}
