// For histories that are written out by hand: each is a test, on the model of the engine and the virtual clock.
const { FastStack } = require("../support/fast-stack");
const { VPS, record } = require("../support/inputs");
const { withVirtualSandbox } = require("../support/virtual-sandbox");
const { RESOURCES, SANDBOX, furnish, prepareCsrs } = require("./resources");

const goal = (kind, name, inputs, options) => ({ kind, name, inputs, ...options });
const server = (more, name = "web") => goal("Vps", name, { ...VPS, ...more });
const dnsRecord = (...args) => goal("DnsRecord", "record", record(...args));
const dnsZone = (records, options) => goal("DnsZone", "zone", { domain: "example.org", records }, options);
const certificate = (more, name = "cert") => goal("Certificate", name, { ...RESOURCES.cert.inputs(), ...more });

const textOf = (items) => items.map(({ text, message }) => text ?? message).join("\n");

/** The commands as a user meets them. `up` previews first, and each fault lasts for one command. */
function commandsOf(sandbox, stack) {
  const ended = (result, preview) => {
    sandbox.clearFaults();
    stack.pause(60_000);
    return { ...result, ok: result.ok, preview, error: textOf(result.errors), said: textOf(result.messages) };
  };
  const preview = async (program, options) => ended(await stack.preview(program, options));
  async function attempt(program, { faults = [], ...options } = {}) {
    const previewed = await preview(program, options);
    if (!previewed.ok) return { ...previewed, preview: previewed };
    faults.forEach(sandbox.inject);
    return ended(await stack.up(program, options), previewed);
  }
  return {
    preview,
    attempt,
    async up(program, options) {
      const result = await attempt(program, options);
      expect(result.error).toBe("");
      return result;
    },
    async failingUp(program, ...faults) {
      const result = await attempt(program, { faults });
      expect(result).toMatchObject({ ok: false, preview: { error: "" } });
      return result;
    },
    refresh: async () => ended(await stack.refresh()),
    destroy: async () => ended(await stack.destroy()),
  };
}

const play = (act, behaviour) =>
  prepareCsrs().then(() =>
    withVirtualSandbox({ ...SANDBOX, ...behaviour }, (sandbox) => {
      furnish(sandbox);
      const stack = new FastStack(sandbox);
      const { account, ledger, zone } = sandbox;
      const orgZone = account.zone("example.org");
      const vpsId = () => String(account.servers[0].id);
      return act({ ...commandsOf(sandbox, stack), sandbox, stack, account, ledger, zone, orgZone, vpsId });
    }),
  );

const history = (name, act, behaviour) => test(name, () => play(act, behaviour));

module.exports = { certificate, dnsRecord, dnsZone, goal, history, play, server };
