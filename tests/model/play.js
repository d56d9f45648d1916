// Plays one history on the fast driver. Afterwards all faults end, and the user follows the stated remedies until
// the stack is up, settled and at last destroyed.
const { UNKNOWN } = require("../../provider/framework/format/wire");
const { FastStack } = require("../support/fast-stack");
const { withVirtualSandbox } = require("../support/virtual-sandbox");
const { injectFaults, leavesDoubt } = require("./faults");
const { Judge, Violation } = require("./judge");
const { OUTSIDERS } = require("./outsiders");
const { remedyFor } = require("./remedies");
const { SANDBOX, furnish } = require("./resources");
const { User } = require("./user");

const PAUSE_MS = 60_000;
const HURRIED_PAUSE_MS = 200;
const OTHER_KEY = "another-account";
const MOST_RUNS = 20;

const circle = (error) => new Violation("remedies", `the remedies go round in a circle: ${error?.message}`);

/** The program as a preview gets it when one input depends on another resource. */
const withUnknown = (program, { slot, input } = {}) =>
  program.map((goal) =>
    goal.slot === slot && goal.inputs[input] !== undefined
      ? { ...goal, inputs: { ...goal.inputs, [input]: UNKNOWN } }
      : goal,
  );

class Player {
  /** Steps, as text, and the commands that they led to. */
  log = [];
  #errors = [];
  /** State knows all that was written within the lag. */
  #stateKnowsWrites = false;
  #isHurried;
  /** The present step follows the last within the lag. */
  #hurries = false;

  constructor(sandbox, history) {
    furnish(sandbox);
    sandbox.addAccount(OTHER_KEY);
    const stack = new FastStack(sandbox, { chained: history.chained, canDefer: history.canDefer });
    const user = new User(sandbox, stack, history.slots);
    Object.assign(this, { sandbox, history, stack, user, judge: new Judge(sandbox, user) });
  }

  async play() {
    const { deployed, steps, hurried } = this.history;
    this.#isHurried = hurried;
    for (const step of deployed ? [{ do: "up" }, ...steps] : steps) await this.#take(step);
    this.#isHurried = false;
    this.log.push("From here on, nothing goes wrong.");
    this.#waitOutRateLimits();
    await this.#take({ do: "outsider", change: "delivers orders again" });
    await this.#take({ do: "outsider", change: "moves example.com back" });
    await this.#insist({ do: "up" });
    if (this.judge.staleKinds.size > 0) await this.#insist({ do: "up", refresh: true });
    if (this.#waitOutRateLimits()) await this.#insist({ do: "up" });
    const program = this.user.program();
    this.stack.pause(PAUSE_MS);
    await this.#command({ command: "preview", program, mustBeEmpty: true }, () =>
      this.stack.preview(program, { refresh: true }),
    );
    if (this.history.endsElsewhere)
      await this.#take({ do: "outsider", change: "moves example.com to other nameservers" });
    await this.#insist({ do: "destroy" });
  }

