// A whole stack under the model of the engine, on a virtual sandbox. Each command has processes of its own.
const { Deployment, liveEntry } = require("./deployment");
const providerCalls = require("./provider-calls");
const { entriesOf } = require("./saved-state");

/** No command throws. Each gives its finished `Deployment`, with `ok`, `steps`, `errors` and `messages`. */
class FastStack {
  entries = [];
  /** The stack's config, on top of the sandbox's address and key. */
  settings = {};
  timeoutSeconds = 300;
  /** The command that is under way, to `kill` or `interrupt`. */
  running;

  /** With `canDefer`, the provider runs as the plugin does, and otherwise as the dynamic one. */
  constructor(sandbox, { chained = false, canDefer = false } = {}) {
    Object.assign(this, { sandbox, chained, canDefer });
  }

  entry(name) {
    return liveEntry(this.entries, name);
  }

  preview(program, options) {
    return this.#command({ ...options, program, dryRun: true });
  }

  /** As with `--skip-preview`. */
  up(program, options) {
    return this.#command({ ...options, program });
  }

  refresh(options) {
    return this.#command({ ...options, refresh: true });
  }

  destroy() {
    return this.#command({ program: [] });
  }

  /** Takes over an exported stack, in which SANDBOX_HOST stands for the sandbox. */
  load(deployment) {
    const { host } = new URL(this.sandbox.settings.baseUrl);
    this.entries = entriesOf(JSON.parse(JSON.stringify(deployment).replaceAll("SANDBOX_HOST", host)));
  }

  /** After a failed replacement, several entries have one name. Pulumi then lists their ids, and asks which is meant. */
  stateDelete(name, isMeant = () => false) {
    const named = this.entries.filter((entry) => entry.name === name);
    const leaving = named.find(isMeant) ?? named.find(({ pendingDelete }) => pendingDelete) ?? this.entry(name);
    this.entries = this.entries.filter((entry) => entry !== leaving);
  }

  kill() {
    this.running.kill();
    this.sandbox.callerIsDead = true;
  }

  interrupt() {
    this.running.interrupt();
  }

  pause(ms) {
    this.sandbox.clock.skip(ms);
    this.sandbox.world.advance();
  }

  async #command({ program, refresh = false, dryRun, targets, settings }) {
    const peers = providerCalls.meetingPlace();
    const config = { ...this.sandbox.settings, ...this.settings, ...settings };
    const start = () => providerCalls.startRun(config, this.timeoutSeconds, peers(), { canDefer: this.canDefer });
    const deployment = (this.running = new Deployment(this.entries, start, { dryRun, targets, chained: this.chained }));
    const work = async () => {
      if (refresh) await deployment.refresh();
      deployment.refreshed = refresh && deployment.ok;
      if (program && deployment.ok) await deployment.up(program);
    };
    await this.sandbox.clock.run(work(), () => deployment.killed);
    this.sandbox.callerIsDead = false;
    if (!dryRun) this.entries = deployment.entries;
    return deployment;
  }
}

module.exports = { FastStack };
