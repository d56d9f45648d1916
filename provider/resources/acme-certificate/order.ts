// Sees an open order through: the authority validates each name, and download.ts then fetches the certificate.
import { Mutex } from "async-mutex";
import { AcmeAccount, Authorization } from "../../acme/account";
import { accountOf } from "../../acme/authority";
import { describeProblem } from "../../acme/errors";
import { Frozen } from "../../framework/resource/field";
import { own, wait, write } from "../../framework/resource/steps";
import { asHint, findObstacles, Place } from "../../issuance/obstacles";
import { Freshness } from "../../shared/freshness";
import { planWaits } from "./challenges";
import { planCertificate } from "./download";
import { AcmeContext, AcmeStep, AUTHORITY_LOOKED, OpenOrder } from "./fields";
import { giveUp, unlessRefused } from "./giving-up";
import { Challenge, hasWrite, isDisturbed, namesOf, planRemoval, planRound } from "./rounds";

type Order = Frozen<OpenOrder>;

/** A challenge that is still pending after this long may have lost our answer. */
const ANSWER_AGAIN_MS = 120_000;

const lockOfName = () => new Mutex();

/** Certificates whose challenges share a record name take turns, as two values there would need a PUT. */
export const takeTurn = (context: AcmeContext, places: Place[]): Promise<AcmeContext> =>
  context.lock(...[...new Set(places.map(({ name }) => name))].sort().map((name) => context.shared(lockOfName, name)));

/** Only one that was answered can have moved, unless another run works on the order. A poll ends at the first that has not. */
async function readAuthorizations(account: AcmeAccount, order: Order, freshness: Freshness, readsAll: boolean) {
  const found: (Authorization | undefined)[] = [];
  let polls = true;
  for (const url of order.authorizations) {
    const known = await account.authorization(url).get();
    const isAnswered = order.answered.includes(url);
    const mayHaveMoved: boolean = known?.status === "pending" && (readsAll || (polls && isAnswered));
    const read: Authorization | undefined = mayHaveMoved ? await account.authorization(url).get(freshness) : known;
    if (isAnswered && read?.status === "pending") polls = false;
    found.push(read);
  }
  return found;
}

const lookedAtNow = (places: Place[]) => Object.fromEntries(places.map(({ name }) => [name, Date.now()]));

async function giveUpOn(context: AcmeContext, order: Order, failed: Authorization | undefined, places: Place[]) {
  const { name = "a name", status, challenge } = failed ?? {};
  const cause = challenge?.error
    ? describeProblem(challenge.error)
    : status === "pending"
      ? "it offers no dns-01 challenge"
      : `its authorization is ${status ?? "gone"}`;
  const hint = asHint(await findObstacles(context, [], places, { identities: [] }));
  return giveUp(context, order, {
    reason: `The authority did not validate ${name}: ${cause}. ${hint || "Correct the cause, and run again."}`,
    // It has seen a value, but not ours: another client's, or one from its cache.
    mayPass: !hint && challenge?.error?.type === "unauthorized" && !/no txt/i.test(challenge.error.detail),
    lookedAt: order.answered.length > 0 ? lookedAtNow(places) : undefined,
  });
}

async function planAnswers(
  context: AcmeContext,
  account: AcmeAccount,
  order: Order,
  round: Challenge[],
): Promise<AcmeStep[]> {
  const { answered, answeredAt = 0 } = order;
  const isOverdue = Date.now() >= answeredAt + context.api.pace.scaled(ANSWER_AGAIN_MS);
  const due = round.filter(({ authorization }) => isOverdue || !answered.includes(authorization.url));
  if (due.length === 0) return [wait(`the authority to validate ${namesOf(round)}`)];
  const send = unlessRefused(context, order.request, async (sender, save) => {
    const noted = new Set(answered);
    for (const { authorization, url } of due) {
      await account.answer(sender, authorization, url);
      save({ owned: { order: { ...order, answered: [...noted.add(authorization.url)], answeredAt: Date.now() } } });
    }
  });
  return [
    ...(await planWaits(
      context,
      due.map(({ row }) => row),
      namesOf(due),
    )),
    write(`the answer to the challenge for ${namesOf(due)}`, { round: `${order.url} ${answeredAt}`, send }),
  ];
}

export async function planOpenOrder(
  context: AcmeContext,
  order: Order,
  places: Map<string, Place>,
): Promise<AcmeStep[]> {
  const account = accountOf(context, order.accountKeyPem, order.accountUrl);
  const { freshness } = context;
  const allPlaces = [...places.values()];
  const known = await account.order(order.url).get();
  // Once it is finalized, its authorizations no longer matter, and may be gone.
  const isFinalized = known?.status === "valid" || known?.status === "processing";
  const readsAll = await isDisturbed(context, allPlaces);
  const found = isFinalized ? [] : await readAuthorizations(account, order, freshness, readsAll);
  const usable = found.filter(
    (each): each is Authorization =>
      each?.status === "valid" || (each?.status === "pending" && !!each.challenge && places.has(each.host)),
  );
  if (usable.length < found.length)
    return giveUpOn(
      context,
      order,
      found.find((each) => !usable.includes(each as Authorization)),
      allPlaces,
    );
  if (!known || known.status === "invalid") return planCertificate(context, account, order, known, places);
  const isAwaited = usable.some(({ url, status }) => status === "pending" && order.answered.includes(url));
  if (order.answered.length > 0 && !isAwaited)
    return [
      own({ owned: { order: { ...order, answered: [] }, lookedAt: lookedAtNow(allPlaces) }, event: AUTHORITY_LOOKED }),
    ];

  const { round, steps } = await planRound(context, account, usable, places);
  if (hasWrite(steps)) return steps;
  if (round.length > 0) return [...steps, ...(await planAnswers(context, account, order, round))];
  const removal = await planRemoval(context);
  if (hasWrite(removal)) return [...steps, ...removal];
  const now = known?.status === "valid" ? known : await account.order(order.url).get(freshness);
  return [...steps, ...removal, ...(await planCertificate(context, account, order, now, places))];
}
