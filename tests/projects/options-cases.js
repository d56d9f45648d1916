// The rows of options.test.js. They run inside a Pulumi program, which is why they have a file of their own.
const pulumi = require("@pulumi/pulumi");
const { VPS, record } = require("../support/inputs");

const SECOND_KEY = "second-key";
const ADDRESS = "192.0.2.1";
const OTHER_KIND = /of another kind/;
const DISABLED = /default provider for '?mijnhost'? (is )?disabled/i;

const component = (name, opts) => new pulumi.ComponentResource("test:index:Site", name, {}, opts);
const valuesOf = (account, name) => account.zone("example.com").values(name, "A");
const inSecondAccount = ({ name, first, second }) =>
  expect([valuesOf(first, name), valuesOf(second, name)]).toEqual([[], [ADDRESS]]);
const changing = (props) => ({ ...props, values: ["192.0.2.2"] });

/**
 * `declare` runs in a first `up`, and again with `later` set in a second. `check` runs after both. `www` declares an A
 * record that is named after the row.
 */
const WORKS = {
  provider: { declare: ({ www, provider }) => www({ provider }), check: inSecondAccount },
  providers: {
    declare: ({ name, www, provider }) => www({ parent: component(name, { providers: [provider] }) }),
    check: inSecondAccount,
  },
  "providers-by-package": {
    declare: ({ name, www, provider }) => www({ parent: component(name, { providers: { mijnhost: provider } }) }),
    check: inSecondAccount,
  },
  "providers-of-both-entries": {
    declare: ({ name, www, provider, foreign }) => www({ parent: component(name, { providers: [foreign, provider] }) }),
    check: inSecondAccount,
  },
  parent: {
    declare: ({ name, www, provider }) => www({ parent: www({ provider }, `${name}-above`) }),
    check: inSecondAccount,
  },
  "parent-of-other-entry": {
    declare: ({ name, www, other }) => www({ parent: new other.DnsRecord(name + 2, record(name + 2, "A", ADDRESS)) }),
    check: ({ name, first }) => expect(valuesOf(first, name)).toEqual([ADDRESS]),
  },
  "depends-on": {
    declare({ name, www, mijnhost }) {
      const server = new mijnhost.Vps(name, VPS);
      www({ dependsOn: server });
      return mijnhost.getVpsInstancesOutput({}, { dependsOn: server }).instances.length;
    },
    check({ name, outputs, sandbox }) {
      const written = sandbox.requests.findIndex(({ body }) => JSON.stringify(body ?? "").includes(`"${name}.`));
      expect(written).toBeGreaterThan(sandbox.requests.findIndex(({ path }) => /^\/vps\/\d/.test(path)));
      expect(outputs).toEqual([1, 1]);
    },
  },
  protect: {
    declare: ({ www }) => www({ protect: true }),
    check: ({ name, state }) => expect(state[name].protect).toBe(true),
  },
  "retain-on-delete": {
    declare: ({ www, later }) => later || www({ retainOnDelete: true }),
    check: ({ name, first, state }) => expect([state[name], valuesOf(first, name)]).toEqual([undefined, [ADDRESS]]),
  },
  "deleted-with": {
    declare: ({ name, www, later }) => later || www({ deletedWith: www({}, `${name}-owner`) }),
    check: ({ name, first }) =>
      expect([valuesOf(first, `${name}-owner`), valuesOf(first, name)]).toEqual([[], [ADDRESS]]),
  },
  aliases: {
    declare: ({ name, mijnhost, later }) =>
      new mijnhost.DnsRecord(later ? `${name}-new` : name, record(name, "A", ADDRESS), { aliases: [{ name }] }),
    check({ name, first, state }) {
      expect([name in state, `${name}-new` in state, valuesOf(first, name)]).toEqual([false, true, [ADDRESS]]);
    },
  },
  "additional-secret-outputs": {
    declare: ({ www }) => www({ additionalSecretOutputs: ["fqdn"] }),
    check: ({ name, state }) => expect(state[name].outputs.fqdn).toHaveProperty("ciphertext"),
  },
  "secret-in-a-later-run": {
    declare({ name, mijnhost, later }) {
      const hide = later ? pulumi.secret : (value) => value;
      new mijnhost.Domain(name, { domainName: "example.com", forwarder: { url: hide("https://hidden.example/") } });
      new mijnhost.DnsRecord(name + 2, record(name, "TXT", hide("hidden-text")));
    },
    check({ first, state }) {
      expect(first.domain("example.com").forwarder.url).toBe("https://hidden.example/");
      expect(JSON.stringify(state).match(/hidden(\.example|-text)/g)).toBe(null);
    },
  },
  "hide-diffs": {
    declare: ({ name, mijnhost, later }) =>
      new mijnhost.DnsRecord(name, record(name, "A", later ? "192.0.2.99" : ADDRESS), { hideDiffs: ["values"] }),
    check({ name, first, texts }) {
      expect(valuesOf(first, name)).toEqual(["192.0.2.99"]);
      expect(texts[1]).not.toContain('=> "192.0.2.99"');
    },
  },
  hooks: {
    declare: ({ www }) =>
      www({ hooks: { afterCreate: [({ newOutputs }) => pulumi.log.info(`Made ${newOutputs.fqdn}`)] } }),
    check: ({ texts }) => expect(texts[0]).toContain("Made hooks.example.com"),
  },
  transformations: {
    declare: ({ www, provider }) =>
      www({ transformations: [({ props, opts }) => ({ props: changing(props), opts: { ...opts, provider } })] }),
    check: ({ name, second }) => expect(valuesOf(second, name)).toEqual(["192.0.2.2"]),
  },
  transforms: {
    declare: ({ www, provider }) =>
      www({ transforms: [({ props, opts }) => ({ props: changing(props), opts: { ...opts, provider } })] }),
    check: ({ name, second }) => expect(valuesOf(second, name)).toEqual(["192.0.2.2"]),
  },
  urn: {
    declare({ name, www, mijnhost }) {
      const made = www();
      return pulumi.all([made.urn, made.id]).apply(([urn]) => new mijnhost.DnsRecord(name, {}, { urn }).fqdn);
    },
    check: ({ outputs }) => expect(outputs).toEqual(["urn.example.com", "urn.example.com"]),
  },
  "provider-not-known-yet": {
    declare({ name, www, mijnhost }) {
      const provider = new mijnhost.Provider(name, { apiKey: www().id.apply(() => SECOND_KEY) });
      mijnhost.getDomains({}, { provider }).catch(({ message }) => pulumi.log.info(message));
      return [{ provider }, { parent: component(`${name}-site`, { providers: [provider] }) }].map((opts) =>
        mijnhost.getDomainsOutput({}, opts).apply(({ domains }) => domains.map(({ domain }) => domain)),
      );
    },
    check({ outputs, texts }) {
      expect(outputs[0]).toEqual(Array(2).fill(["example.com", "second.example"]));
      expect(texts[0]).toContain("Use getDomainsOutput");
    },
  },
};

