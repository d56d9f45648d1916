// Watches each command of a history, and holds it against the rules.
const { isWrite } = require("../support/requests");
const { REFUSALS } = require("./faults");
const { Provenance } = require("./provenance");
const { ZoneReads } = require("./zone-reads");
const { announcement } = require("./rules/announcement");
const { Consents } = require("./rules/consent");
const { convergence, truthfulness } = require("./rules/outcome");
const { noteAdoptions, ownership } = require("./rules/ownership");
const { review } = require("./rules/review");

class Violation extends Error {
  /** `rule` is "ownership", "convergence", "truthfulness", "announcement", "remedies", "review" or "consent". */
  constructor(rule, message) {
    super(message);
    this.rule = rule;
  }
}

const ALL_KINDS = [
  "Vps",
  "DnsRecord",
  "DnsZone",
  "Certificate",
  "Domain",
  "NameserverProfile",
  "AcmeAccount",
  "AcmeCertificate",
];

/** The rules get the judge as their scene: its fields say what is known, and `run` is the command being judged. */
class Judge {
  /** The kinds of resource whose state may be out of date through no fault of the provider. */
  staleKinds = new Set();
  /** An update has failed, and none has succeeded since. */
  recovering = false;
  run;
  #consents = new Consents();
  /** When an outsider added each value during the present run. */
  #racedAt = new Map();
  #requests = [];
  #reads;

  constructor(sandbox, user) {
    Object.assign(this, { sandbox, user, provenance: new Provenance(sandbox.account) });
    sandbox.onRequest = (incoming) => {
      const { method, url } = incoming;
      if (url.startsWith("/acme")) return undefined;
      const request = Object.assign(incoming, { at: Date.now() });
      this.#requests.push(request);
      return method === "GET" ? undefined : () => this.#noteEffects(request);
    };
  }

  get settings() {
    return this.user.stack.settings;
  }

  /** `during` is the request that a fault has just hit, if a run is under way. */
  watchOutsider(kind, act, during) {
    if (during) this.#noteEffects(this.#requests.findLast(({ method }) => method !== "GET"));
    else this.#noteDeliveries();
    act();
    for (const { key } of this.provenance.noteOutsider()) if (during) this.#racedAt.set(key, Date.now());
    // A DnsZone may declare what a DnsRecord did.
    for (const each of kind === "DnsRecord" ? [kind, "DnsZone"] : [kind ?? []].flat()) {
      this.staleKinds.add(each);
      if (during) this.run.racedKinds.add(each);
    }
  }

  /** What a forgotten entry made is no longer the provider's to clean up. */
  watchStateDelete(act) {
    const before = this.user.entries;
    act();
    this.#consents.noteDepartures(before, this.user.entries);
    this.#noteDeliveries();
    for (const key of this.provenance.things.keys()) if (this.provenance.isOurs(key)) this.provenance.blur(key);
  }

  /** `details` holds the `command`, its `program` and, for an `up`, the `preview` that came before. */
  async watch(details, start) {
    const { sandbox, user } = this;
    this.#noteDeliveries();
    const [charged, sent] = [sandbox.ledger.length, sandbox.requests.length];
    const run = (this.run = { program: [], ...details, before: user.entries, effects: [], racedKinds: new Set() });
    // A known limit: within the lag, reads may hide what others have changed, as if that came during the run.
    if (run.hurries) run.racedKinds = new Set([...this.staleKinds].filter((kind) => kind.startsWith("Dns")));
    run.writtenAt = new Set(this.provenance.writtenAt);
    run.thingsBefore = this.provenance.things;
    this.#racedAt.clear();
    this.#requests = [];
    run.previewReads = this.#reads;
    this.#reads = new ZoneReads(this.#requests, sandbox.behaviour);
    if (run.command === "up") noteAdoptions(this);
    run.result = await start();
    this.#noteEffects(this.#requests.findLast(({ method }) => method !== "GET"));
    run.after = user.entries;
    run.charges = sandbox.ledger.slice(charged);
    run.writes = sandbox.requests.slice(sent).filter(isWrite);
    if (run.command !== "preview") this.#noteStaleness(run);
    const consent = (scene) => this.#consents.judge(scene);
    for (const [rule, oracle] of Object.entries({
      ownership,
      consent,
      announcement,
      review,
      convergence,
      truthfulness,
    }))
      for (const message of oracle(this)) throw new Violation(rule, message);
    if (run.command === "up" || run.command === "destroy") this.#noteOutcome(run);
    return run.result;
  }

