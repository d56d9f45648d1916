// The dynamic adapter. Saved stubs call `providerFor` by name, so this module's path and export are permanent.
import type * as pulumi from "@pulumi/pulumi";
import { MijnHostError } from "../api/errors";
import { SETTING_NAMES } from "../api/settings";
import { check } from "../framework/check";
import { diff } from "../framework/diff";
import { Props } from "../framework/field";
import { Log, Unfinished } from "../framework/lifecycle";
import * as operations from "../framework/operations";
import { exitWithEngine } from "../framework/orphan";
import { secretKeys, wrapSecrets } from "../framework/secrets";
import { Session } from "../framework/session";
import { only } from "../framework/state";
import { resourceOf } from "../resources";
import { NAME_INPUT, STUB_INPUT, timeoutSeconds, TIMEOUTS_INPUT } from "./carried";
import { defaultProviderRefusal, DISABLE_DEFAULTS } from "./default-provider";

// One process serves one configured provider, through a stub for each kind.
let session: Session | undefined;
let disabled: string | undefined;

if (process.argv[1]?.includes("dynamic-provider")) exitWithEngine();

const nameIn = (props: Props) => (typeof props[NAME_INPUT] === "string" ? props[NAME_INPUT] : "");
const carried = (props: Props) => only(props, [NAME_INPUT, TIMEOUTS_INPUT, STUB_INPUT]);

function logFor(kind: string, props: Props): Log {
  // The engine shows a provider's stdout; `pulumi.log` reaches nothing from here.
  const say = (level: string) => (message: string) =>
    void process.stdout.write(`${level}${kind} ${nameIn(props)}: ${message}\n`);
  return { progress: say(""), notice: say(""), warn: say("warning: ") };
}

/** Throws in the form that the host reports best: without our stack, and with unfinished state attached. */
async function reporting<T>(props: Props, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof MijnHostError)) throw error;
    const saved = error instanceof Unfinished && {
      id: error.id,
      properties: { ...error.outputs, ...carried(props) },
      reasons: [error.message],
    };
    throw Object.assign(new Error(error.message), { stack: "" }, saved);
  }
}

export function providerFor(kind: string): Required<pulumi.dynamic.ResourceProvider<Props, Props>> {
  const resource = resourceOf(kind);
  const context = (props: Props, operation: string, log = logFor(kind, props)) =>
    (session ??= new Session({})).context(
      log,
      timeoutSeconds(props, operation) ?? operations.defaultTimeoutSeconds(resource),
    );

  return {
    configure({ config }) {
      session ??= new Session(Object.fromEntries(SETTING_NAMES.map((name) => [name, config.get(`mijnhost:${name}`)])));
      disabled = defaultProviderRefusal(config.get(DISABLE_DEFAULTS));
      return Promise.resolve();
    },

    async check(olds, news) {
      if (disabled) return { failures: [{ property: "", reason: disabled }] };
      const contextWith = (log: Log) => context(news, "check", log);
      const { inputs, failures } = await check(resource, {
        owner: nameIn(news),
        olds,
        news,
        contextWith,
        log: logFor(kind, news),
      });
      return {
        inputs: { ...inputs, ...carried(news) },
        failures: failures.map((reason) => ({ property: "", reason })),
      };
    },

    diff(id, olds, news) {
      const { changed, replaces, outstanding } = diff(resource, context(news, "diff"), id, olds, news);
      // State that the plugin wrote has no stub, and only an update can give it one.
      const forced = outstanding || replaces.length > 0 || olds[STUB_INPUT] === undefined;
      // Left undefined, `changes` makes the engine name the changed keys.
      return Promise.resolve({
        changes: forced || (changed.length > 0 ? undefined : false),
        replaces,
        deleteBeforeReplace: false,
      });
    },

    create: (news) =>
      reporting(news, async () => {
        const { id, outputs } = await operations.create(resource, context(news, "create"), news);
        return { id, outs: { ...outputs, ...carried(news) } };
      }),

    update: (id, olds, news) =>
      reporting(news, async () => {
        const { outputs } = await operations.update(resource, context(news, "update"), id, olds, news);
        return { outs: { ...outputs, ...carried(news) } };
      }),

    read: (id, props = {}) =>
      reporting(props, async () => {
        const found = await operations.read(resource, context(props, "read"), id, props);
        // The engine wraps only what was secret in the old state, and a read can bring keys that it lacked.
        const answer = (values: Props) => ({ ...wrapSecrets(values, secretKeys(resource)), ...carried(props) });
        return found ? { id: found.id, props: answer(found.outputs), inputs: answer(found.inputs) } : {};
      }),

    delete: (id, props) => reporting(props, () => operations.remove(resource, context(props, "delete"), id, props)),
  };
}
