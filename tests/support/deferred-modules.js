// Loaded into the processes that the CLI starts in tests. Pulumi's SDK spends most of its start on two large packages that
// a provider never uses, so here they load on first use. The demo and the benchmark run without this.
const Module = require("node:module");

const DEFERRED = ["../../typescript-shim", "@npmcli/arborist"];
const IMPORTER = /@pulumi\/pulumi\/runtime\/closure\//;

const load = Module._load;

Module._load = function (request, parent, ...rest) {
  const real = () => load.call(this, request, parent, ...rest);
  if (!DEFERRED.includes(request) || !IMPORTER.test(parent?.filename)) return real();
  let loaded;
  return new Proxy({}, { get: (_, key) => key === "__esModule" || (loaded ??= real())[key] });
};
