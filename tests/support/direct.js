// One resource under the model of the engine, for the many cases that would take too long under the CLI.
const { Deployment, liveEntry } = require("./deployment");
const { resourceOf, startRun } = require("./provider-calls");

/** What one `pulumi` command is to the provider. Resources that are given the same run act as one stack. */
const newRun = (sandbox, { timeout = 60, canDefer, ...settings } = {}) =>
  startRun({ ...sandbox.settings, ...settings }, timeout, undefined, { canDefer });

let made = 0;

/** One resource and its saved state. Each method takes a run, or makes its own. */
class Managed {
  messages = [];
  entries = [];
  name = `resource-${++made}`;

  constructor(sandbox, kind) {
    const say = (message) => this.messages.push(message);
    const log = { progress() {}, notice: say, warn: say };
    Object.assign(this, { sandbox, kind, log, resource: resourceOf(kind) });
  }

  get state() {
    return liveEntry(this.entries, this.name);
  }

  get outputs() {
    return this.state?.outputs;
  }

  get said() {
    return this.messages.join("\n");
  }

  /** Throws the command's first error. A refusal by check or diff starts with "At preview". */
  async #command(run, work, dryRun = false) {
    const deployment = new Deployment(this.entries, () => run, { dryRun, onMessage: this.log.notice });
    await work(deployment);
    if (!dryRun) this.entries = deployment.entries;
    const [failure] = deployment.errors;
    if (failure?.op === "plan") throw new Error(`At preview: ${failure.message}`, { cause: failure.error });
    if (failure) throw failure.error;
    return deployment;
  }

  #declaring(inputs) {
    return (deployment) => deployment.up([{ kind: this.kind, name: this.name, inputs }]);
  }

  async preview(news, run = newRun(this.sandbox)) {
    return (await this.#command(run, this.#declaring(news), true)).steps[0]?.op ?? "same";
  }

  async up(news, run = newRun(this.sandbox)) {
    await this.#command(run, this.#declaring(news));
    return this.outputs;
  }

  async refresh(run = newRun(this.sandbox)) {
    await this.#command(run, (deployment) => deployment.refresh());
    return this.outputs;
  }

  async import(id, run = newRun(this.sandbox)) {
    const { kind, name, log } = this;
    this.entries = [{ kind, name, lineage: {}, ...(await run.read({ kind, name, log }, id, {})) }];
    return this.state.inputs;
  }

  async destroy(run = newRun(this.sandbox)) {
    await this.#command(run, (deployment) => deployment.up([]));
  }

  /** The rule for every case about diffs: a preview shows nothing, before and after a refresh. */
  async expectSettled(news) {
    expect(await this.preview(news)).toBe("same");
    await this.refresh();
    expect(await this.preview(news)).toBe("same");
  }
}

const managed = (sandbox, kind) => new Managed(sandbox, kind);

async function created(sandbox, kind, inputs) {
  const resource = managed(sandbox, kind);
  await resource.up(inputs);
  return resource;
}

module.exports = { created, managed, newRun };