  /** A renewal that meets a rate limit only warns, and gives the time to try again. True if the user had to wait. */
  #waitOutRateLimits() {
    const said = this.log.flatMap(({ result }) => result?.messages ?? []);
    const times = said.flatMap(({ text }) => /Run again after (.*?) UTC/.exec(text)?.[1] ?? []);
    const wait = Math.max(0, ...times.map((time) => Date.parse(`${time}Z`) - Date.now()));
    if (wait > 0) this.stack.pause(wait);
    return wait > 0;
  }

  async #take(step) {
    const { stack, user } = this;
    this.log.push({ step });
    // A known limit: lag can hide the write of a delete, or of an entry that the run meets late or never.
    const hurries = (this.#hurries = this.#isHurried && this.#stateKnowsWrites && !step.target && step.do !== "rename");
    stack.pause(hurries ? HURRIED_PAUSE_MS : PAUSE_MS);
    switch (step.do) {
      case "up":
        return this.#up(step);
      case "refresh": {
        const settings = step.wrongKey ? { apiKey: OTHER_KEY } : {};
        return this.#command({ command: "refresh" }, () => stack.refresh({ settings }), step.faults);
      }
      case "destroy":
        return this.#command({ command: "destroy" }, () => stack.destroy(), step.faults);
      case "outsider":
        return this.#letOutsider(step.change);
      case "follow the remedies":
        for (const error of this.#errors.splice(0)) await this.#follow(error, this.#remedyFor(error, []));
        return;
      default:
        return user.edit(step);
    }
  }

  /** As the CLI does: a preview, and the update only if that passes. Faults hit the update. */
  async #up({ refresh, failsElsewhere, faults, unknown, target }) {
    const { stack, user } = this;
    const program = user.program({ failsElsewhere });
    // The engine refuses most targets that have dependencies.
    const targets = target && !stack.chained ? user.targets(target) : undefined;
    const [options, previewed] = [{ refresh, targets }, withUnknown(program, unknown)];
    const preview = await this.#command({ command: "preview", program }, () => stack.preview(previewed, options));
    if (!preview.ok) return preview;
    const allKnown = previewed.every((goal, n) => goal === program[n]);
    const details = { command: "up", program, preview, targets, allKnown };
    const result = await this.#command(details, () => stack.up(program, options), faults);
    const deletesRecord = result.steps.some(({ op, kind }) => op === "delete" && kind === "DnsRecord");
    if (targets && deletesRecord && program.some(({ kind }) => kind === "DnsZone")) {
      this.log.push("--target has hidden the zone from a record's delete, so the user refreshes, as the manual says.");
      await this.#take({ do: "refresh" });
    }
    return result;
  }

  async #command(details, start, faults) {
    const { sandbox, stack, judge, user } = this;
    const hits = [];
    injectFaults(sandbox, stack, faults, (fault, request) => {
      hits.push({ fault, request });
      if (fault.meanwhile) this.#letOutsider(fault.meanwhile, request);
    });
    const first = sandbox.requests.length;
    try {
      return await judge.watch({ ...details, hurries: this.#hurries }, start);
    } finally {
      sandbox.clearFaults();
      const { result } = judge.run;
      const requests = sandbox.requests.slice(first);
      for (const request of requests.filter(({ method }) => method === "POST"))
        if (result?.killed || hits.some((hit) => hit.request === request && leavesDoubt(hit.fault)))
          user.inDoubt.add(/vps|certificates|nameservers|$/.exec(request.path)[0]);
      this.#errors = [...(result?.errors ?? [])];
      if (details.command === "up" || details.command === "destroy")
        this.#stateKnowsWrites = !result?.killed && result?.steps.every(({ op }) => op === "create" || op === "update");
      this.log.push({ command: details.command, result, requests, hits });
    }
  }

  #letOutsider(change, during) {
    this.judge.watchOutsider(OUTSIDERS[change].kind, () => this.user.letOutsider(change), during);
  }

  #remedyFor({ name, op, message }, tried) {
    const { user, judge } = this;
    const goal = op === "delete" ? undefined : user.goals.find((each) => each.name === name);
    return remedyFor({ message, goal, user, tried, provenance: judge.provenance }, this.history.choice);
  }

  async #follow({ name, message }, remedy) {
    if (!remedy) return;
    const { stack, user } = this;
    this.log.push(`The user follows the remedy for ${name}: ${remedy.says}.`);
    if (remedy.inputs) user.change(user.goals.find((goal) => goal.name === name).slot, { inputs: remedy.inputs });
    if (remedy.waitUntil) stack.pause(Math.max(remedy.waitUntil - Date.now(), 0));
    if (remedy.removes) user.change(remedy.removes, { removed: true });
    Object.assign(stack.settings, remedy.settings);
    stack.timeoutSeconds = remedy.timeoutSeconds ?? stack.timeoutSeconds;
    const isNamedDomain = ({ id }) => message.includes(`the order for the domain ${id} `);
    if (remedy.stateDelete) this.judge.watchStateDelete(() => stack.stateDelete(name, isNamedDomain));
    if (remedy.refresh) await this.#take({ do: "refresh" });
  }

  /** Rule 5: every remedy that an error states works. It may uncover another error, but not the same one. */
  async #insist(step) {
    const tried = new Map();
    let followed = new Map();
    for (let runs = 0; runs < MOST_RUNS; runs++) {
      const { ok, errors } = await this.#take(step);
      if (ok) return;
      const previous = followed;
      followed = new Map();
      for (const error of errors) {
        const key = `${error.name} ${error.message.replace(/\d+ s\b/g, "")}`;
        const last = previous.get(key);
        if (!tried.has(key)) tried.set(key, []);
        const remedy = last && !last.isGuess ? undefined : this.#remedyFor(error, tried.get(key));
        if (!remedy) {
          const problem = last ? `"${last.says}" did not help` : "no remedy that fits is stated";
          throw new Violation("remedies", `${problem}: ${error.message}`);
        }
        if (tried.get(key).filter((says) => says === remedy.says).length > 1) throw circle(error);
        tried.get(key).push(remedy.says);
        followed.set(key, remedy);
        await this.#follow(error, remedy);
      }
    }
    throw circle(this.#errors[0]);
  }
}

/** Gives `{ rule, message, log }` for the first rule that the history breaks, or only the `log`. */
function play(history) {
  return withVirtualSandbox({ ...SANDBOX, ...history.behaviour }, async (sandbox) => {
    const player = new Player(sandbox, history);
    try {
      await player.play();
      return { log: player.log };
    } catch (error) {
      const broken = error instanceof Violation ? error : { rule: "crash", message: error.stack };
      return { rule: broken.rule, message: broken.message, log: player.log };
    }
  });
}

module.exports = { play };
