// The plugin adapter: each call of the resource provider protocol, on top of the shared lifecycles.
import { readFileSync } from "node:fs";
import { PluginAttach, PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import * as rpc from "@pulumi/pulumi/proto/provider_pb";
import { Empty } from "google-protobuf/google/protobuf/empty_pb";
import { SETTING_NAMES, SETTINGS } from "../api/settings";
import { VERSION } from "../api/version";
import { check } from "../framework/check";
import { invoke } from "../framework/data-source";
import { Call, resourceName } from "../framework/context";
import { compare, diff, hasWork } from "../framework/diff";
import { only } from "../framework/field";
import { Resource, Unfinished } from "../framework/lifecycle";
import * as operations from "../framework/operations";
import { secretKeys } from "../framework/secrets";
import { Run } from "../framework/run";
import { loadState } from "../framework/state";
import { RECORDS_INPUT } from "../framework/wire";
import { dataSourceOf } from "../functions";
import { resourceOf } from "../resources";
import { detailedDiff } from "./detailed-diff";
import { EngineLog } from "./engine-log";
import { InitFailed } from "./errors";
import { previewOutputs } from "./preview";
import { decode, Decoded, encode } from "./values";

const { DiffChanges } = rpc.DiffResponse;

const lastPart = (token: string) => token.slice(token.lastIndexOf(":") + 1);
const resourceAt = (urn: string) => resourceOf(lastPart(urn.split("::")[2] ?? ""));

function nameAt(urn: string): string {
  const [, , types = "", ...name] = urn.split("::");
  return resourceName(lastPart(types), name.join("::"), types.split("$").slice(0, -1).join("$"));
}

const secretsOf = (resource: Resource, ...sources: Decoded[]) =>
  secretKeys(
    resource,
    sources.flatMap(({ secrets }) => secrets),
  );

const saving = (secrets: string[]) => (error: unknown) => {
  throw error instanceof Unfinished ? new InitFailed(error, secrets) : error;
};

export function providerService(engineLog: EngineLog) {
  let run = new Run({});
  const callOf = (urn: string, sources: Decoded[], timeoutSeconds?: number): Call => ({
    resource: resourceAt(urn),
    name: nameAt(urn),
    log: engineLog.about(urn),
    timeoutSeconds,
    secretInputs: sources.flatMap(({ secrets }) => secrets),
  });

  return {
    getPluginInfo: () => new PluginInfo().setVersion(VERSION),

    getSchema: () =>
      new rpc.GetSchemaResponse().setSchema(readFileSync(require.resolve("pulumi-mijnhost/schema.json"), "utf8")),

    attach(request: PluginAttach) {
      engineLog.attach(request.getAddress());
      return new Empty();
    },

    checkConfig(request: rpc.CheckRequest) {
      const { values, secrets } = decode(request.getNews());
      return new rpc.CheckResponse().setInputs(
        encode(values, [...secrets, ...SETTING_NAMES.filter((name) => SETTINGS[name].secret)]),
      );
    },

    // Asking for a replacement here would replace every resource. A key for another account is caught by the state's own note.
    diffConfig: () => new rpc.DiffResponse(),

    configure(request: rpc.ConfigureRequest) {
      run = new Run(only(decode(request.getArgs()).values, SETTING_NAMES));
      return new rpc.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true);
    },

    cancel() {
      run.cancel();
      return new Empty();
    },

    async invoke(request: rpc.InvokeRequest) {
      const source = dataSourceOf(lastPart(request.getTok()));
      const result = await invoke(source, run.api, decode(request.getArgs()).values);
      return new rpc.InvokeResponse().setReturn(encode(result, source.secret ? Object.keys(result) : []));
    },

    async check(request: rpc.CheckRequest) {
      const urn = request.getUrn();
      const [resource, news] = [resourceAt(urn), decode(request.getNews())];
      const { inputs, failures } = await run.perform(callOf(urn, [news]), (context) =>
        check(context, decode(request.getOlds()).values, news.values),
      );
      return new rpc.CheckResponse()
        .setInputs(encode(inputs, secretsOf(resource, news)))
        .setFailuresList(failures.map((reason) => new rpc.CheckFailure().setReason(reason)));
    },

    async diff(request: rpc.DiffRequest) {
      const urn = request.getUrn();
      const sources = [decode(request.getOlds()), decode(request.getNews())] as const;
      const [{ values: olds }, { values: news }] = sources;
      const difference = await run.perform(callOf(urn, [...sources]), (context) =>
        diff(context, request.getId(), olds, news),
      );
      const { changed, replaces } = difference;
      const entries = detailedDiff(resourceAt(urn), difference, olds, news);
      const response = new rpc.DiffResponse()
        .setChanges(hasWork(difference) ? DiffChanges.DIFF_SOME : DiffChanges.DIFF_NONE)
        // The engine's summary names only the properties that are both here and in the detailed diff.
        .setDiffsList([
          ...changed,
          ...(entries.some(([path]) => path.startsWith(RECORDS_INPUT)) ? [RECORDS_INPUT] : []),
        ])
        .setReplacesList(replaces)
        .setHasdetaileddiff(changed.length > 0);
      for (const [path, entry] of entries) response.getDetaileddiffMap().set(path, entry);
      return response;
    },

    async create(request: rpc.CreateRequest) {
      const urn = request.getUrn();
      const [resource, news] = [resourceAt(urn), decode(request.getProperties())];
      const secrets = secretsOf(resource, news);
      const { id, outputs } = request.getPreview()
        ? { id: "", outputs: previewOutputs(resource, news.values) }
        : await run
            .perform(callOf(urn, [news], request.getTimeout()), (context) => operations.create(context, news.values))
            .catch(saving(secrets));
      return new rpc.CreateResponse().setId(id).setProperties(encode(outputs, secrets));
    },

    async update(request: rpc.UpdateRequest) {
      const [urn, id] = [request.getUrn(), request.getId()];
      const [resource, olds, news] = [resourceAt(urn), decode(request.getOlds()), decode(request.getNews())];
      const secrets = secretsOf(resource, olds, news);
      const outputs = request.getPreview()
        ? previewOutputs(resource, news.values, {
            outputs: olds.values,
            difference: compare(resource, loadState(resource, id, olds.values), news.values),
          })
        : (
            await run
              .perform(callOf(urn, [olds, news], request.getTimeout()), (context) =>
                operations.update(context, id, olds.values, news.values),
              )
              .catch(saving(secrets))
          ).outputs;
      return new rpc.UpdateResponse().setProperties(encode(outputs, secrets));
    },

    async read(request: rpc.ReadRequest) {
      const urn = request.getUrn();
      const [resource, state] = [resourceAt(urn), decode(request.getProperties())];
      const found = await run.perform(callOf(urn, [state, decode(request.getInputs())]), (context) =>
        operations.read(context, request.getId(), state.values),
      );
      if (!found) return new rpc.ReadResponse();
      const secrets = secretsOf(resource, state, decode(request.getInputs()));
      return new rpc.ReadResponse()
        .setId(found.id)
        .setProperties(encode(found.outputs, secrets))
        .setInputs(encode(found.inputs, secrets));
    },

    async delete(request: rpc.DeleteRequest) {
      const urn = request.getUrn();
      const state = decode(request.getProperties());
      await run.perform(callOf(urn, [state], request.getTimeout()), (context) =>
        operations.remove(context, request.getId(), state.values),
      );
      return new Empty();
    },
  };
}
