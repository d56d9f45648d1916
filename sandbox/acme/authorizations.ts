// The only challenge is dns-01, which is held against what the sandbox's DNS serves.
import { DAY_MS } from "../dates";
import { textBytes } from "../dns/records";
import { resolve } from "../dns/resolver";
import { caaAllows } from "../issuance-rules";
import { Reply } from "../routing";
import { accountOf, AcmeCall, ownObject, Place } from "./call";
import { SandboxAuthorization } from "./objects";
import { problemType, reject } from "./problems";
import { digestOf } from "./signatures";

/** As Let's Encrypt's, so that a zone's real CAA records work in a rehearsal. */
export const CAA_IDENTITY = "letsencrypt.org";
export const PENDING_DAYS = 7;
const VALID_DAYS = 30;

const hostOf = ({ name }: SandboxAuthorization) => name.replace(/^\*\./, "");

export const statusOf = ({ status, expiresAt }: SandboxAuthorization): string =>
  expiresAt <= Date.now() ? "expired" : status;

/** One that is valid is used again. */
export function authorizationFor(call: AcmeCall, name: string): SandboxAuthorization {
  const { authority } = call;
  const { id: accountId } = accountOf(call);
  const valid = authority.authorizations.findLast(
    (each) => each.accountId === accountId && each.name === name && statusOf(each) === "valid",
  );
  if (valid) return valid;
  const id = authority.nextId();
  const expiresAt = Date.now() + PENDING_DAYS * DAY_MS;
  const fresh = { id, accountId, name, token: digestOf(`${id} ${expiresAt}`), status: "pending" as const, expiresAt };
  authority.authorizations.push(fresh);
  authority.madeAt.set(`authorization ${id}`, Date.now());
  return fresh;
}

function textsAt({ world, authority }: Place, name: string): string[] {
  const cached = authority.cache.get(name);
  if (world.behaviour.acmeCachesDns && cached && cached.until > Date.now()) return cached.values;
  const records = resolve(world, name, "TXT").answers.filter(({ type }) => type === "TXT");
  const values = records.map(({ value }) => textBytes(value).toString());
  authority.cache.set(name, { values, until: Date.now() + (records[0]?.ttl ?? 60) * 1000 });
  return values;
}

function faultOf(call: Place, authorization: SandboxAuthorization): SandboxAuthorization["error"] {
  const name = `_acme-challenge.${hostOf(authorization)}`;
  const values = textsAt(call, `${name}.`);
  const fault = (type: string, detail: string) => ({ type: problemType(type), detail });
  if (values.length === 0 || call.world.behaviour.holdValidation)
    return fault("unauthorized", `No TXT record found at ${name}`);
  const account = call.authority.accounts.find(({ id }) => id === authorization.accountId);
  if (!values.includes(digestOf(`${authorization.token}.${account?.thumbprint}`)))
    return fault("unauthorized", `Incorrect TXT record "${values[0]}" found at ${name}`);
  if (caaAllows(call.world, authorization.name, CAA_IDENTITY)) return undefined;
  return fault("caa", `A CAA record for ${authorization.name} prevents issuance`);
}

const challengeOf = ({ base }: AcmeCall, { id, status, token, error }: SandboxAuthorization) => ({
  type: "dns-01",
  url: `${base}/challenge/${id}`,
  status,
  token,
  error,
});

export function authorization(call: AcmeCall): Reply {
  const found = ownObject(call, call.authority.authorizations);
  return new Reply(200, {
    identifier: { type: "dns", value: hostOf(found) },
    wildcard: found.name.startsWith("*.") || undefined,
    status: statusOf(found),
    expires: new Date(found.expiresAt).toISOString(),
    challenges: [challengeOf(call, found)],
  });
}

/** The authority has no clock of its own, so it looks at DNS when the first request comes after a validation is due. */
export function validateDue(place: Place): void {
  const now = Date.now();
  for (const each of place.authority.authorizations) {
    if ((each.validatesAt ?? Infinity) > now || statusOf(each) !== "pending") continue;
    const error = faultOf(place, each);
    Object.assign(
      each,
      error ? { status: "invalid", error, failedAt: now } : { status: "valid", expiresAt: now + VALID_DAYS * DAY_MS },
    );
  }
}

export function challenge(call: AcmeCall): Reply {
  const found = ownObject(call, call.authority.authorizations);
  if (call.payload && statusOf(found) === "pending") {
    if (found.validatesAt !== undefined) reject("conflict", "The challenge is being validated", 409);
    found.validatesAt = Date.now() + call.world.behaviour.acmeValidationMs;
    validateDue(call);
  }
  return new Reply(200, challengeOf(call, found), { Link: `<${call.base}/authorization/${found.id}>;rel="up"` });
}
