// The remedies that errors state. The user of a history knows no others, and checks the account as they ask.

const input = (key, value) => (scene) =>
  scene.goal && { says: `set ${key} to ${JSON.stringify(value)}`, inputs: { [key]: value } };

const holds = ({ user, goal }, id) =>
  user.entries.some(({ outputs }) => outputs.vpsId === String(id) || outputs.certificateId === String(id)) ||
  user.goals.some((other) => other !== goal && !other.removed && other.inputs.adoptId === String(id));
const hasOpenOrder = ({ user }) => user.sandbox.account.orders.some(({ state, theirs }) => state === "open" && !theirs);
const isUnclaimedPackage = (scene, id) => !scene.provenance.isTheirs(`package ${id}`) && !holds(scene, id);

/** A package of another product is not what the resource's order delivered. */
function wasOrdered({ goal, user }, productId) {
  const { order } = JSON.parse(user.stack.entry(goal.name)?.outputs.__mijnhost ?? "{}").owned ?? {};
  return !order || order.body.productId === String(productId);
}

/** What the control panel shows that our order delivered, and that no resource holds. */
function deliveredUnseen(scene) {
  const { goal, provenance, user } = scene;
  const { servers, certificates } = user.sandbox.account;
  const found =
    goal?.kind === "Vps"
      ? servers.find(({ id, hostname }) => hostname === goal.inputs.hostname && !provenance.isTheirs(`server ${id}`))
      : goal?.kind === "Certificate" &&
        certificates.find(
          ({ id, request, productId }) => !request && wasOrdered(scene, productId) && isUnclaimedPackage(scene, id),
        );
  return found && !holds(scene, found.id) ? String(found.id) : undefined;
}

/** The user's earlier values of an input, the latest first, other than those that did not help. */
function restore(key, { goal, user, tried }) {
  const earlier = user.ran.flatMap((program) => program.filter(({ slot }) => slot === goal?.slot)).reverse();
  const options = earlier.map(({ inputs }) => inputs[key]).filter((value) => value !== goal.inputs[key]);
  const remedies = options.map((value, index) => ({
    says: `restore ${key} to ${JSON.stringify(value)?.slice(-60)}`,
    inputs: { [key]: value },
    isGuess: index < options.length - 1,
  }));
  return remedies.find(({ says }) => !tried.includes(says));
}

function omit(key, scene) {
  const { goal, user } = scene;
  if (goal?.inputs[key] === undefined) return undefined;
  const isHeld = user.sandbox.account.domains.some(({ name }) => name === goal.inputs.domainName);
  if (/if it (has )?delivered, omit orderType/i.test(scene.message) && !isHeld) return undefined;
  const isToBeOrdered = !user.stack.entry(goal.name) && !goal.inputs.adoptId;
  return isToBeOrdered && ["product", "image"].includes(key) ? undefined : input(key, undefined)(scene);
}

/** The user passes over only what is not this stack's. */
function ignore(scene, ids) {
  const offered = /set adoptId: "(\d+)"/i.exec(scene.message)?.[1];
  if (hasOpenOrder(scene) || (offered && isUnclaimedPackage(scene, offered))) return undefined;
  return { says: `set ignoreOrders to ${ids}`, settings: { ignoreOrders: ids } };
}

