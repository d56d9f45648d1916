// The program and the commands of docs/moving-a-domain.md, in their order.
const ts = require("typescript");
const { ownKeyOf } = require("../../sandbox/dns/keys");
const { MIJNHOST } = require("../support/cli");
const { codeBlocks } = require("../support/manual");
const { javascript, projectFor } = require("../support/project");
const { sandboxWith } = require("../support/sandbox");

const PAGE = "docs/moving-a-domain.md";
const NAME = "customer.example";
const SHELL = `CLI=$1 NODE=$2 MIJNHOST=$3
  pulumi() { if [ "$1" = up ]; then "$CLI" "$@" --yes; else "$CLI" "$@"; fi; }
  npx() { "$NODE" "$MIJNHOST" "\${@:2}"; }`;

const programOf = (...sources) =>
  javascript(ts.transpile(sources.join("\n"), { module: "commonjs", target: "es2022" }));

test("the guide moves a signed domain in, out and back", async () => {
  const sandbox = await sandboxWith({ transferMs: Infinity, availabilityPerSecond: Infinity });
  const outside = sandbox.addOutsideDomain(NAME, { signed: true });
  outside.zone.add("@", "A", "192.0.2.1").add("crm", "CNAME", "@").add("@", "MX", "10 mail.example.net.");
  const [key] = outside.keys;
  const [program, handingOver] = codeBlocks(PAGE, "ts");
  const project = await projectFor(sandbox, {
    files: programOf(program),
    env: { NEW_KEY: `257 3 13 ${key.pubKey}` },
  });
  project.env.NODE_OPTIONS += ` --require ${JSON.stringify(require.resolve("../support/days-later"))}`;
  const [scan, transfer, takeOver, off, out, on, offAgain, back, onAgain] = codeBlocks(PAGE, "sh");
  const run = async (script, day, code = 0) => {
    project.env.TEST_DAYS_LATER = String(day);
    const args = ["-ec", `${SHELL}\n${script}`, "bash", project.workspace.cli, process.execPath, MIJNHOST];
    const result = await project.exec("bash", args);
    expect([result.code, result.text]).toEqual([code, result.text]);
    return result.text;
  };
  const held = () => sandbox.account.domain(NAME);
  const FAILS = 1;

  expect(await run(scan, 0)).toMatch(/3 records, 0 errors, 0 warnings[^]*uses DNSSEC/);
  expect(await run(transfer, 0, FAILS)).toMatch(/shows a DS record/);
  outside.dnssec = undefined;
  expect(await run("pulumi up", 1)).not.toContain("[loss]");
  sandbox.finishOrders();
  await run("pulumi refresh --preview-only --expect-no-changes", 2);
  expect(await run(takeOver, 2)).toMatch(/DNSSEC stays off/);
  await run("pulumi refresh --preview-only --expect-no-changes\npulumi up", 3);
  expect([held().dnssec, held().zone.records.length]).toEqual([ownKeyOf(NAME), 3]);

  await run(off, 3);
  expect(await run(out, 3, FAILS)).toMatch(/still hold the old DS/);
  await run("pulumi up", 4);
  expect(await run(on, 4, FAILS)).toMatch(/still ask the old nameservers/);
  expect(await run("pulumi up", 5)).not.toContain("[loss]");
  expect(held()).toMatchObject({ nameservers: outside.nameservers, dnssec: key });

  await run(offAgain, 5);
  held().zone.records = [];
  expect(await run(back, 6)).toMatch(/\[loss\] The API takes no records/);
  await run(onAgain, 7);
  expect([held().nameservers, held().dnssec, held().zone.records.length]).toEqual([undefined, ownKeyOf(NAME), 3]);

  project.write(programOf(program, handingOver));
  expect(await run("pulumi up\npulumi stack output transferCode --show-secrets", 7)).toMatch(/^code-/m);
  sandbox.handOver(NAME);
  const gone = await run("pulumi preview", 8, FAILS);
  expect(gone).toMatch(/This account has no domain customer.example/);
  expect(gone).not.toMatch(/unhandled exception|^\s+at /m);
  project.write(javascript(""));
  await run("pulumi up --refresh", 8);
  expect(sandbox.ledger).toHaveLength(1);
}, 900_000);
