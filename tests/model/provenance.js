// Who made each thing in the account, worked out from the account alone, and what each write did to it.

const bare = (value) => value.replace(/\.$/, "");

/** Everything that can be lost, by a key such as "server 1004". `form` changes when the thing is overwritten. */
function inventory({ domains, servers, certificates, nameserverProfiles }) {
  const things = new Map();
  const add = (key, thing) => things.set(key, { key, ...thing });
  for (const { name: domain, zone, status, tags, locked } of domains) {
    add(`domain ${domain}`, { is: "domain", domain, cancelled: status === "Cancelled", form: `${tags} ${locked}` });
    for (const { name, type, value } of zone.records)
      add(`${name} ${type} ${bare(value)}`, { is: "value", domain, name, type, value: bare(value) });
  }
  for (const { id, hostname, running, addresses, cancelled, reinstalls } of servers) {
    const form = `${hostname} ${running} ${addresses[0].reverse}`;
    add(`server ${id}`, { is: "server", id: String(id), cancelled, reinstalls, form });
  }
  for (const { id, request } of certificates) add(`package ${id}`, { is: "package", form: request?.csr });
  for (const { alias, nameservers } of nameserverProfiles)
    add(`profile ${alias}`, { is: "profile", form: nameservers.map(({ hostname }) => hostname).join() });
  return things;
}

function verbFor(before, after) {
  if (!after) return "removed";
  if (after.cancelled && !before.cancelled) return "cancelled";
  if (after.reinstalls > before.reinstalls) return "wiped";
  return after.form === before.form ? undefined : "changed";
}

/** The DNS values that a record or a zone declares, in the form of the inventory. */
function declaredValues({ kind, inputs }) {
  const sets = { DnsRecord: [inputs], DnsZone: inputs.records }[kind] ?? [];
  return sets.flatMap(({ name: relative, type, values = [], ttl }) => {
    const name = `${relative === "@" ? "" : `${relative}.`}${inputs.domain}.`;
    return values.map((value) => ({ key: `${name} ${type} ${bare(value)}`, name, type, ttl }));
  });
}

/** Whether a DnsZone manages a value's set: it declares it, or neither ignores nor keeps what it does not declare. */
function zoneCovers(goal, { domain, name, type }) {
  const { ignoreRecords = [], undeclaredRecords } = goal.inputs;
  if (domain !== goal.inputs.domain) return false;
  if (declaredValues(goal).some((each) => each.name === name && each.type === type)) return true;
  const ignores = (pattern) =>
    name === `${pattern.name}.${domain}.`.replace("@.", "") && (pattern.type ?? type) === type;
  return undeclaredRecords !== "keep" && !name.startsWith("_") && !ignoreRecords.some(ignores);
}

class Provenance {
  /** By key: "theirs", "ours", or "either" for what we may remove but need not. */
  #makers = new Map();
  /** The values that a run has set out to write. If an outsider adds the very same, nobody can tell. */
  attempted = new Set();
  /** The zones and names at which a write of ours has landed. */
  writtenAt = new Set();

  constructor(account) {
    this.account = account;
    this.things = new Map();
    this.noteOutsider();
  }

  isTheirs(key) {
    return this.#makers.get(key) === "theirs";
  }

  isOurs(key) {
    return this.#makers.get(key) === "ours";
  }

  /** The user adopted it, or state has lost it. */
  blur(key) {
    if (this.#makers.has(key)) this.#makers.set(key, "either");
  }

  /** Gives `{ verb, thing, wasTheirs }` for each change since the last look, all of which the provider caused. */
  noteProvider() {
    const before = this.things;
    // A row that a PUT lost, and that was then put back, is still its maker's.
    const makerOf = (key) =>
      this.isTheirs(key) && !this.attempted.has(key) && this.things.get(key).is === "value" ? "theirs" : "ours";
    const effects = this.#look(makerOf).map((thing) => ({ verb: "made", thing }));
    for (const { thing } of effects) if (thing.is === "value") this.writtenAt.add(thing.name).add(thing.domain);
    for (const [key, thing] of before) {
      const verb = verbFor(thing, this.things.get(key));
      if (verb) effects.push({ verb, thing, wasTheirs: this.isTheirs(key) });
    }
    return effects;
  }

  /** Gives what the outsider added. */
  noteOutsider() {
    return this.#look((key) => (this.attempted.has(key) ? "either" : "theirs"));
  }

  #look(makerOf) {
    const before = this.things;
    this.things = inventory(this.account);
    const added = [...this.things.values()].filter(({ key }) => !before.has(key));
    for (const { key } of added) this.#makers.set(key, makerOf(key));
    return added;
  }
}

module.exports = { Provenance, declaredValues, zoneCovers };
