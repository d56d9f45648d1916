// The build bundles the dynamic runtime, and drops what it takes to be unused.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { KINDS } = require("../../provider/resources");
const { ROOT } = require("../../scripts/lib/workspace");
const { resourceOf, startRun } = require("../support/provider-calls");
const { sandboxWith } = require("../support/sandbox");

test("a DNS stack loads one file of ours, the installed axios, and neither zod's files nor X.509 code", () => {
  const script = `require("pulumi-mijnhost/runtime").providerFor("DnsRecord"); JSON.stringify(Object.keys(require.cache))`;
  const files = JSON.parse(execFileSync(process.execPath, ["--print", script], { cwd: ROOT }));
  const libraries = files.map((file) => /.*node_modules\/([^/]+)/.exec(file)?.[1]);
  const own = files.filter((_, n) => !libraries[n]).map((file) => path.relative(ROOT, file));
  expect(own).toEqual(["dist/provider/dynamic/runtime.js", "package.json"]);
  expect(libraries).toContain("axios");
  expect(libraries.filter((name) => ["zod", "@peculiar"].includes(name))).toEqual([]);
});

test.each(["pulumi-mijnhost", "pulumi-mijnhost/plugin"])(
  "a program that imports %s loads neither axios nor zod",
  (name) => {
    const script = `require("${name}"); JSON.stringify(Object.keys(require.cache))`;
    const files = JSON.parse(execFileSync(process.execPath, ["--print", script], { cwd: ROOT }));
    expect(files.filter((file) => /node_modules\/(axios|zod)\//.test(file))).toEqual([]);
  },
);

test("the package gives the licence of each library in the bundle", () => {
  const bundle = require.resolve("pulumi-mijnhost/runtime");
  const inside = [...fs.readFileSync(bundle, "utf8").matchAll(/^\/\/ node_modules\/([^/]+)/gm)].map(([, name]) => name);
  const notices = fs.readFileSync(bundle.replace(/js$/, "licenses.txt"), "utf8").split("\n---\n");
  const licensed = notices.filter((text) => /copyright/i.test(text)).map((text) => text.trim().split(" ")[0]);
  expect(inside).toContain("zod");
  expect(new Set(licensed)).toEqual(new Set(inside));
});

function freshBundle() {
  // Zod keeps its language in a global, where the bundle would find the one that the modules have set.
  const shared = globalThis.__zod_globalConfig;
  delete globalThis.__zod_globalConfig;
  let bundle;
  jest.isolateModules(() => (bundle = require("pulumi-mijnhost/runtime")));
  globalThis.__zod_globalConfig = shared;
  return bundle;
}

test.each(KINDS)("the bundle refuses bad inputs of a %s in the same words as its modules", async (kind) => {
  const { settings } = await sandboxWith();
  const inputs = Object.fromEntries(Object.keys(resourceOf(kind).inputs.shape).map((key) => [key, [[{}]]]));
  const provider = freshBundle().providerFor(kind);
  await provider.configure({ config: { get: (key) => settings[key.replace("mijnhost:", "")] } });
  const reasons = (await provider.check({}, inputs)).failures.map(({ reason }) => reason);
  const log = { progress() {}, notice() {}, warn() {} };
  expect(reasons).not.toEqual([]);
  expect(reasons).toEqual((await startRun(settings).check({ kind, name: "", log }, {}, inputs)).failures);
});
