// Loaded into the processes that the CLI starts in tests. Each program with a dynamic resource, and each one in
// TypeScript, loads the 9 MB of that compiler, so V8's compiled code for it is kept on disk.
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const COMPILER = require.resolve("typescript");
const { version } = require("typescript/package.json");
const CACHE = path.join(__dirname, `../../node_modules/.cache/typescript-${version}-node-${process.version}`);

function save(script) {
  fs.mkdirSync(path.dirname(CACHE), { recursive: true });
  // No other process may read half a file.
  fs.writeFileSync(`${CACHE}.${process.pid}`, script.createCachedData());
  fs.renameSync(`${CACHE}.${process.pid}`, CACHE);
}

const compile = Module.prototype._compile;

Module.prototype._compile = function (source, filename, ...rest) {
  if (filename !== COMPILER) return compile.call(this, source, filename, ...rest);
  const cachedData = fs.existsSync(CACHE) ? fs.readFileSync(CACHE) : undefined;
  const script = new vm.Script(Module.wrap(source), { filename, cachedData });
  // By the exit, V8 has also compiled the functions that were called.
  if (!cachedData || script.cachedDataRejected) process.once("exit", () => save(script));
  script.runInThisContext()(this.exports, Module.createRequire(filename), this, filename, path.dirname(filename));
};
