// A rename, an import, a `get` and a replacement all end in the delete of an entry whose object another entry now holds.
// That delete must leave the object alone, whichever process serves the two, and a review must be able to tell.
import { messageOf, MijnHostError } from "../../api/errors";
import { redactor } from "../../shared/redact";
import { currentAccount } from "../engine/account";
import { compare, hasWork } from "../engine/compare";
import { Operation, perform } from "../engine/operation";
import { Run } from "../engine/run";
import { Line } from "../format/lines";
import { DELETE_OUTPUT } from "../format/wire";
import { Props, where } from "../resource/field";
import { holdingsOf } from "../resource/lifecycle";
import { Account, Holding, patched, Saved } from "../resource/state";
import { Claim, digestOf } from "./program";

const SILENT = { progress() {}, notice() {}, warn() {} };

/** Only digests pass between processes. */
interface Question {
  host: string;
  customer?: string;
  objects: string[];
}

interface Keeper {
  object: string;
  /** Absent for a resource of another process. */
  name?: string;
  looksUp: boolean;
  /** Why the delete cannot go on. */
  problem?: string;
}

const accountTag = (account?: Account) => digestOf(`${account?.host} ${account?.customer}`).slice(0, 8);

/** A replaced entry that is not deleted yet has the same URN as its successor, so this tells the two apart. */
export const entryTag = (id: string | undefined, outputs: Props): string =>
  digestOf(`${id} ${String(outputs[DELETE_OUTPUT])}`).slice(0, 8);

/** The holdings as anyone may read them. One whose name gives a secret away has none. */
function publicHoldings(operation: Operation, state: Saved, isSecret: Operation["isSecret"]): Holding[] {
  // Messages leave a short secret in, as it may be an ordinary word. These texts are saved, so they do not.
  const hideInputs = redactor(
    Object.values(where(state.declared, operation.isSecret)).filter((v) => typeof v === "string"),
  );
  const hide = (text: string) => hideInputs(operation.hide(text));
  return holdingsOf(operation.resource, state, isSecret).map(({ object, secret, says, loses, saves }) => ({
    object: object === undefined || secret || hide(object) !== object ? undefined : object,
    says: hide(says),
    loses,
    saves,
  }));
}

export const objectsHeld = (operation: Operation, state: Saved, isSecret = operation.isSecret): string[] =>
  publicHoldings(operation, state, isSecret).flatMap(({ object }) => object ?? []);

/** What an entry saves for `mijnhost review`, as Pulumi calls no provider to preview a delete. It is no secret. */
export const describeDelete = (operation: Operation, state: Saved, isSecret = operation.isSecret): string =>
  JSON.stringify({ account: accountTag(state.account), holdings: publicHoldings(operation, state, isSecret) });

/** The entry that goes may have changed the object behind the back of the one that stays, as when a rename is reverted. */
async function driftOf(run: Run, { name, resource, inputs, state, step }: Claim): Promise<string | undefined> {
  if (step !== "same") return undefined;
  const read = perform(run, { name, resource, log: SILENT }, (other) =>
    resource.read(Object.assign(other, { state }), false),
  );
  return read.then((reading) => {
    const drifted = !reading || hasWork(compare(resource, patched(state, reading), inputs));
    return drifted ? "its object is no longer as it declares. Run `pulumi up --refresh`." : undefined;
  }, messageOf);
}

async function keepersIn(run: Run, objects: string[]): Promise<Keeper[]> {
  const problems = new Map<Claim, string | undefined>();
  const keepers: Keeper[] = [];
  for (const object of objects)
    for (const claim of run.claims.holdersOfObject(object)) {
      if (!problems.has(claim)) problems.set(claim, await driftOf(run, claim));
      keepers.push({ object, name: claim.name, looksUp: claim.step === "get", problem: problems.get(claim) });
    }
  return keepers;
}

/** Where the API does not tell customers apart, an object is rather kept than deleted. */
async function answer(run: Run, { host, customer, objects }: Question): Promise<Keeper[]> {
  if (!objects.some((object) => run.claims.holdersOfObject(object).length > 0)) return [];
  const ours = questionFor(await currentAccount(run), objects);
  if (ours.host !== host || (ours.customer ?? customer) !== (customer ?? ours.customer)) return [];
  return (await keepersIn(run, objects)).map((keeper) => ({ ...keeper, name: undefined }));
}

const questionFor = ({ host, customer }: Account, objects: string[]): Question => ({
  host: digestOf(host),
  customer: customer && digestOf(customer),
  objects,
});

/** Whether the run's other processes can ask this one what it holds. */
export const answerPeers = async (run: Run): Promise<boolean> =>
  (await run.peers?.listen((question) => answer(run, question as Question))) ?? true;

export async function takeoverLines({ run }: Operation, objects: string[]): Promise<Line[]> {
  if (objects.length === 0) return [];
  const takeover = (await answerPeers(run)) && accountTag(await currentAccount(run));
  if (takeover) return objects.map((says) => ({ says, takeover }));
  const says = `The providers of this run cannot reach each other. So if it also deletes an entry of another provider that holds ${objects[0]}, that is lost. Set TMPDIR to a short path that you can write to.`;
  return [{ says, warns: true }];
}

function describeKept({ object: held, secret, saves }: Holding, { name, looksUp }: Keeper): Line {
  const object = secret ? "a secret value" : held;
  const keeper = name ? `the ${name}` : "a resource of another provider";
  if (!looksUp) return { says: `Leaves ${object} in place, as ${keeper} now holds it.` };
  const says = `Leaves ${object} in place, as ${keeper} looks it up. No resource manages it any more${saves ? ", and it stays billed" : ""}.`;
  return { says, warns: true };
}

/** Divides an entry's holdings into those that go with it, and lines for those that another resource of the run holds. */
export async function divideHoldings(operation: Operation): Promise<{ going: Holding[]; kept: Line[] }> {
  const { run, resource, state } = operation;
  const holdings = holdingsOf(resource, state, operation.isSecret);
  const objects = [...new Set(holdings.flatMap(({ object = [], overlaps = [] }) => overlaps.concat(object)))];
  const digests = objects.map(digestOf);
  // The keeper's own read must not be from before this entry's last write.
  if (digests.some((object) => run.claims.holdersOfObject(object).some(({ step }) => step === "same")))
    await resource.read(operation, false);
  const others = state.account && objects.length > 0 && (await run.peers?.ask(questionFor(state.account, digests)));
  const keepers = [...(await keepersIn(run, digests)), ...((others || []) as Keeper[][]).flat()];
  const { name, problem } = keepers.find((keeper) => keeper.problem) ?? {};
  if (problem)
    throw new MijnHostError(
      `Nothing was deleted, as this overlaps with ${name ? `the ${name}` : "another resource"}: ${problem}`,
    );
  // The last one counts, so a resource that manages it goes before a `get`.
  const byObject = new Map(keepers.sort((a, b) => +b.looksUp - +a.looksUp).map((keeper) => [keeper.object, keeper]));
  const keeperOf = ({ object }: Holding) => (object === undefined ? undefined : byObject.get(digestOf(object)));
  return {
    going: holdings.filter((holding) => !keeperOf(holding)),
    kept: holdings.filter(keeperOf).map((holding) => describeKept(holding, keeperOf(holding) as Keeper)),
  };
}
