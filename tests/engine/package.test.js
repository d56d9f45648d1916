// The package as users get it, in folders outside the checkout. Only npm itself reaches out here, to its registry.
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const { ROOT } = require("../../scripts/lib/workspace");
const { mijnhost, tempFolder } = require("../support/cli");
const { sandboxWith } = require("../support/sandbox");

jest.setTimeout(600_000);

const TESTED_SDK = `@pulumi/pulumi@${require("@pulumi/pulumi/package.json").version}`;
const DEPLOYED = { created: 9, charges: 2 };

// `npm test` passes on settings that point npm at this checkout.
const env = Object.fromEntries(
  Object.entries({ ...process.env, ...require("../../scripts/lib/loopback-only").proxies }).filter(
    ([name]) => !/^npm_(config_(local_)?prefix|package_)/.test(name),
  ),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

async function install(...packages) {
  const folder = tempFolder();
  fs.writeFileSync(path.join(folder, "package.json"), "{}");
  fs.cpSync(path.join(ROOT, "examples"), path.join(folder, "examples"), { recursive: true });
  await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  return folder;
}

const deploy = async (folder, entry, node = process.execPath) =>
  JSON.parse(await run(folder, node, require.resolve("./installed-run"), folder, entry));

let tarball;
beforeAll(async () => {
  const folder = tempFolder();
  await run(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", folder);
  tarball = path.join(folder, fs.readdirSync(folder)[0]);
});

test.concurrent(
  "the tarball runs the main example on both adapters, and the examples type-check against it",
  async () => {
    const folder = await install(tarball, TESTED_SDK, "@types/node@20");
    expect(await deploy(folder, "pulumi-mijnhost")).toMatchObject(DEPLOYED);
    expect(await deploy(folder, "pulumi-mijnhost/plugin")).toMatchObject(DEPLOYED);
    await mijnhost(
      await sandboxWith(),
      ["import", "--out", path.join(folder, "account")],
      path.join(folder, "node_modules/.bin/mijnhost"),
    );
    expect(require(path.join(folder, "account/package.json")).dependencies["pulumi-mijnhost"]).toBe(`file:${tarball}`);

    fs.writeFileSync(
      path.join(folder, "examples/sandbox.ts"),
      'export { startSandbox } from "pulumi-mijnhost/sandbox";\n',
    );
    const tsc = [
      require.resolve("typescript/bin/tsc"),
      "--project",
      "examples",
      "--skipLibCheck",
      "false",
      "--listFiles",
    ];
    const lines = (await run(folder, process.execPath, ...tsc).catch(({ stdout }) => stdout)).split("\n");
    // Errors in other packages' types are not ours to hold.
    expect(lines.filter((line) => /^(examples|node_modules\/pulumi-mijnhost)\/.*error|^error/.test(line))).toEqual([]);
    expect(lines.filter((line) => line.includes("/zod/"))).toEqual([]);
    expect(lines).toContain(path.join(folder, "node_modules/pulumi-mijnhost/dist/sdk/generated/types.d.ts"));
  },
);

test.concurrent("an install from a git URL runs the main example", async () => {
  const repository = tempFolder();
  for (const file of (await run(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard"))
    .trim()
    .split("\n")) {
    if (fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), path.join(repository, file));
  }
  for (const args of [
    ["init"],
    ["add", "."],
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "All files"],
  ])
    await run(repository, "git", ...args);
  expect(await deploy(await install(`git+file://${repository}`, TESTED_SDK), "pulumi-mijnhost")).toMatchObject(
    DEPLOYED,
  );
});

test.concurrent("the tarball runs the main example on Node 22, with the newest Pulumi SDK", async () => {
  const newest = (await run(ROOT, "npm", "view", "@pulumi/pulumi", "dist-tags.latest")).trim();
  const folder = await install(tarball, `@pulumi/pulumi@${newest}`, "node@22");
  for (const entry of ["pulumi-mijnhost", "pulumi-mijnhost/plugin"]) {
    expect(await deploy(folder, entry, path.join(folder, "node_modules/node/bin/node"))).toEqual({
      ...DEPLOYED,
      node: 22,
    });
  }
});
