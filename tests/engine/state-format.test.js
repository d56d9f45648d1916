// Each fixture is a stack as a released version saved it. They are never regenerated: a new format gets a new file.
const { CliStack, servedSandbox } = require("../support/cli-stack");
const { ADAPTERS } = require("../support/engine");
const { FastStack } = require("../support/fast-stack");
const { restoreAccount } = require("../support/saved-account");
const { withVirtualSandbox } = require("../support/virtual-sandbox");

const EMPTY = { domains: [], orderMs: Infinity };

async function opened(sandbox, stack, { account, deployment, program }) {
  restoreAccount(sandbox.account, account);
  await stack.load(deployment);
  return { sandbox, stack, program, account: sandbox.account };
}

async function underCli(adapter, fixture) {
  const sandbox = await servedSandbox(EMPTY);
  return opened(sandbox, await CliStack.create(sandbox, adapter), fixture);
}

const inModel = (fixture, use) =>
  withVirtualSandbox(EMPTY, async (sandbox) => use(await opened(sandbox, new FastStack(sandbox), fixture)));

/** The steps of a command that must succeed. */
async function stepsOf(command) {
  const { errors, steps } = await command;
  expect(errors.map(({ message }) => message)).toEqual([]);
  return steps.map(({ op, name }) => `${op} ${name}`).sort();
}

const withInputs = (program, more, kind) =>
  program.map((goal) => ((kind ?? goal.kind) === goal.kind ? { ...goal, inputs: { ...goal.inputs, ...more } } : goal));
const ORDERS_UPDATED = ["update certificate", "update domain", "update server"];

function deliverOrders({ sandbox }) {
  sandbox.behaviour.orderMs = 0;
  sandbox.finishOrders();
}

async function expectDestroyed({ stack, account }) {
  await stepsOf(stack.destroy());
  expect(stack.entries).toEqual([]);
  expect(account.servers).toMatchObject([{ cancelled: true }]);
  expect(account.domain("shop.example").status).toBe("Cancelled");
  expect(account.zone("example.com").records.filter(({ value }) => value !== "their-token")).toEqual([]);
}

async function expectAllDestroyed(subject) {
  const { account } = subject;
  await expectDestroyed(subject);
  expect(account.zone("example.com").values("@", "TXT")).toEqual(["their-token"]);
  expect([account.nameserverProfiles, account.templates]).toEqual([[], []]);
  expect(account.contacts).toMatchObject([{ alias: "owner" }]);
}

/**
 * The only work is the added row that the old version's refresh found, which now needs a token. The server's count was once 1,
 * and then reverted.
 */
async function expectFinishedOpens(subject) {
  const { sandbox, stack, account } = subject;
  const [refusal] = (await stack.up(subject.program)).errors;
  expect(refusal.message).toContain("stray-token");
  expect(sandbox.writes()).toEqual([]);
  const program = withInputs(subject.program, { confirmChange: /change-\w+/.exec(refusal.message)[0] }, "DnsZone");
  expect(await stepsOf(stack.up(program))).toEqual(["update zone"]);
  expect(sandbox.writes()).toMatchObject([{ path: "/domains/example.org/dns" }]);
  expect(account.zone("example.org").records.map(({ type }) => type)).toEqual(["A", "MX"]);
  await stepsOf(stack.up(withInputs(program, { reinstallCount: 1 }, "Vps")));
  expect(sandbox.writes()).toHaveLength(1);
  await expectAllDestroyed(subject);
}

async function expectOrdersFinish(subject, program, charges) {
  const { sandbox, stack, account } = subject;
  deliverOrders(subject);
  expect(await stepsOf(stack.up(program))).toEqual(ORDERS_UPDATED);
  expect(sandbox.ledger).toHaveLength(charges);
  expect(account.servers).toMatchObject([{ id: Number(stack.entry("server").outputs.vpsId) }]);
  expect(account.certificates).toMatchObject([
    { id: Number(stack.entry("certificate").outputs.certificateId), issued: {} },
  ]);
  expect(account.domain("shop.example").tags).toEqual(["shop"]);
  await expectDestroyed(subject);
}