/** Each row is a pattern, and what the user then does. It gives nothing where the remedy's condition does not hold. */
const REMEDIES = [
  [
    /set adoptId: "(\d+)"/i,
    (scene, id) => (scene.goal?.kind === "Vps" || isUnclaimedPackage(scene, id)) && input("adoptId", id)(scene),
  ],
  [/set adoptId to/i, (scene) => deliveredUnseen(scene) && input("adoptId", deliveredUnseen(scene))(scene)],
  [
    /set retryOrder to any new string/i,
    (scene) =>
      !hasOpenOrder(scene) &&
      !(/set adoptId to/i.test(scene.message) && deliveredUnseen(scene)) &&
      input("retryOrder", `checked-${scene.user.ran.length}`)(scene),
  ],
  [/adopt it first with hostname: "(.*?)"/i, (scene, hostname) => input("hostname", hostname)(scene)],
  [/adopt it first without hostname/i, input("hostname", undefined)],
  [/set confirmChange: "([\w-]+)"/i, (scene, token) => input("confirmChange", token)(scene)],
  [/set adopt: true/i, input("adopt", true)],
  // The environment is the whole process's, so this user sets it in stack config. That takes less of what is paid for.
  [
    /run once with MIJNHOST_ADOPT_MATCHING=true/,
    ({ goal }) =>
      !["Vps", "Domain", "Certificate"].includes(goal?.kind) && {
        says: "set adoptMatching",
        settings: { adoptMatching: true },
      },
  ],
  [
    /(?:set reinstallCount|reinstallCount.*set it) to (\d+)/i,
    (scene, count) => input("reinstallCount", Number(count))(scene),
  ],
  [/set allowRepurchase: "(\d+)"/i, (scene, id) => input("allowRepurchase", id)(scene)],
  [/set mijnhost:ignoreOrders to "([\d, ]+)"/i, ignore],
  [
    /add (\d+) to mijnhost:ignoreOrders/i,
    (scene, id) => ignore(scene, `${scene.user.stack.settings.ignoreOrders ?? ""},${id}`),
  ],
  [/set orderType(?::| to) "register"/i, input("orderType", "register")],
  [/\bomit (orderType|product|image|adoptId)\b/i, (scene, key) => omit(key, scene)],
  [/\b(?:correct|remove) adoptId|\bor adoptId\b/i, (scene) => omit("adoptId", scene)],
  [/\brestore (?:or omit )?(hostname|product|image|csrPem|orderType)\b/i, (scene, key) => restore(key, scene)],
  [/\brestore (?:them|it)\b/i, (scene) => restore("product", scene) ?? restore("csrPem", scene)],
  [
    /\bset (image|product)\b|\b(image|product) is required|needs (product) to order/i,
    (scene, ...keys) => restore(keys.find(Boolean), scene),
  ],
  [
    /choose another hostname/i,
    (scene) => input("hostname", `${scene.goal?.slot}-${scene.user.ran.length}.example.com`)(scene),
  ],
  [/run again after (.*) UTC/i, (_, time) => ({ says: `wait until ${time}`, waitUntil: Date.parse(`${time}Z`) })],
  [
    /cannot stand beside (\w+)\..*take its pattern out of ignoreRecords/i,
    (scene, name) =>
      input(
        "ignoreRecords",
        scene.goal?.inputs.ignoreRecords?.filter((pattern) => pattern.name !== name),
      )(scene),
  ],
  [/so raise customTimeouts/, () => ({ says: "raise customTimeouts", timeoutSeconds: 3600 })],
  [/the two would fight/i, () => ({ says: "keep www in the zone only", removes: "www" })],
  [/no longer as it declares.*up --refresh/i, () => ({ says: "pulumi refresh", refresh: true })],
  [/no longer is\. Run `pulumi refresh`/i, () => ({ says: "pulumi refresh", refresh: true })],
  // A failed delete names a refresh only for a resource that is put back, and this one is to go.
  [/pulumi refresh|up --refresh/i, ({ goal }) => goal && { says: "pulumi refresh", refresh: true }],
  [/pulumi state delete/i, (scene) => !hasOpenOrder(scene) && { says: "pulumi state delete", stateDelete: true }],
];

const RUN_AGAIN = /\b(run|destroy|try|up`?)\b[^.]*\bagain\b/i;

/**
 * The remedy to follow, or undefined if the error states none that fits. The scene holds the error's `message`, the
 * `goal` that it is about, the `user`, the `provenance` of what the account holds, and what was `tried` for it before.
 */
function remedyFor(scene, choice) {
  const stated = REMEDIES.flatMap(([pattern, remedy]) => {
    const match = pattern.exec(scene.message);
    return (match && remedy(scene, ...match.slice(1))) || [];
  });
  if (stated.length > 0) return stated[choice % stated.length];
  return RUN_AGAIN.test(scene.message) ? { says: "run again" } : undefined;
}

module.exports = { remedyFor };