  #noteStaleness({ result, racedKinds, effects, charges, targets }) {
    if (result.refreshed && !result.killed) this.staleKinds = new Set(racedKinds);
    // A known limit: Pulumi saves nothing from a failed delete, or from a run that is killed.
    for (const { name, op } of result.errors)
      if (op === "delete") this.staleKinds.add(result.steps.find((step) => step.name === name).kind);
    // A known limit: under --target, Pulumi does not show the provider who else holds what it changes or deletes.
    for (const { kind } of targets ? result.steps : []) this.staleKinds.add(kind);
    // What a run says that it hands over unmanaged is no longer the provider's to clean up.
    for (const { text } of result.messages.filter((message) =>
      /records stay, and are no longer managed/.test(message.text),
    ))
      for (const { key, value } of this.provenance.things.values()) if (text.includes(value)) this.provenance.blur(key);
    for (const { text } of result.messages.filter((message) => /only forgotten/.test(message.text)))
      for (const { key, name = "?" } of this.provenance.things.values())
        if (text.includes(name.slice(0, -1)) && this.provenance.isOurs(key)) this.provenance.blur(key);
    if (!result.killed) return;
    this.staleKinds = new Set(ALL_KINDS);
    this.lostOrders ||= charges.length > 0;
    for (const { verb, thing } of effects) if (verb === "made") this.provenance.blur(thing.key);
  }

  #noteOutcome({ result, program, after, writes, targets }) {
    this.recovering = !result.ok || (this.recovering && targets !== undefined);
    for (const { name, kind, inputs } of program) {
      const entry = after.find((each) => each.name === name && !each.pendingDelete);
      const reinstall = writes.findLast(({ path }) => path === `/vps/${entry?.outputs.vpsId}/reinstall`);
      if (reinstall && !result.killed && !REFUSALS.includes(reinstall.status))
        entry.lineage.sentCount = inputs.reinstallCount;
      // The count that a server is created with is used up, also when that create does not finish.
      if (entry && kind === "Vps") entry.lineage.highestCount ??= inputs.reinstallCount ?? 0;
      if (entry && inputs?.adoptId) entry.lineage.adopted = true;
      const before = result.steps.find((step) => step.name === name)?.old;
      const finished = result.steps.some((step) => step.name === name) && entry && entry !== before && !entry.initError;
      if (!finished) continue;
      entry.lineage.finished = inputs;
      entry.lineage.spentToken = inputs.confirmChange;
      if (kind !== "Vps") continue;
      entry.lineage.highestCount = Math.max(entry.lineage.highestCount ?? 0, inputs.reinstallCount ?? 0);
      entry.lineage.reinstalls = this.provenance.things.get(`server ${entry.outputs.vpsId}`)?.reinstalls;
    }
  }

  /** Between runs, only orders make things. */
  #noteDeliveries() {
    this.#blurLost(this.provenance.noteProvider());
  }

  #blurLost(effects) {
    for (const { verb, thing } of effects)
      if (verb === "made" && thing.is === "server" && this.lostOrders) this.provenance.blur(thing.key);
  }

  #noteEffects(request) {
    const effects = this.provenance.noteProvider();
    this.#blurLost(effects);
    for (const effect of effects) {
      const racedAt = this.#racedAt.get(effect.thing.key);
      const hidden =
        effect.wasTheirs && effect.thing.is === "value" && this.#reads.couldNotKnow(request, effect.thing, racedAt);
      this.run.effects.push({ ...effect, raced: racedAt !== undefined, lostRace: hidden });
    }
  }
}

module.exports = { Judge, Violation };
