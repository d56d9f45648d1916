// Rule 4: `up` charges, wipes and removes nothing that its preview did not announce.
const { declaredValues, zoneCovers } = require("../provenance");

const KIND_OF = { server: "Vps", domain: "Domain", profile: "NameserverProfile" };

function namesValue({ preview }, { value }) {
  return preview.messages.some(({ text }) => text.includes(value));
}

/** A row that a zone has ignored or kept may be secret, so the zone must name it as a loss by its name and type. */
function namesIgnoredRow({ preview }, thing) {
  const label = `${thing.name.slice(0, -thing.domain.length - 2) || "@"} ${thing.type} [secret]`;
  const leftAlone = (old) => old.inputs.undeclaredRecords === "keep" || !zoneCovers(old, thing);
  const zone = preview.steps.find(({ kind, old }) => kind === "DnsZone" && old && leftAlone(old));
  const lines = preview.messages.flatMap(({ name, text }) => (name === zone?.name ? text.split("\n") : []));
  return lines.some((line) => line.startsWith(`[loss] ${thing.domain}: `) && line.includes(` ${label}`));
}

/** A deleted record announces the removal of what it owns, and the engine's own diff shows a record's old values. */
function showsValue({ run, user }, { thing, wasTheirs }) {
  const declares = (goal) => declaredValues(goal).some(({ key }) => key === thing.key);
  return run.preview.steps.some(({ kind, name, op, old }) => {
    if (kind !== "DnsRecord" || !old) return false;
    if (op === "update") return declares(old);
    return !wasTheirs && user.ran.some((program) => program.some((goal) => goal.name === name && declares(goal)));
  });
}

/** No preview can know a value that came after it, one that lag hid from it, or the validation records of a certificate. */
function isUnforeseeable({ run: { thingsBefore, previewReads }, provenance, recovering }, { thing, raced, lostRace }) {
  // State knows our own writes, but not whether one that failed had its effect.
  const wasHidden = (!provenance.isOurs(thing.key) || recovering) && previewReads.hid(thing);
  return !thingsBefore.has(thing.key) || raced || lostRace || wasHidden || thing.name.startsWith("_");
}

function isAnnounced(scene, effect) {
  const { verb, thing } = effect;
  const { preview } = scene.run;
  if (verb === "made" || verb === "changed") return true;
  if (verb === "wiped") return preview.messages.some(({ text }) => /wipes/i.test(text));
  if (thing.is !== "value") return preview.steps.some(({ kind, op }) => kind === KIND_OF[thing.is] && op === "delete");
  return (
    isUnforeseeable(scene, effect) ||
    namesValue(scene.run, thing) ||
    namesIgnoredRow(scene.run, thing) ||
    showsValue(scene, effect)
  );
}

function* announcement(scene) {
  const { command, effects, charges, writes, preview, allKnown } = scene.run;
  if (command === "preview" || command === "refresh")
    for (const { method, path } of writes) yield `a ${command} sent ${method} ${path}`;
  if (command !== "up" || !allKnown) return;
  for (const effect of effects)
    if (!isAnnounced(scene, effect)) yield `${effect.verb} ${effect.thing.key} without announcing it`;
  const priced = preview.messages.filter(({ text }) => text.includes("€"));
  for (const charge of charges) {
    const price = new RegExp(`€ ?${charge.euros.toFixed(2)}|€ ?${charge.euros}\\b`);
    const announcers = new Set(priced.filter(({ text }) => price.test(text)).map(({ name }) => name));
    const alike = charges.filter(({ euros, refunded }) => euros === charge.euros && !refunded);
    if (announcers.size < Math.max(alike.length, 1))
      yield `charged for ${charge.description} without showing its price`;
  }
}

module.exports = { announcement, isUnforeseeable };
