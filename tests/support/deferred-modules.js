// Loaded into the processes that the CLI starts in tests. Pulumi's SDK spends most of its start on modules that few
// programs and no provider use, so here they load on first use. The demo, the benchmark and the projects that install
// an SDK of their own run without this.
const Module = require("node:module");
const path = require("node:path");

const SDK = path.dirname(require.resolve("@pulumi/pulumi"));
const DEFERRED =
  /^(\.\/automation|(\.\.\/)+typescript-shim|@npmcli\/arborist|@opentelemetry\/(?!api$).*|normalize-package-data|execa|fdir|picomatch|js-yaml|semver)$/;

/** It claims to be an ES module, as the SDK's import helpers would otherwise read all its keys. */
function deferred(load) {
  let loaded;
  const member = (key) => (key === "default" && !loaded.__esModule ? loaded : loaded[key]);
  return new Proxy({}, { get: (_, key) => key === "__esModule" || ((loaded ??= load()), member(key)) });
}

const load = Module._load;

Module._load = function (request, parent, ...rest) {
  const real = () => load.call(this, request, parent, ...rest);
  const file = parent?.filename ?? "";
  const isFromSdk = file.startsWith(SDK + path.sep) && !file.includes("node_modules", SDK.length);
  return isFromSdk && DEFERRED.test(request) ? deferred(real) : real();
};
