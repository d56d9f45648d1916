// The `mijnhost` commands of the manual. tests/projects/manual.test.js has its `pulumi` commands and its TypeScript.
const fs = require("node:fs");
const path = require("node:path");
const { Project } = require("../../scripts/lib/project");
const { mijnhost, tempFolder } = require("../support/cli");
const { PAGES, allCalls, callsToRun, codeBlocks, prose } = require("../support/manual");
const { sandboxWith } = require("../support/sandbox");

/** `sandbox` runs until it is stopped, and `review` needs a preview. Both run in their own tests. */
const runsAlone = ([command]) => !["sandbox", "review"].includes(command);
const runnable = (page) => callsToRun(page, "npx mijnhost").filter(runsAlone);

test.each(PAGES.filter((page) => runnable(page).length > 0))("the commands of %s succeed in order", async (page) => {
  const sandbox = await sandboxWith();
  sandbox.zone.add("www", "A", "192.0.2.1");
  sandbox.account.addServer("web.example.com");
  sandbox.addOutsideDomain("customer.example").zone.add("www", "A", "192.0.2.1");
  const env = { ...sandbox.env, MIJNHOST_POLL_INTERVAL: "0.01" };
  // Some commands write beside the folder that they run in.
  const project = new Project({ env, folder: path.join(tempFolder(), "clone") });
  for (const name of ["example.com", "customer.example"])
    project.write({ [`${name}.zone`]: "www 300 IN A 192.0.2.1\n" });
  for (const args of runnable(page))
    expect({ args, ...(await project.mijnhost(args)) }).toMatchObject({ args, code: 0 });
  const isForServer = ({ path }) => page === "docs/servers.md" && path.startsWith("/vps/");
  expect(sandbox.writes().filter((write) => !isForServer(write))).toEqual([]);
});

test("the README lists every command, and each flag that the manual mentions exists", async () => {
  const sandbox = await sandboxWith();
  const helps = new Map();
  async function helpFor(...words) {
    const name = words.join(" ");
    if (!helps.has(name)) helps.set(name, (await mijnhost(sandbox, [...words, "--help"])).stdout);
    return helps.get(name);
  }
  const commands = [...(await helpFor()).matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name);
  const listed = [...prose("README.md").matchAll(/^\| \[?`([a-z]+)`/gm)].map(([, name]) => name);
  expect(listed.sort()).toEqual(commands.sort());

  const calls = PAGES.flatMap((page) => ["npx mijnhost", "mijnhost"].flatMap((program) => allCalls(page, program)));
  for (const args of calls.filter(([command]) => command !== "COMMAND")) {
    const words = args.slice(0, ["zone", "vps"].includes(args[0]) ? 2 : 1);
    const help = await helpFor(...words);
    expect(help).toContain(`Usage: mijnhost ${words.join(" ")} `);
    for (const flag of args.filter((arg) => arg.startsWith("--"))) expect(help).toContain(` ${flag} `);
  }
});

// tests/projects/package.test.js runs the steps that `init` prints.
test("the first deployment in the manual is the one that `init` prints", async () => {
  const folder = tempFolder();
  const { stdout } = await mijnhost(await sandboxWith(), ["init", "--free-certificate", folder]);
  const [steps] = codeBlocks("docs/projects.md", "sh", "Deploy to the sandbox");
  expect(stdout.replace(/^ +/gm, "")).toContain(`\n\n${steps}\n`);

  const program = fs.readFileSync(path.join(folder, "index.ts"), "utf8");
  const [onAccount] = codeBlocks("docs/projects.md", "sh", "Deploy to your account");
  const unread = [...onAccount.matchAll(/config set (\w+)/g)].filter(([, key]) => !program.includes(`("${key}")`));
  expect(unread).toEqual([]);
});
