// Runs a TypeScript program from its source, afresh each time, as an inline program must be.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

/** Returns the program's exports. `requirePackage` finds what it imports by name. */
function runProgram(file, requirePackage = require) {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(fs.readFileSync(file, "utf8"), { compilerOptions });
  const folder = path.dirname(file);
  const load = (name) =>
    name.startsWith(".") ? runProgram(path.join(folder, `${name}.ts`), requirePackage) : requirePackage(name);
  const exports = {};
  new Function("require", "exports", "__dirname", outputText)(load, exports, folder);
  return { ...exports };
}

module.exports = { runProgram };