const server = (mijnhost, opts) => new mijnhost.Vps("refused", { ...VPS, hostname: "refused.example.com" }, opts);

/** Each of these throws in the program, before Pulumi hears of it. */
const REFUSED = {
  "a provider of the other entry": [({ mijnhost, foreign }) => server(mijnhost, { provider: foreign }), OTHER_KIND],
  "a component's provider of the other entry": [
    ({ name, mijnhost, foreign }) => server(mijnhost, { parent: component(name, { providers: [foreign] }) }),
    OTHER_KIND,
  ],
  "that provider under our package's name": [
    ({ name, mijnhost, foreign }) =>
      server(mijnhost, { parent: component(name, { providers: { mijnhost: foreign } }) }),
    OTHER_KIND,
  ],
  "that provider for a data source": [
    ({ name, mijnhost, foreign }) => mijnhost.getDomains({}, { parent: component(name, { provider: foreign }) }),
    OTHER_KIND,
  ],
  version: [({ mijnhost }) => server(mijnhost, { version: "9.9.9" }), /version option .* package.json/],
  "version for a data source": [({ mijnhost }) => mijnhost.getDomains({}, { version: "9.9.9" }), /version option/],
  pluginDownloadURL: [
    ({ name, mijnhost }) => new mijnhost.Provider(name, {}, { pluginDownloadURL: "http://127.0.0.1:1" }),
    /pluginDownloadURL option/,
  ],
  envVarMappings: [
    ({ name, mijnhost }) => new mijnhost.Provider(name, {}, { envVarMappings: { CUSTOMER: "MIJNHOST_API_KEY" } }),
    /Give apiKey as an argument/,
  ],
};

/** Each of these fails a run of its own, after which the account must be as it was. */
const FAILS = {
  "a transformation that sets a provider of the other entry": {
    declare({ mijnhost, foreign }) {
      pulumi.runtime.registerStackTransformation(({ props, opts }) => ({
        props,
        opts: { ...opts, provider: foreign },
      }));
      server(mijnhost);
    },
    message: OTHER_KIND,
  },
  "disable-default-providers, with the key in the environment": {
    config: { "pulumi:disable-default-providers": '["mijnhost"]' },
    declare: ({ mijnhost }) => server(mijnhost),
    message: DISABLED,
  },
  "disable-default-providers, for a data source": {
    config: { "pulumi:disable-default-providers": '["mijnhost"]' },
    declare: ({ mijnhost }) => mijnhost.getDomains(),
    message: DISABLED,
  },
  "disable-default-providers, with the key in plain config": {
    config: { "pulumi:disable-default-providers": '["*"]', "mijnhost:apiKey": "sandbox-key" },
    declare: ({ mijnhost }) => server(mijnhost),
    message: DISABLED,
  },
};

function toolsFor(entry, otherEntry) {
  const [mijnhost, other] = [require(entry), require(otherEntry)];
  // Each provider is a process, so a run makes only those that it uses.
  let provider, foreign;
  return (name) => ({
    ...{ name, mijnhost, other },
    get provider() {
      return (provider ??= new mijnhost.Provider("second", { apiKey: SECOND_KEY }));
    },
    get foreign() {
      return (foreign ??= new other.Provider("foreign", { apiKey: SECOND_KEY }));
    },
    later: process.env.RUN === "later",
    www: (opts, label = name) => new mijnhost.DnsRecord(label, record(label, "A", ADDRESS), opts),
  });
}

/** The program. The variable RUN is "first", "later", "explicit" or the name of a row that fails. */
async function program(...entries) {
  const tools = toolsFor(...entries);
  const { RUN } = process.env;
  if (RUN in FAILS) return void (await FAILS[RUN].declare(tools(RUN)));
  if (RUN === "explicit") return void ["provider", "transforms"].forEach((name) => WORKS[name].declare(tools(name)));
  const outputs = {};
  for (const [name, { declare }] of Object.entries(WORKS)) {
    const result = declare(tools(name));
    if (result && !pulumi.Resource.isInstance(result)) outputs[name] = result;
  }
  for (const [name, [declare]] of Object.entries(REFUSED))
    outputs[name] = await Promise.resolve(tools(name))
      .then(declare)
      .then(() => "accepted", String);
  return outputs;
}

module.exports = { FAILS, REFUSED, SECOND_KEY, WORKS, program };
