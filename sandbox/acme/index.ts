// A small ACME authority (RFC 8555), with profiles and renewal information (RFC 9773).
import { randomUUID } from "node:crypto";
import { rootPem } from "../authority";
import { DAY_MS } from "../dates";
import { SandboxRequest } from "../faults";
import { Reply } from "../routing";
import { World } from "../world";
import { account, checkActive, newAccount } from "./accounts";
import { authorization, CAA_IDENTITY, challenge, validateDue } from "./authorizations";
import { AcmeCall, Place } from "./call";
import { certificate, otherChain, revoke } from "./certificates";
import { SandboxAuthority } from "./objects";
import { finalize, newOrder, order, orders, PROFILES } from "./orders";
import { isAllowed, Problem, problemType, reject } from "./problems";
import { checkSignature, openMessage } from "./signatures";

export const ACME_PATH = /^\/(acme|acme-staging)\/([\w-]+)(?:\/([\w.-]+))?$/;

const NONCE_BURST = 10;

const SIGNED = new Map<string, (call: AcmeCall) => Reply | Promise<Reply>>(
  Object.entries({
    newAccount,
    account,
    newOrder,
    order,
    orders,
    authorization,
    challenge,
    finalize,
    certificate,
    otherChain,
    revoke,
  }),
);

const directory = ({ world, base }: Place) => ({
  newNonce: `${base}/newNonce`,
  newAccount: `${base}/newAccount`,
  newOrder: `${base}/newOrder`,
  revokeCert: `${base}/revoke`,
  renewalInfo: `${base}/renewalInfo`,
  meta: {
    termsOfService: `${base}/terms`,
    caaIdentities: [CAA_IDENTITY],
    externalAccountRequired: world.behaviour.acmeBinding !== undefined,
    profiles: Object.fromEntries(Object.keys(PROFILES).map((name) => [name, `${base}/terms`])),
  },
});

function renewalInfo({ certificates }: SandboxAuthority, id: string) {
  const found =
    certificates.find(({ renewalId }) => renewalId === id) ?? reject("malformed", "No such certificate", 404);
  const [start, end] = [0, DAY_MS].map((later) => new Date(found.windowOpensAt + later).toISOString());
  return { suggestedWindow: { start, end } };
}

function authenticate({ world, authority, base }: Place, url: string, body: unknown) {
  const message = openMessage(body);
  const { kid, nonce = "" } = message.header;
  const { acmeBadNonces } = world.behaviour;
  if (!authority.nonces.delete(nonce) || (acmeBadNonces > 0 && world.random() < acmeBadNonces))
    reject("badNonce", "The nonce is not valid");
  if (message.header.url !== url) reject("unauthorized", "The message is for another URL", 403);
  const account = authority.accounts.find(({ id }) => kid === `${base}/account/${id}`);
  const jwk =
    account?.jwk ??
    message.header.jwk ??
    reject("accountDoesNotExist", "No such account", world.behaviour.acmeUnknownAccountStatus);
  checkSignature(message, jwk);
  if (account) checkActive(account);
  return { account, jwk, payload: message.payload };
}

async function route(place: Place, url: URL, { method, body }: SandboxRequest): Promise<Reply> {
  const [, , name = "", id = ""] = ACME_PATH.exec(url.pathname) ?? [];
  if (name === "directory") return new Reply(200, directory(place));
  const { world, authority } = place;
  if (name === "newNonce" && !isAllowed(authority, name, world.behaviour.acmeNoncesPerSecond, NONCE_BURST))
    throw new Problem("rateLimited", "Service busy; retry later", 503, { "Retry-After": "1" });
  if (name === "newNonce") return new Reply(200, "");
  if (name === "terms") return new Reply(200, "Nobody trusts this authority.", { "Content-Type": "text/plain" });
  if (name === "root") return new Reply(200, await rootPem(), { "Content-Type": "application/x-pem-file" });
  if (name === "renewalInfo") return new Reply(200, renewalInfo(authority, id));
  const handler = SIGNED.get(name) ?? reject("malformed", "Not found", 404);
  if (method !== "POST") reject("malformed", "Method not allowed", 405);
  const call = { ...place, id: Number(id), ...authenticate(place, url.href, body) };
  if (Date.now() < (authority.madeAt.get(`${name} ${id}`) ?? -Infinity) + world.behaviour.acmeLagMs)
    reject("malformed", `No ${name} for this id`, 404);
  validateDue(place);
  return handler(call);
}

export async function serveAcme(world: World, url: URL, request: SandboxRequest): Promise<Reply> {
  const [, name] = url.pathname.split("/");
  const authority = name === "acme" ? world.acme : world.acmeStaging;
  const { acmeRequestsPerSecond } = world.behaviour;
  if (!isAllowed(authority, "request", acmeRequestsPerSecond, acmeRequestsPerSecond))
    return new Reply(429, "<html><body><h1>429 Too Many Requests</h1></body></html>", { "Content-Type": "text/html" });
  const { status, body, headers } = await route(
    { world, authority, base: `${url.origin}/${name}` },
    url,
    request,
  ).catch((error: unknown) => {
    const problem = error instanceof Problem ? error : new Problem("serverInternal", "Error", 500);
    const document = { type: problemType(problem.type), detail: problem.message, status: problem.status };
    return new Reply(problem.status, document, { "Content-Type": "application/problem+json", ...problem.headers });
  });
  if (status === 503) return new Reply(status, body, headers);
  const nonce = randomUUID().replaceAll("-", "");
  authority.nonces.add(nonce);
  return new Reply(status, body, { ...headers, "Replay-Nonce": nonce });
}
