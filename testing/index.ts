// `pulumi-mijnhost/testing`: mocks for `pulumi.runtime.setMocks`, which follow from the declarations.
import * as pulumi from "@pulumi/pulumi";
import { DEFAULT_TTL } from "../provider/dns/records/record-set";
import { validate } from "../provider/framework/engine/check";
import { Operation, resourceName } from "../provider/framework/engine/operation";
import { declare } from "../provider/framework/engine/preview";
import { Run } from "../provider/framework/engine/run";
import { withSecrets, wrapSecrets } from "../provider/framework/engine/secrets";
import { dynamicToken, pluginToken, SECRET_SIGNATURE, SIGNATURE_KEY, UNKNOWN } from "../provider/framework/format/wire";
import { DataSource, parseArgs } from "../provider/framework/resource/data-source";
import { only, Props, traitsAt, where, withoutUndefined } from "../provider/framework/resource/field";
import { knownPart } from "../provider/framework/resource/inputs";
import { Resource } from "../provider/framework/resource/lifecycle";
import { DATA_SOURCES } from "../provider/functions";
import { KINDS, resourceOf } from "../provider/resources";
import { MijnHostError } from "../provider/shared/errors";
import { isObject } from "../provider/shared/json";
import { asRefusal } from "../sdk/errors";
import { waitForRegistrations } from "../sdk/pulumi-internals";
import { pemsFor } from "./keys";
import { samplesOf } from "./samples";

export interface MockedResource {
  /** Such as `DnsRecord`, on either entry. */
  kind: string;
  name: string;
  /** As the program gave them, with secrets in plain. */
  inputs: Record<string, unknown>;
  outputs: Record<string, unknown>;
  /** What a preview would warn of in its records. */
  warnings: string[];
}

export interface MockOptions {
  /** Outputs to use instead of the plausible ones. */
  outputs?: (resource: Pick<MockedResource, "kind" | "name" | "inputs">) => object | undefined;
  /** Likewise for the result of a data source, such as `getDomain`. */
  results?: (name: string, args: Record<string, unknown>) => object | undefined;
  /** The mocks for other providers. Without them, their resources get their inputs as outputs. */
  others?: Partial<pulumi.runtime.Mocks>;
}

export interface Mocks extends pulumi.runtime.Mocks {
  /** Those that the program has declared so far. */
  resources: MockedResource[];
  /** Waits until the program has declared all its resources, and throws if any was refused. Call it at once, or give it the program. */
  settled(program?: () => unknown): Promise<MockedResource[]>;
}

const isSecret = (value: unknown): value is { value: unknown } =>
  isObject(value) && value[SIGNATURE_KEY] === SECRET_SIGNATURE;

/** Pulumi wraps a whole input when any part of it is secret. */
function unwrap(given: Props): { values: Props; secrets: string[] } {
  const own = Object.entries(where(given, (key) => !key.startsWith("__")));
  return {
    values: Object.fromEntries(own.map(([key, value]) => [key, isSecret(value) ? value.value : value])),
    secrets: own.flatMap(([key, value]) => (isSecret(value) ? key : [])),
  };
}

/** A mocked preview gets the SDK's own mark for a value that is not known, and not the engine's. */
function markUnknown(value: unknown): unknown {
  if (pulumi.isUnknown(value)) return UNKNOWN;
  if (Array.isArray(value)) return value.map(markUnknown);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, markUnknown(each)]));
  return value;
}

/** As a preview checks them, short of asking the API. */
async function check(operation: Operation, given: Props): Promise<Props> {
  const { inputs: parsed, faults } = validate(operation.resource, markUnknown(given) as Props);
  const inputs = knownPart(parsed);
  operation.redaction.learn(given, parsed);
  operation.refuse(faults.length > 0 ? faults : await declare(operation, inputs, "change"));
  operation.say(operation.resource.inputWarnings?.(operation.context(), inputs) ?? []);
  return inputs;
}

async function plausibleOutputs(resource: Resource, inputs: Props, n: number): Promise<Props> {
  const pems = await pemsFor(Object.keys(resource.outputs.shape), inputs);
  return withoutUndefined({
    ...samplesOf(resource.outputs, n),
    ...pems,
    ...inputs,
    ...resource.derive?.(inputs),
    ...declaredSets(resource, inputs),
  });
}

/** Pulumi shows the `details` of a failed data source, as it would those of a gRPC error. */
function refusal(about: string, error: unknown): unknown {
  if (!(error instanceof MijnHostError)) return error;
  const details = `${about}: ${error.message}`;
  return Object.assign(asRefusal(new MijnHostError(details)), { details });
}

