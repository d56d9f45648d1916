// A played history as text.
const { isWrite } = require("../support/requests");

function describeFault({ on, skip, times, answer, afterEffect, meanwhile }) {
  const which = `${on} ${skip + 1}${times > 2 ? " and all later" : times === 2 ? " and the next" : ""}`;
  return `${answer} on ${which}${afterEffect ? ", after its effect" : ""}${meanwhile ? `, while someone ${meanwhile}` : ""}`;
}

function describeStep({ do: action, slot, edit, change, adopting, refresh, failsElsewhere, faults = [], ...more }) {
  const { moving, target, unknown, wrongKey } = more;
  const words = [action, slot, edit && `to have ${edit}`, change, adopting && "with adoption", refresh && "--refresh"];
  const notes = [
    moving && "to the other provider",
    target && `--target the ${target.names} name of ${target.slot}`,
    unknown && `the ${unknown.input} of ${unknown.slot} is not known at preview`,
    wrongKey && "with another account's key",
    failsElsewhere && "another resource fails",
    ...faults.map(describeFault),
  ].filter(Boolean);
  return words.filter(Boolean).join(" ") + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
}

/** Joins each run of equal lines. */
function counted(lines) {
  const runs = [];
  for (const line of lines)
    if (runs.at(-1)?.line === line) runs.at(-1).count++;
    else runs.push({ line, count: 1 });
  return runs.map(({ line, count }) => (count > 1 ? `${line} (${count} times)` : line));
}

/** Signatures and new keys differ each time, and so does a certificate, with the id that is made from it. */
function describeRequest({ method, path, body }) {
  const sent = body?.signature ? Buffer.from(body.payload, "base64url").toString() : body && JSON.stringify(body);
  const text = [method, path, sent].filter(Boolean).join(" ");
  return path.startsWith("/acme")
    ? text.replace(/(renewalInfo\/|"(?:csr|certificate|replaces)":")[\w.-]+/g, "$1*")
    : text;
}

function describeCommand({ command, result, requests, hits }) {
  if (!result) return [];
  const ending = result.killed ? "killed" : result.ok ? "ok" : "failed";
  const steps = result.steps.map(({ op, name }) => `${op} ${name}`).join(", ");
  const shown = requests.flatMap((request) => {
    const fault = hits.find((hit) => hit.request === request)?.fault;
    if (!isWrite(request) && !fault) return [];
    return `${describeRequest(request)} -> ${fault?.answer ?? request.status}`;
  });
  const lines = [
    ...counted(shown),
    ...[...result.messages, ...result.progress].map(({ level, name, text }) => `${level} of ${name}: ${text}`),
    ...result.errors.map(({ name, op, message }) => `error in the ${op} of ${name}: ${message}`),
  ];
  const heading = `${command} ${ending} after ${requests.length} request${requests.length === 1 ? "" : "s"}`;
  return [`    ${heading}${steps && `: ${steps}`}`, ...lines.map((line) => `      ${line}`)];
}

function transcript(history, { rule, message, log }) {
  const lines = log.flatMap((item) =>
    typeof item === "string" ? `  ${item}` : item.step ? `  ${describeStep(item.step)}` : describeCommand(item),
  );
  return [rule ? `Broken rule, ${rule}: ${message}` : "No rule is broken.", ...lines, JSON.stringify(history)].join(
    "\n",
  );
}

module.exports = { transcript };
