// The manual's TypeScript, its `pulumi` commands and its sample of a review.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");
const { MIJNHOST } = require("../support/cli");
const { PAGES, allCalls, codeBlocks } = require("../support/manual");
const { javascript, openProject } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

/** What the reference's short examples and a test runner take for granted. */
const GLOBALS = `
  declare const mijnhost: typeof import("pulumi-mijnhost");
  declare const server: import("pulumi-mijnhost").Vps;
  declare const publicKey: string;
  declare const csr: import("pulumi-mijnhost").Csr;
  declare const account: import("pulumi-mijnhost").AcmeAccount;
  declare const owner: import("pulumi-mijnhost").ContactProfile;
  declare const certificate: import("pulumi-mijnhost").Certificate;
  declare function beforeAll(run: () => unknown): void;
  declare function test(name: string, run: () => unknown, timeout?: number): void;
  declare function expect(value: unknown[]): { toHaveLength(length: number): void };
`;

test("no TypeScript in the manual has a type error", async () => {
  const project = openProject(await sandboxWith());
  const blocks = PAGES.flatMap((page) =>
    codeBlocks(page, "ts").map((code, index) => [`manual/${page}.${index + 1}.ts`, `${code}\nexport {};`]),
  );
  expect(blocks.map(([, code]) => code).join()).toContain("VpsSetup");
  const files = { ...Object.fromEntries(blocks), "manual/globals.d.ts": GLOBALS };
  project.write(files);
  const { options } = ts.convertCompilerOptionsFromJson(
    { strict: true, target: "ES2022", module: "Node16", skipLibCheck: true, types: [] },
    project.folder,
  );
  const host = ts.createCompilerHost(options);
  const roots = Object.keys(files).map((file) => path.join(project.folder, file));
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram(roots, options, host)), host)).toBe("");
});

// With --help, Pulumi checks the command and its flags, and then does nothing.
test("Pulumi knows each command and flag in the manual", async () => {
  const project = openProject(await sandboxWith());
  const shapeOf = (args) => [...args.slice(0, 2), ...args.slice(2).filter((arg) => arg.startsWith("-"))].join(" ");
  const calls = new Map(PAGES.flatMap((page) => allCalls(page, "pulumi")).map((args) => [shapeOf(args), args]));
  expect([...calls.keys()]).toContain("state move --source --dest");
  for (const args of calls.values()) {
    const { stdout } = await project.pulumi(...args, "--help");
    // An unknown subcommand gives its parent's help, in which it is neither the usage nor an alias.
    const [usage] = /^Usage:\n[^]*?(?=^(Examples|Available Commands|Flags):)/m.exec(stdout);
    const command = args.slice(0, 2).findLast((arg) => /^[a-z][a-z-]*$/.test(arg));
    expect(usage.split(/[\s,]+/)).toContain(command);
  }
});

test("for the README's program, the workflow's review step prints the README's sample", async () => {
  const sandbox = await sandboxWith();
  const project = openProject(sandbox, { env: { MIJNHOST_READ_ONLY: "true", GITHUB_STEP_SUMMARY: "summary.md" } });
  project.write(javascript(ts.transpile(codeBlocks("README.md", "ts")[0], { module: "commonjs", target: "es2022" })));
  await project.pulumi("stack", "init", "production");
  const [, step] = /run: \|\n((?: {10}.*\n)+)/.exec(codeBlocks("docs/pipelines.md", "yaml")[0]);
  const runStep = (pulumi) =>
    project.exec("bash", [
      ...[
        "-ec",
        `CLI=$1 NODE=$2 MIJNHOST=$3; pulumi() { ${pulumi}; }; npx() { "$NODE" "$MIJNHOST" "\${@:2}"; }\n${step}`,
      ],
      ...["bash", project.workspace.cli, process.execPath, MIJNHOST],
    ]);

  expect(await runStep('"$CLI" "$@" | tee preview.json')).toMatchObject({ code: 0 });
  const summary = fs.readFileSync(path.join(project.folder, "summary.md"), "utf8");
  expect(summary.trim()).toBe(codeBlocks("README.md", "markdown")[0].trim());
  expect(await runStep("cat preview.json; return 9")).toMatchObject({ code: 9 });
});
