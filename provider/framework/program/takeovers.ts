// A rename, an import, a `get` and a replacement all end in the delete of a resource whose object another one now holds.
//
// Say that the Vps "web" becomes "www", with adoptId. Pulumi creates "www", which adopts the server, and then deletes "web".
// That delete finds that "www" holds the server, and cancels nothing. If another process serves "www", it is asked.
import { digestOf } from "../../shared/digest";
import { messageOf, MijnHostError } from "../../shared/errors";
import { areOtherCustomers, currentAccount } from "../engine/account";
import { compare, hasWork } from "../engine/compare";
import { Operation, perform } from "../engine/operation";
import { Run } from "../engine/run";
import { Account } from "../engine/saved-state";
import { Line } from "../format/lines";
import { DeleteEffect, deleteEffectsOf } from "../resource/lifecycle";
import { patched } from "../resource/state";
import { KnownResource } from "./known-resources";
import { keyDigest, RemoteObject } from "./remote-object";

const SILENT = { progress() {}, notice() {}, warn() {} };

/** Which of these objects a process holds. Only digests pass between processes. */
interface Question {
  host: string;
  customer?: string;
  keys: string[];
}

interface Holder {
  /** The `keyDigest` of the object that it holds. */
  key: string;
  /** Absent for a resource of another process. */
  name?: string;
  looksUp: boolean;
  /** Why the delete cannot go on. */
  problem?: string;
}

/** The resource that goes may have changed the object behind the back of the one that stays, as when a rename is reverted. */
async function driftOf(run: Run, { name, resource, inputs, state, op }: KnownResource): Promise<string | undefined> {
  if (op !== "same") return undefined;
  const read = perform(run, { name, resource, log: SILENT }, (operation) => {
    operation.state = state;
    return resource.read(operation.context(), false);
  });
  return read.then((reading) => {
    const drifted = !reading || hasWork(compare(resource, patched(state, reading), inputs));
    return drifted ? "its object is no longer as it declares. Run `pulumi up --refresh`." : undefined;
  }, messageOf);
}

async function holdersIn(run: Run, keys: string[]): Promise<Holder[]> {
  const problems = new Map<KnownResource, string | undefined>();
  const holders: Holder[] = [];
  for (const key of keys)
    for (const holder of run.resources.holdersOf(key)) {
      if (!problems.has(holder)) problems.set(holder, await driftOf(run, holder));
      holders.push({ key, name: holder.name, looksUp: holder.op === "get", problem: problems.get(holder) });
    }
  return holders;
}

const questionFor = ({ host, customer }: Account, keys: string[]): Question => ({
  host: digestOf(host),
  customer: customer && digestOf(customer),
  keys,
});

/** If either side has no customer number, the accounts count as one: keeping an object is the smaller mistake. */
async function answer(run: Run, { host, customer, keys }: Question): Promise<Holder[]> {
  if (!keys.some((key) => run.resources.holdersOf(key).length > 0)) return [];
  const ours = questionFor(await currentAccount(run), keys);
  if (ours.host !== host || areOtherCustomers(ours, { customer })) return [];
  return (await holdersIn(run, keys)).map((holder) => ({ ...holder, name: undefined }));
}

/** Lets the run's other processes ask this one what it holds. False when they cannot reach it. */
export const answerPeers = async (run: Run): Promise<boolean> =>
  (await run.peers?.objects.listen((question) => answer(run, question as Question))) ?? true;

async function holdersElsewhere(run: Run, account: Account | undefined, keys: string[]): Promise<Holder[]> {
  if (!account || keys.length === 0) return [];
  const answers = (await run.peers?.objects.ask(questionFor(account, keys))) ?? [];
  return (answers as Holder[][]).flat();
}

export const isHeldElsewhere = async (run: Run, object: RemoteObject): Promise<boolean> =>
  (await holdersElsewhere(run, await currentAccount(run), [keyDigest(object)])).length > 0;

/** The lines from which `mijnhost review` learns that a delete will leave these objects alone. */
export async function takeoverLines({ run }: Operation, objects: RemoteObject[], adopts: boolean): Promise<Line[]> {
  const [first] = objects;
  if (!first) return [];
  if (!(await answerPeers(run))) {
    const says = `The providers of this run cannot reach each other. So if it also deletes a resource of another provider that holds ${first.name}, that is lost. Set TMPDIR to a short path that you can write to.`;
    return [{ says, warns: true }];
  }
  const { host, customer } = await currentAccount(run);
  return objects.map((object) => ({
    says: object.name,
    takeover: { account: { host, customer }, isPaid: adopts && object.isPaid },
  }));
}

function describeKept({ object, secret, saves }: DeleteEffect, { name, looksUp }: Holder): Line {
  const what = secret ? "a secret value" : object?.name;
  const holder = name ? `the ${name}` : "a resource of another provider";
  if (!looksUp) return { says: `Leaves ${what} in place, as ${holder} now holds it.` };
  const says = `Leaves ${what} in place, as ${holder} looks it up. No resource manages it any more${saves ? ", and it stays billed" : ""}.`;
  return { says, warns: true };
}

/** Divides the effects of a delete into those that go ahead, and lines for the objects that another resource holds. */
export async function divideEffects(operation: Operation): Promise<{ going: DeleteEffect[]; kept: Line[] }> {
  const { run, resource, state } = operation;
  const effects = deleteEffectsOf(resource, state, operation.isSecret);
  const objects = effects.flatMap(({ object = [], overlaps }) => (overlaps?.() ?? []).concat(object));
  const keys = [...new Set(objects.map(keyDigest))];
  // An unchanged holder is checked for drift. This read makes sure that the check sees our own last write.
  if (keys.some((key) => run.resources.holdersOf(key).some(({ op }) => op === "same")))
    await resource.read(operation.context(), false);
  const elsewhere = await holdersElsewhere(run, state.account, keys);
  const holders = [...(await holdersIn(run, keys)), ...elsewhere];
  const { name, problem } = holders.find((holder) => holder.problem) ?? {};
  if (problem)
    throw new MijnHostError(
      `Nothing was deleted, as this overlaps with ${name ? `the ${name}` : "another resource"}: ${problem}`,
    );
  // An object may be both looked up and managed. The map keeps the last holder, so those that manage it come last.
  const byKey = new Map(holders.sort((a, b) => +b.looksUp - +a.looksUp).map((holder) => [holder.key, holder]));
  const [going, kept]: [DeleteEffect[], Line[]] = [[], []];
  for (const effect of effects) {
    const holder = effect.object && byKey.get(keyDigest(effect.object));
    if (holder) kept.push(describeKept(effect, holder));
    else going.push(effect);
  }
  return { going, kept };
}
