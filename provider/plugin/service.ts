// The plugin adapter: each call of the resource provider protocol, on top of the shared lifecycles.
import { PluginAttach, PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import * as rpc from "@pulumi/pulumi/proto/provider_pb";
import { Empty } from "google-protobuf/google/protobuf/empty_pb";
import { check } from "../framework/engine/check";
import { compare, hasWork } from "../framework/engine/compare";
import { awaitOwnPlan } from "../framework/engine/deferred";
import { diff } from "../framework/engine/diff";
import { Operation, perform, resourceName } from "../framework/engine/operation";
import { Run } from "../framework/engine/run";
import { loadState } from "../framework/engine/saved-state";
import { withSecrets, wrapSecrets } from "../framework/engine/secrets";
import { RECORDS_INPUT } from "../framework/format/wire";
import { peersAt } from "../framework/program/peers";
import { invoke } from "../framework/resource/data-source";
import { only, Props } from "../framework/resource/field";
import { dataSourceOf } from "../functions";
import { resourceOf } from "../resources";
import { SETTING_NAMES, SETTINGS } from "../shared/settings";
import { VERSION } from "../shared/version";
import { EngineLog } from "./engine-log";
import { InitFailed } from "./errors";
import { detailedDiff, previewOutputs } from "./preview";
import { decode, Decoded, encode } from "./values";
import * as crud from "../framework/engine/crud";

const { DiffChanges } = rpc.DiffResponse;

const lastPart = (token: string) => token.slice(token.lastIndexOf(":") + 1);
const resourceAt = (urn: string) => resourceOf(lastPart(urn.split("::")[2] ?? ""));

function nameAt(urn: string): string {
  const [, , types = "", ...name] = urn.split("::");
  return resourceName(lastPart(types), name.join("::"), types.split("$").slice(0, -1).join("$"));
}

export function providerService(engineLog: EngineLog) {
  let run = new Run({});

  /** One call for a resource. `olds` are the inputs or outputs of the last run. */
  function callFor(request: { getUrn(): string; getTimeout?(): number }, news: Decoded, olds = decode(undefined)) {
    const urn = request.getUrn();
    const resource = resourceAt(urn);
    const call = {
      resource,
      name: nameAt(urn),
      log: engineLog.about(urn),
      timeoutSeconds: request.getTimeout?.(),
      secretInputs: news.secrets,
      oldSecretInputs: olds.secrets,
      canDefer: !process.env.PULUMI_DISABLE_PROVIDER_PREVIEW,
    };
    /** An input that is omitted keeps its value as an output, so it stays secret. So does all of an unfinished state. */
    const answer = (values: Props, old = olds.secrets.filter((key) => !(key in news.values))) =>
      encode(withSecrets(resource, values, [...news.secrets, ...old]));
    const serve = <T>(work: (operation: Operation) => Promise<T>) =>
      perform(run, call, work).catch((error: unknown) => {
        throw error instanceof crud.Unfinished
          ? new InitFailed(error, answer(error.result.outputs, olds.secrets))
          : error;
      });
    return { resource, answer, serve };
  }

  return {
    getPluginInfo: () => new PluginInfo().setVersion(VERSION),

    getSchema: () =>
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- resolves alike from source, from dist and in a bundle
      new rpc.GetSchemaResponse().setSchema(JSON.stringify(require("pulumi-mijnhost/schema.json"))),

    attach(request: PluginAttach) {
      engineLog.attach(request.getAddress());
      return new Empty();
    },

    checkConfig(request: rpc.CheckRequest) {
      const { values, secrets } = decode(request.getNews());
      return new rpc.CheckResponse().setInputs(
        encode(wrapSecrets(values, [...secrets, ...SETTING_NAMES.filter((name) => SETTINGS[name].secret)])),
      );
    },

    // Asking for a replacement here would replace every resource. A key for another account is caught by the state's own note.
    diffConfig: () => new rpc.DiffResponse(),

    configure(request: rpc.ConfigureRequest) {
      run = new Run(only(decode(request.getArgs()).values, SETTING_NAMES), peersAt(engineLog.address));
      return new rpc.ConfigureResponse().setAcceptsecrets(true).setSupportspreview(true);
    },

    cancel() {
      run.cancel();
      return new Empty();
    },

    async invoke(request: rpc.InvokeRequest) {
      const source = dataSourceOf(lastPart(request.getTok()));
      const result = await invoke(source, () => run.api, decode(request.getArgs()).values);
      return new rpc.InvokeResponse().setReturn(encode(wrapSecrets(result, source.secret ? Object.keys(result) : [])));
    },

    async check(request: rpc.CheckRequest) {
      const [olds, news] = [decode(request.getOlds()), decode(request.getNews())];
      const { serve, answer } = callFor(request, news, olds);
      const { inputs, failures } = await serve((operation) => check(operation, olds.values, news.values));
      return new rpc.CheckResponse()
        .setInputs(answer(inputs, []))
        .setFailuresList(failures.map((reason) => new rpc.CheckFailure().setReason(reason)));
    },

    async diff(request: rpc.DiffRequest) {
      const [olds, news] = [decode(request.getOlds()), decode(request.getNews())];
      const { resource, serve } = callFor(request, news, olds);
      const difference = await serve((operation) => diff(operation, request.getId(), olds.values, news.values));
      const { changed, replaces } = difference;
      const paths = detailedDiff(resource, difference, olds, news.values);
      const response = new rpc.DiffResponse()
        .setChanges(hasWork(difference) ? DiffChanges.DIFF_SOME : DiffChanges.DIFF_NONE)
        // The engine's summary names only the properties that are both here and in the detailed diff.
        .setDiffsList([...changed, ...(paths.some(([path]) => path.startsWith(RECORDS_INPUT)) ? [RECORDS_INPUT] : [])])
        .setReplacesList(replaces)
        .setHasdetaileddiff(changed.length > 0);
      for (const [path, change] of paths) response.getDetaileddiffMap().set(path, change);
      return response;
    },

    async create(request: rpc.CreateRequest) {
      const news = decode(request.getProperties());
      const { resource, serve, answer } = callFor(request, news);
      if (request.getPreview()) await serve(awaitOwnPlan);
      const { id, outputs } = request.getPreview()
        ? { id: "", outputs: previewOutputs(resource, news.values) }
        : await serve((operation) => crud.create(operation, news.values));
      return new rpc.CreateResponse().setId(id).setProperties(answer(outputs));
    },

    async update(request: rpc.UpdateRequest) {
      const [id, olds, news] = [request.getId(), decode(request.getOlds()), decode(request.getNews())];
      const { resource, serve, answer } = callFor(request, news, olds);
      if (request.getPreview()) await serve(awaitOwnPlan);
      const outputs = request.getPreview()
        ? previewOutputs(resource, news.values, {
            outputs: olds.values,
            difference: compare(resource, loadState(resource, id, olds.values), news.values),
          })
        : (await serve((operation) => crud.update(operation, id, olds.values, news.values))).outputs;
      return new rpc.UpdateResponse().setProperties(answer(outputs));
    },

    async read(request: rpc.ReadRequest) {
      const state = decode(request.getProperties());
      state.secrets.push(...decode(request.getInputs()).secrets);
      const { serve, answer } = callFor(request, state);
      const found = await serve((operation) => crud.read(operation, request.getId(), state.values));
      if (!found) return new rpc.ReadResponse();
      return new rpc.ReadResponse()
        .setId(found.id)
        .setProperties(answer(found.outputs))
        .setInputs(answer(found.inputs));
    },

    async delete(request: rpc.DeleteRequest) {
      const state = decode(request.getProperties());
      const { serve } = callFor(request, state);
      await serve((operation) => crud.remove(operation, request.getId(), state.values));
      return new Empty();
    },
  };
}
