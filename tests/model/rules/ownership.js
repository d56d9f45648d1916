// Rule 1: we delete or overwrite only what we proved that we made, or what the user adopted.
const { declaredValues, zoneCovers } = require("../provenance");

const nameOf = (goal) => declaredValues(goal)[0]?.name;
const isWhole = ({ kind, inputs }) => kind === "DnsZone" || (kind === "DnsRecord" && !inputs.shared);
const covers = (goal, value) =>
  isWhole(goal) && (goal.kind === "DnsZone" ? zoneCovers(goal, value) : nameOf(goal) === value.name);

const entryOf = (goal, { before }) => before.find(({ name, pendingDelete }) => name === goal.name && !pendingDelete);

/** `adopt` is consent only for a create, which may take several runs. A refresh in the run may have dropped the entry. */
const adoptsInCreate = (goal, { run }) =>
  goal.inputs.adopt &&
  (entryOf(goal, run)?.lineage.finished === undefined ||
    run.preview?.steps.some(({ name, op }) => name === goal.name && (op === "create" || op === "replace")));

/** An update may remove an outside value for a token that is not used up, or where a value that it declared has gone. */
function mayRemoveInUpdate(goal, value, { run }) {
  const { finished } = entryOf(goal, run).lineage;
  const { confirmChange } = goal.inputs;
  if (finished === undefined || (confirmChange && confirmChange !== entryOf(goal, run).lineage.spentToken)) return true;
  return declaredValues({ kind: goal.kind, inputs: finished }).some(
    ({ key, name, type }) =>
      name === value.name &&
      (type === value.type || [type, value.type].includes("CNAME")) &&
      !run.thingsBefore.has(key),
  );
}

/** A whole record or zone controls a set once it has finished, or one of its writes has landed. */
function controls(goal, value, { run }) {
  const entry = entryOf(goal, run);
  if (!entry || !covers(goal, value)) return false;
  if (goal.kind === "DnsZone") return entry.lineage.finished !== undefined || run.writtenAt.has(value.domain);
  const inPlace =
    entry.inputs.name === goal.inputs.name && [entry, goal].every(({ inputs }) => inputs.type === value.type);
  return inPlace && (entry.lineage.finished !== undefined || run.writtenAt.has(value.name));
}

/** Notes what the program of an `up` that is about to start takes over with the user's consent. */
function noteAdoptions(scene) {
  const { run, provenance, settings } = scene;
  for (const goal of run.program) {
    const { adoptId, alias } = goal.inputs;
    if (goal.get !== undefined) continue;
    if (adoptId) provenance.blur(`${goal.kind === "Vps" ? "server" : "package"} ${adoptId}`);
    const writes = run.preview.steps.some(({ name }) => name === goal.name);
    const adopt = writes && goal.inputs.adopt;
    if (adopt && provenance.isTheirs(`profile ${alias}`)) provenance.blur(`profile ${alias}`);
    const declared = declaredValues(goal).map(({ key }) => key);
    for (const key of declared) provenance.attempted.add(key);
    for (const thing of provenance.things.values()) {
      if (thing.is !== "value" || !provenance.isTheirs(thing.key)) continue;
      const consents =
        declared.includes(thing.key) && (adopt || settings.adoptMatching || controls(goal, thing, scene));
      if (consents || (adopt && adoptsInCreate(goal, scene) && covers(goal, thing))) provenance.blur(thing.key);
    }
  }
}

function mayRemove({ thing, lostRace }, scene) {
  // A known limit: the zone has no version to write against.
  if (lostRace) return true;
  return scene.run.program.some(
    (goal) =>
      (adoptsInCreate(goal, scene) && covers(goal, thing)) ||
      (controls(goal, thing, scene) && mayRemoveInUpdate(goal, thing, scene)),
  );
}

function* ownership(scene) {
  const { run, provenance, user } = scene;
  const held = run.after.filter(
    ({ name, pendingDelete }) => !pendingDelete && run.program.some((goal) => goal.name === name),
  );
  for (const effect of run.effects) {
    const { verb, thing, wasTheirs } = effect;
    if (wasTheirs && !(thing.is === "value" && mayRemove(effect, scene))) yield `${verb} someone else's ${thing.key}`;
    if (verb !== "cancelled") continue;
    // A known limit, of which rule 6 demands a warning: --target hides the holder.
    if (
      !run.targets &&
      held.some(({ id, outputs }) => (thing.is === "server" ? outputs.vpsId === thing.id : id === thing.domain))
    )
      yield `cancelled the ${thing.key}, which the program still declares`;
    if (thing.is === "domain" && !user.ran.flat().some(({ inputs }) => inputs.cancelOnDelete))
      yield `cancelled the ${thing.key} without cancelOnDelete`;
  }
  for (const { name, outputs, external } of run.after) {
    const key = outputs.vpsId ? `server ${outputs.vpsId}` : `package ${outputs.certificateId}`;
    if (!external && provenance.isTheirs(key)) yield `${name} took someone else's ${key}`;
  }
}

module.exports = { noteAdoptions, ownership };
