// From an open order to its certificate. A name and its wildcard share a record name, and two values there would need a
// PUT of the whole zone. So they are proven in rounds, each with one value for each name.
import { Mutex } from "async-mutex";
import { AcmeAccount, Authorization } from "../../acme/account";
import { authorityOf } from "../../acme/authority";
import { describeProblem, isAcmeRefusal } from "../../acme/transport";
import { except, planValidationRows } from "../../dns/steps/validation";
import { Frozen, sameValue } from "../../framework/resource/field";
import { hasHappened } from "../../framework/resource/state";
import { own, Patch, Sender, wait, write } from "../../framework/resource/steps";
import { asHint, findObstacles, Place } from "../../issuance/obstacles";
import { publicKeyOf } from "../../x509/certificate";
import { chainOutputs, renewalIdOf } from "../../x509/chain";
import { parseCsr } from "../../x509/csr";
import { CHALLENGE_TTL, findLeftovers, planLeftovers, planWaits, rowOf } from "./challenges";
import {
  AcmeContext,
  AcmeStep,
  AUTHORITY_LOOKED,
  OpenOrder,
  ORDER_FAILED,
  Outputs,
  Owned,
  WantedCertificate,
} from "./fields";

type Order = Frozen<OpenOrder>;
type Send = (sender: Sender) => Promise<Patch<Owned, Outputs> | void>;

/** A run gets here only if a write that it has confirmed is planned again. */
const UNDONE = wait("the challenge record to come back", {
  patienceMs: 0,
  giveUp: { reason: "Someone else changed the challenge record after it was written. Run again once they are done." },
});

const lockOfName = () => new Mutex();

/** Certificates whose challenges share a record name take turns, as two values there would need a PUT. */
export const takeTurn = (context: AcmeContext, places: Place[]): Promise<AcmeContext> =>
  context.lock(...[...new Set(places.map(({ name }) => name))].sort().map((name) => context.shared(lockOfName, name)));

/** A refusal ends the order. It is noted and not thrown, so that the next plan first removes the records. */
export function unlessRefused(request: WantedCertificate, send: Send): Send {
  return (sender) =>
    send(sender).catch((error: unknown) => {
      if (!isAcmeRefusal(error)) throw error;
      const failure = { request, reason: error.message, retryAt: error.retryAt };
      return { owned: { order: undefined, failure }, event: ORDER_FAILED };
    });
}

/** If this run has not got anywhere with an earlier run's order, that may just have expired. So it is no failure, and a new one follows. */
function giveUp(
  { before, state }: AcmeContext,
  { url, request, answered }: Order,
  reason: string,
  lookedAt?: Owned["lookedAt"],
): AcmeStep[] {
  const found = before.owned.order;
  const isUntouched =
    found?.url === url && sameValue(found.answered, answered) && !hasHappened(state, AUTHORITY_LOOKED);
  const owned = { order: undefined, ...(lookedAt && { lookedAt }) };
  if (isUntouched) return [own({ owned, event: lookedAt && AUTHORITY_LOOKED })];
  return [own({ owned: { ...owned, failure: { request, reason } }, event: ORDER_FAILED })];
}

async function readAuthorizations(context: AcmeContext, account: AcmeAccount, order: Order) {
  const found: (Authorization | undefined)[] = [];
  for (const url of order.authorizations) {
    const known = await account.authorization(url).get();
    const mayHaveMoved = known?.status === "pending" && order.answered.includes(url);
    found.push(mayHaveMoved ? await account.authorization(url).get(context.freshness) : known);
  }
  return found;
}

