import { X509Certificate } from "node:crypto";
import * as z from "zod";
import { renewalIdOf, rsaBitsOf } from "../authority";
import { DAY_MS } from "../dates";
import { caaAllows, isPublicName } from "../issuance-rules";
import { Reply } from "../routing";
import { authorizationFor, CAA_IDENTITY, PENDING_DAYS, statusOf } from "./authorizations";
import { accountOf, AcmeCall, ownObject, payloadOf } from "./call";
import { SandboxAcmeOrder } from "./objects";
import { holdLimit, reject } from "./problems";

/** Each profile's lifetime in days. That of `classic` is the behaviour `acmeDays`. */
export const PROFILES: Partial<Record<string, number>> = { classic: undefined, tlsserver: 45, shortlived: 6 };
/** Below this, renewal is due halfway. */
const SHORT_LIVED_DAYS = 10;
const MOST_NAMES = 100;
const MOST_NAMES_OF_NEWER_PROFILES = 25;
const RSA_BITS = [2048, 3072, 4096];

function orderStatus(
  { authority }: AcmeCall,
  { id, authorizationIds, expiresAt, finalized }: SandboxAcmeOrder,
): string {
  if (finalized) return authority.certificates.some((each) => each.id === id) ? "valid" : "processing";
  const statuses = authority.authorizations.filter((each) => authorizationIds.includes(each.id)).map(statusOf);
  if (expiresAt <= Date.now() || statuses.some((status) => status !== "pending" && status !== "valid"))
    return "invalid";
  return statuses.includes("pending") ? "pending" : "ready";
}

function shown(call: AcmeCall, order: SandboxAcmeOrder, httpStatus = 200): Reply {
  const { base } = call;
  const { id, names, authorizationIds, expiresAt, profile, replaces } = order;
  const status = orderStatus(call, order);
  const body = {
    status,
    expires: new Date(expiresAt).toISOString(),
    identifiers: names.map((value) => ({ type: "dns", value })),
    authorizations: authorizationIds.map((each) => `${base}/authorization/${each}`),
    finalize: `${base}/finalize/${id}`,
    certificate: status === "valid" ? `${base}/certificate/${id}` : undefined,
    profile,
    replaces,
  };
  return new Reply(httpStatus, body, { Location: `${base}/order/${id}` });
}

function checkReplaces(call: AcmeCall, replaces: string, names: string[]): void {
  const { certificates, orders } = call.authority;
  const old = certificates.find(({ renewalId }) => renewalId === replaces);
  if (old?.accountId !== accountOf(call).id || !old.names.some((name) => names.includes(name)))
    reject("malformed", "The certificate to replace is not this account's, or is for other names");
  if (orders.some((order) => order.replaces === replaces && orderStatus(call, order) !== "invalid"))
    reject("alreadyReplaced", "The certificate has been replaced already", 409);
}

function holdLimits(call: AcmeCall, names: string[]): void {
  const { authority } = call;
  const alike = authority.certificates.filter((each) => each.names.join() === names.join());
  holdLimit(
    authority,
    "certificates",
    alike.map(({ issuedAt }) => issuedAt),
  );
  for (const name of names) {
    const own = authority.authorizations.filter((each) => each.accountId === accountOf(call).id && each.name === name);
    holdLimit(
      authority,
      "failures",
      own.flatMap(({ failedAt }) => failedAt ?? []),
    );
  }
}

/** An open order for the same names is given again, as Let's Encrypt does. */
export function newOrder(call: AcmeCall): Reply {
  const { authority } = call;
  const { id: accountId } = accountOf(call);
  const { identifiers, profile, replaces } = payloadOf(call, {
    identifiers: z
      .array(z.object({ type: z.literal("dns"), value: z.string().toLowerCase() }))
      .min(1)
      .max(MOST_NAMES),
    profile: z.string().optional(),
    replaces: z.string().optional(),
  });
  const names = [...new Set(identifiers.map(({ value }) => value))].sort();
  for (const name of names) if (!isPublicName(name)) reject("rejectedIdentifier", `Cannot issue for "${name}"`);
  if (names.some((name) => !name.startsWith("*.") && names.includes(name.replace(/^[^.]+/, "*"))))
    reject("malformed", "A name is redundant with a wildcard in the same request");
  if (profile !== undefined && !Object.hasOwn(PROFILES, profile)) reject("invalidProfile", `No profile "${profile}"`);
  if (PROFILES[profile ?? "classic"] && names.length > MOST_NAMES_OF_NEWER_PROFILES)
    reject("malformed", `An order cannot have more than ${MOST_NAMES_OF_NEWER_PROFILES} names`);
  const open = authority.orders.findLast(
    (each) =>
      each.accountId === accountId &&
      each.names.join() === names.join() &&
      each.profile === profile &&
      ["pending", "ready"].includes(orderStatus(call, each)),
  );
  if (open) return shown(call, open, 201);
  if (replaces !== undefined) checkReplaces(call, replaces, names);
  holdLimits(call, names);
  const authorizationIds = names.map((name) => authorizationFor(call, name).id);
  const expiresAt = Date.now() + PENDING_DAYS * DAY_MS;
  const order = { id: authority.nextId(), accountId, names, authorizationIds, expiresAt, profile, replaces };
  authority.orders.push(order);
  authority.madeAt.set(`order ${order.id}`, Date.now());
  return shown(call, order, 201);
}

export const order = (call: AcmeCall): Reply => shown(call, ownObject(call, call.authority.orders));

export function orders(call: AcmeCall): Reply {
  if (!call.world.behaviour.acmeListsOrders) reject("malformed", "Not found", 404);
  const own = call.authority.orders.filter(({ accountId }) => accountId === accountOf(call).id);
  return new Reply(200, { orders: own.map(({ id }) => `${call.base}/order/${id}`) });
}

export async function finalize(call: AcmeCall): Promise<Reply> {
  const { world, authority } = call;
  const found = ownObject(call, authority.orders);
  const { id, accountId, names, profile = "classic" } = found;
  const csr = Buffer.from(payloadOf(call, { csr: z.string() }).csr, "base64url").toString("base64");
  const asked = await world.authority.requestedNames(csr).catch(({ message }: Error) => reject("badCSR", message));
  const bits = rsaBitsOf(csr);
  if (bits && !RSA_BITS.includes(bits)) reject("badCSR", `An RSA key of ${bits} bits is not supported`);
  if (orderStatus(call, found) !== "ready") reject("orderNotReady", "The order is not ready", 403);
  if (asked.toSorted().join() !== names.join()) reject("badCSR", "The CSR is for other names than the order");
  for (const name of names)
    if (!caaAllows(world, name, CAA_IDENTITY)) reject("caa", `A CAA record for ${name} prevents issuance`, 403);
  found.finalized = true;
  const days = PROFILES[profile] ?? world.behaviour.acmeDays;
  const from = Date.now() - world.behaviour.certificateAgeDays * DAY_MS;
  const { certificate, intermediate } = await world.authority.issue(csr, names, from, days);
  const expiresAt = Date.parse(new X509Certificate(certificate).validTo);
  authority.madeAt.set(`certificate ${id}`, Date.now());
  authority.certificates.push({
    ...{ id, accountId, names, expiresAt },
    chainPem: `${certificate}\n${intermediate}\n`,
    renewalId: renewalIdOf(certificate),
    issuedAt: Date.now(),
    windowOpensAt: expiresAt - (days * DAY_MS) / (days < SHORT_LIVED_DAYS ? 2 : 3),
    revoked: false,
  });
  return shown(call, found);
}
