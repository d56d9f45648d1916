// The dynamic adapter. Saved stubs call `providerFor` by name, so this module's path and export are permanent.
import { check } from "../framework/engine/check";
import { hasWork } from "../framework/engine/compare";
import * as crud from "../framework/engine/crud";
import { diff } from "../framework/engine/diff";
import { Operation, perform, resourceName } from "../framework/engine/operation";
import { exitWithEngine } from "../framework/engine/orphan";
import { Log, Run } from "../framework/engine/run";
import { withSecrets } from "../framework/engine/secrets";
import { printableLine } from "../framework/format/printable";
import { engineAddress, peersAt } from "../framework/program/peers";
import { only, Props, sameValue } from "../framework/resource/field";
import { Resource } from "../framework/resource/lifecycle";
import { resourceOf } from "../resources";
import { MijnHostError } from "../shared/errors";
import { asText } from "../shared/json";
import { SETTING_NAMES } from "../shared/settings";
import {
  FOLLOWING_INPUT,
  NAME_INPUT,
  PARENT_INPUT,
  SECRETS_INPUT,
  STUB_INPUT,
  TIMEOUTS_INPUT,
  timeoutSeconds,
} from "./carried";
import { defaultProviderRefusal, DISABLE_DEFAULTS } from "./default-provider";
import { ReadAhead } from "./read-ahead";
import { stableIn, stableOutputs } from "./stable-outputs";

import type * as pulumi from "@pulumi/pulumi";

// One process serves one configured provider, through a stub for each kind. The stubs share nothing but this module.
let configured: { run: Run; refusal?: string } | undefined;
const readAhead = new ReadAhead();

const isHosted = process.argv[1]?.includes("dynamic-provider");
if (isHosted) exitWithEngine();

const carried = (props: Props) => only(props, [NAME_INPUT, PARENT_INPUT, SECRETS_INPUT, TIMEOUTS_INPUT, STUB_INPUT]);

const secretInputs = (props: Props) => asText(props[SECRETS_INPUT])?.split(",");

/** The engine wraps only what has the name of a secret input. Outputs made from one, and keys that a read brings, need it too. */
const answer = (resource: Resource, values: Props, props: Props) => ({
  ...withSecrets(resource, values, secretInputs(props)),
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
  const { message } = error;
  const saved = error instanceof crud.Unfinished && {
    id: error.result.id,
    properties: answer(resource, error.result.outputs, props),
    reasons: [message],
  };
  return Object.assign(new Error(message), { stack: "" }, saved);
}

export function providerFor(kind: string): Required<pulumi.dynamic.ResourceProvider<Props, Props>> {
  const resource = resourceOf(kind);
  /** `olds` are the inputs or outputs of the last run. */
  function serve<T>(method: string, props: Props, olds: Props, work: (operation: Operation) => Promise<T>): Promise<T> {
    const name = asText(props[NAME_INPUT]) ?? "";
    const call = {
      resource,
      name: resourceName(kind, name, asText(props[PARENT_INPUT])),
      log: logFor(kind, name),
      timeoutSeconds: timeoutSeconds(props, method),
      secretInputs: secretInputs(props),
      oldSecretInputs: secretInputs(olds),
    };
    return perform((configured ??= { run: new Run({}) }).run, call, work).catch((error: unknown) => {
      // Unfinished state still holds the old values.
      const secrets = [...new Set([call.secretInputs ?? [], call.oldSecretInputs ?? []].flat())].join();
      throw forHost(error, resource, { ...props, [SECRETS_INPUT]: secrets || undefined });
    });
  }

  return {
    configure({ config }) {
      const settings = Object.fromEntries(SETTING_NAMES.map((name) => [name, config.get(`mijnhost:${name}`)]));
      configured ??= {
        run: new Run(settings, isHosted ? peersAt(engineAddress(process.argv)) : undefined),
        refusal: defaultProviderRefusal(config.get(DISABLE_DEFAULTS)),
      };
      return Promise.resolve();
    },

    check: (olds, { [FOLLOWING_INPUT]: following, ...news }) =>
      serve("check", news, olds, async (operation) => {
        if (configured?.refusal) return { failures: [{ property: "", reason: configured.refusal }] };
        const { inputs, failures } = await check(operation, olds, news);
        readAhead.note(operation, asText(following));
        if (Object.keys(olds).length === 0) readAhead.after(operation, failures.length === 0);
        const stable = failures.length === 0 && (await stableOutputs(operation, olds, inputs));
        return {
          inputs: { ...inputs, ...stable, ...carried(news) },
          failures: failures.map((reason) => ({ property: "", reason })),
        };
      }),

    diff: (id, olds, news) =>
      serve("diff", news, olds, async (operation) => {
        const difference = await diff(operation, id, olds, news);
        readAhead.after(operation, hasWork(difference));
        // Left undefined, `changes` makes the engine compare the inputs itself, and name the changed keys.
        const { oldInputs = olds } = operation.memory;
        const shows = difference.changed.some((key) => !sameValue(oldInputs[key], news[key]));
        // State that the plugin wrote has no stub, and only an update can give it one.
        const updates = hasWork(difference) || olds[STUB_INPUT] === undefined;
        return { changes: shows ? undefined : updates, replaces: difference.replaces, deleteBeforeReplace: false };
      }),

    create: (news) =>
      serve("create", news, {}, async (operation) => {
        const { id, outputs } = await crud.create(operation, news);
        return { id, outs: answer(resource, outputs, news) };
      }),

    update: (id, olds, news) =>
      serve("update", news, olds, async (operation) => {
        const { outputs } = await crud.update(operation, id, olds, news);
        return { outs: answer(resource, outputs, news) };
      }),

    read: (id, props = {}) =>
      serve("read", props, {}, async (operation) => {
        const found = await crud.read(operation, id, props);
        if (!found) return {};
        const inputs = { ...found.inputs, ...stableIn(resource, found.outputs) };
        return { id: found.id, props: answer(resource, found.outputs, props), inputs: answer(resource, inputs, props) };
      }),

    delete: (id, props) => serve("delete", props, {}, (operation) => crud.remove(operation, id, props)),
  };
}