export async function planOpenOrder(
  context: AcmeContext,
  order: Order,
  places: Map<string, Place>,
): Promise<AcmeStep[]> {
  const account = authorityOf(context).accountOf(order.accountKeyPem);
  const found = await readAuthorizations(context, account, order);
  const usable = found.filter(
    (each): each is Authorization =>
      each?.status === "valid" || (each?.status === "pending" && !!each.challenge && places.has(each.host)),
  );
  const lookedAt = Object.fromEntries([...places.values()].map(({ name }) => [name, Date.now()]));
  if (usable.length < found.length) {
    const { name = "a name", status, challenge } = found.find((each) => !usable.includes(each as Authorization)) ?? {};
    const cause = challenge?.error
      ? describeProblem(challenge.error)
      : challenge
        ? `its authorization is ${status}`
        : "it offers no dns-01 challenge";
    const hint = asHint(await findObstacles(context, [], [...places.values()], { identities: [] }));
    return giveUp(
      context,
      order,
      `The authority did not validate ${name}: ${cause}. ${hint || "Correct the cause, and run again."}`,
      order.answered.length > 0 ? lookedAt : undefined,
    );
  }
  const pending = usable.filter(({ status }) => status === "pending");
  const answered = pending.filter(({ url }) => order.answered.includes(url));
  if (answered.length > 0) return [wait(`the authority to validate ${namesOf(answered)}`)];
  if (order.answered.length > 0)
    return [own({ owned: { order: { ...order, answered: [] }, lookedAt }, event: AUTHORITY_LOOKED })];

  const placeOf = ({ host }: Authorization) => places.get(host) as Place;
  const leftovers = await findLeftovers(context, account, usable, [...places.values()]);
  // Someone else's value makes a PUT needed anyway, and its TTL may be too long to wait out.
  const roundKey = (each: Authorization) =>
    leftovers.theirs.some(({ name }) => name === placeOf(each).name) ? each.url : placeOf(each).name;
  const round = [...new Map(pending.map((each) => [roundKey(each), each])).values()];
  const rows = round.map((each) => rowOf(placeOf(each), each.challenge?.value as string));
  const steps = [
    ...planLeftovers(context, leftovers),
    ...(await planValidationRows(context, except(context.state.owned.rows ?? [], rows), rows, CHALLENGE_TTL)),
  ];
  if (steps.some(({ kind }) => kind === "write" || kind === "refuse")) return [...steps, UNDONE];
  if (round.length === 0) return [...steps, ...(await planCertificate(context, account, order, places))];
  const send = unlessRefused(order.request, async (sender) => {
    for (const { url } of round) await account.answer(sender, url);
    return { owned: { order: { ...order, answered: round.map(({ url }) => url) } } };
  });
  return [
    ...steps,
    ...(await planWaits(context, rows, namesOf(round))),
    write(`the answer to the challenge for ${namesOf(round)}`, { send }),
  ];
}

const namesOf = (authorizations: Authorization[]) => authorizations.map(({ name }) => name).join(", ");

async function planCertificate(
  context: AcmeContext,
  account: AcmeAccount,
  order: Order,
  places: Map<string, Place>,
): Promise<AcmeStep[]> {
  const { request, accountKeyPem, csrPem, privateKeyPem } = order;
  const found = await account.order(order.url).get(context.freshness);
  if (found?.status === "ready")
    return [
      write("the request for the certificate", {
        send: unlessRefused(request, (sender) => account.finalize(sender, found, csrPem)),
      }),
    ];
  if (found?.status === "pending" || found?.status === "processing") return [wait("the certificate to be issued")];
  if (found?.status !== "valid")
    return giveUp(
      context,
      order,
      `The authority has ended the order: ${found?.error ? describeProblem(found.error) : "it gives no reason"}. Run again.`,
    );
  const issued = chainOutputs(await account.chainOf(found));
  if (publicKeyOf(issued.certificatePem) !== parseCsr(csrPem).publicKey)
    return giveUp(context, order, "Another run has finished the same order with its own key. Run again.");
  const { renewalInfo } = await authorityOf(context).directory.get();
  const renewalId = renewalIdOf(issued.certificatePem);
  const renewalInfoUrl = renewalInfo && renewalId && `${renewalInfo.replace(/\/$/, "")}/${renewalId}`;
  return [
    own({
      says: `The new certificate is valid until ${issued.expirationDate}.`,
      owned: {
        order: undefined,
        issued: { request, accountKeyPem, renewalInfoUrl, places: Object.fromEntries(places) },
      },
      seen: { ...issued, privateKeyPem, matchingPrivateKeyPem: privateKeyPem, directoryUrl: request.directory },
    }),
  ];
}