describe.each(ADAPTERS)("version 1 state in the %s adapter", (adapter) => {
  const fixtures = require(`./fixtures/state-v1-${adapter}.json`);

  test("a stack whose resources depend on each other opens whole", async () => {
    const { sandbox, stack } = await underCli(adapter, require("./fixtures/state-v1.json"));
    const cli = Object.assign(stack.cli, { program: require("./fixtures/program-v1") });
    // A refresh runs the stubs that are saved in the fixture.
    expect((await cli.refresh()).steps).toEqual({});
    expect((await cli.up()).steps).toEqual({});
    expect(Object.keys(cli.state)).toHaveLength(11);
    expect(sandbox.writes()).toEqual([]);
    await cli.destroy();
    expect(sandbox.account.servers[0].cancelled).toBe(true);
  });

  test("every kind opens without a refresh, and is destroyed", async () =>
    expectFinishedOpens(await underCli(adapter, fixtures.finished)));

  test("pending orders finish with no second charge", async () => {
    const subject = await underCli(adapter, fixtures.pending);
    await expectOrdersFinish(subject, subject.program, 0);
  });

  describe("in the model of the engine", () => {
    test.each(Object.keys(fixtures))("%s: a refresh writes nothing, and no replacement follows", (name) =>
      inModel(fixtures[name], async ({ sandbox, stack, program }) => {
        const { length } = stack.entries;
        await stepsOf(stack.refresh());
        // A refresh may drop a failed order, which owns nothing.
        if (name !== "failed") expect(stack.entries).toHaveLength(length);
        expect((await stack.preview(program)).steps.filter(({ op }) => /replace|delete/.test(op))).toEqual([]);
        expect(sandbox.writes()).toEqual([]);
      }),
    );

    test("every kind opens after a refresh", () =>
      inModel(fixtures.finished, async (subject) => {
        await stepsOf(subject.stack.refresh());
        await expectFinishedOpens(subject);
      }));

    test("a destroy that comes first cleans up", () => inModel(fixtures.finished, expectAllDestroyed));

    describe.each(["pending", "unclearAndPlaced"])("%s orders", (name) => {
      test("finish with no second charge, although retryOrder is set", () =>
        inModel(fixtures[name], (subject) =>
          expectOrdersFinish(subject, withInputs(subject.program, { retryOrder: "1" }), 0),
        ));

      test("are not forgotten by a destroy, which cleans up once they have delivered", () =>
        inModel(fixtures[name], async (subject) => {
          expect((await subject.stack.destroy()).errors).toHaveLength(3);
          expect(subject.stack.entries).toHaveLength(3);
          deliverOrders(subject);
          await expectDestroyed(subject);
        }));
    });

    test.each(["unclearAndLost", "failed"])("%s orders are sent again only for retryOrder", (name) =>
      inModel(fixtures[name], async (subject) => {
        const { sandbox, stack, program } = subject;
        for (const goal of program) {
          const { errors } = await stack.up([goal]);
          expect(errors).toMatchObject([{ message: expect.stringMatching(/set retryOrder/i) }]);
        }
        expect(sandbox.writes()).toEqual([]);
        await expectOrdersFinish(subject, withInputs(program, { retryOrder: "1" }), 3);
      }),
    );

    test("failed orders are destroyed with no write", () =>
      inModel(fixtures.failed, async ({ sandbox, stack }) => {
        await stepsOf(stack.destroy());
        expect([stack.entries, sandbox.writes()]).toEqual([[], []]);
      }));

    test("a pending repurchase finishes with no second charge", () =>
      inModel(fixtures.repurchasing, async (subject) => {
        const { sandbox, stack, program, account } = subject;
        deliverOrders(subject);
        expect(await stepsOf(stack.up(program))).toEqual(["update certificate"]);
        const { id, issued, request } = account.certificates[1];
        expect(request.hostNames).toEqual(["shop.example.com"]);
        expect(stack.entry("certificate").outputs.certificateId).toBe(String(id));
        expect(stack.entry("certificate").outputs.certificatePem.trim()).toBe(issued.certificate.trim());
        expect(await stepsOf(stack.preview(program))).toEqual([]);
        await stepsOf(stack.destroy());
        expect([sandbox.ledger, account.zone("example.com").records]).toEqual([[], []]);
      }));
  });
});

const LATER_VERSIONS = [2, 3, 4].flatMap((version) => ADAPTERS.map((adapter) => [version, adapter]));

describe.each(LATER_VERSIONS)("version %d state in the %s adapter", (version, adapter) => {
  const fixtures = require(`./fixtures/state-v${version}-${adapter}.json`);

  test("every kind opens with no change, and is destroyed", async () => {
    const subject = await underCli(adapter, fixtures.finished);
    expect(await stepsOf(subject.stack.preview(subject.program))).toEqual([]);
    expect(await stepsOf(subject.stack.up(subject.program, { refresh: true }))).toEqual([]);
    expect(subject.sandbox.writes()).toEqual([]);
    await expectAllDestroyed(subject);
  });

  test("pending orders finish with no second charge", () =>
    inModel(fixtures.pending, (subject) => expectOrdersFinish(subject, subject.program, 0)));
});