/** A zone holds what it declares. */
function declaredSets({ outputs, records }: Resource, inputs: Props): Props {
  const sets = Object.entries(records?.index(inputs) ?? {}).map(([set, rows]) => {
    const [name, type] = set.split(" ");
    const [ttl] = Object.values<unknown>(rows);
    return { name, type, values: Object.keys(rows), ttl: typeof ttl === "number" ? ttl : DEFAULT_TTL };
  });
  const holding = Object.keys(outputs.shape).filter((key) => traitsAt(outputs, key).holdsRecords && !(key in inputs));
  return Object.fromEntries(holding.map((key) => [key, sets]));
}

/** Make new ones for each run of a program, as they refuse two resources that would undo each other. */
export function mocks({ outputs, results, others }: MockOptions = {}): Mocks {
  const run = new Run({});
  const resources: MockedResource[] = [];
  const refusals: string[] = [];
  let count = 0;
  let isAwaited = false;

  /** Pulumi turns a mock's error into rejections that no test can catch, so `settled` reports it if it is waiting. */
  function refuse(about: string, error: unknown): undefined {
    if (error instanceof MijnHostError) refusals.push(`${about}: ${error.message}`);
    if (error instanceof MijnHostError && isAwaited) return undefined;
    throw refusal(about, error);
  }

  /** A CertificateValidation gives the certificate that it waits for. */
  const certificateOf = ({ certificateId }: Props): Props =>
    (certificateId ? resources.find(({ outputs }) => outputs.certificateId === certificateId)?.outputs : undefined) ??
    {};

  async function register(kind: string, { name, inputs: given, id }: pulumi.runtime.MockResourceArgs) {
    const [resource, n, warnings] = [resourceOf(kind), ++count, [] as string[]];
    const { values, secrets } = unwrap(given as Props);
    const log = { progress() {}, notice() {}, warn: (text: string) => void warnings.push(...text.split("\n")) };
    const operation = new Operation(run, { resource, name: resourceName(kind, name), log, secretInputs: secrets });
    const looksUp = id && Object.keys(values).length === 0;
    const inputs = looksUp
      ? { ...samplesOf(resource.inputs, n), ...resource.identify?.(id).declared }
      : await operation
          .carryOut(() => check(operation, values))
          .catch((error: unknown) => refuse(operation.name, error));
    if (!inputs) return { id: name, state: samplesOf(resource.outputs, n) };
    const owned = looksUp ? only(resource.identify?.(id).owned ?? {}, Object.keys(resource.outputs.shape)) : {};
    const all = {
      ...(await plausibleOutputs(resource, inputs, n)),
      ...only(certificateOf(inputs), Object.keys(resource.outputs.shape)),
      ...owned,
      ...outputs?.({ kind, name, inputs: values }),
    };
    resources.push({ kind, name, inputs: values, outputs: all, warnings });
    return { id: id || (resource.newId(inputs, all) ?? String(1000 + n)), state: withSecrets(resource, all, secrets) };
  }

  async function answer(source: DataSource, given: Props): Promise<Props> {
    const args = parseArgs(source.args, unwrap(given).values);
    const fields = Object.keys(source.result.shape);
    const plausible = source.compute?.(args) ?? {
      ...samplesOf(source.result, 1),
      ...(await pemsFor(fields, {})),
      ...only(args, fields),
    };
    const result = withoutUndefined({ ...plausible, ...results?.(source.name, args) });
    return wrapSecrets(result, source.secret ? fields : []);
  }

  return {
    resources,
    newResource(args) {
      const kind = KINDS.find((each) => args.type === dynamicToken(each) || args.type === pluginToken(each));
      if (kind) return register(kind, args);
      return others?.newResource?.(args) ?? { id: args.id || `${args.name}-id`, state: args.inputs as Props };
    },
    call(args) {
      const source = DATA_SOURCES.find(({ name }) => args.token === pluginToken(name));
      if (source)
        return answer(source, args.inputs as Props).catch((error: unknown) => {
          throw refusal(source.name, error);
        });
      return others?.call?.(args) ?? {};
    },
    async settled(program) {
      isAwaited = true;
      await Promise.resolve()
        .then(program)
        .then(waitForRegistrations)
        .finally(() => (isAwaited = false));
      if (refusals.length > 0) throw new MijnHostError(refusals.join("\n"));
      return resources;
    },
  };
}
