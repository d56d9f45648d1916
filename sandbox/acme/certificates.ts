import { X509Certificate } from "node:crypto";
import * as z from "zod";
import { crossSignedIntermediatePem } from "../authority";
import { DAY_MS } from "../dates";
import { Reply } from "../routing";
import { AcmeCall, ownObject, payloadOf } from "./call";
import { reject } from "./problems";
import { Jwk, thumbprintOf } from "./signatures";

const REASON_CODES = [0, 1, 4, 5];
const AS_CHAIN = { "Content-Type": "application/pem-certificate-chain" };

export function certificate(call: AcmeCall): Reply {
  const { id, chainPem } = ownObject(call, call.authority.certificates);
  return new Reply(200, chainPem, { ...AS_CHAIN, Link: `<${call.base}/otherChain/${id}>;rel="alternate"` });
}

export async function otherChain(call: AcmeCall): Promise<Reply> {
  const { chainPem } = ownObject(call, call.authority.certificates);
  return new Reply(200, `${new X509Certificate(chainPem).toString()}${await crossSignedIntermediatePem()}\n`, AS_CHAIN);
}

/** The request is signed by the certificate's account, or by its own key. */
export function revoke(call: AcmeCall): Reply {
  const { certificate, reason } = payloadOf(call, { certificate: z.string(), reason: z.number().optional() });
  const { certificates } = call.authority;
  const der = Buffer.from(certificate, "base64url");
  const found =
    certificates.find(({ chainPem }) => new X509Certificate(chainPem).raw.equals(der)) ??
    reject("malformed", "No such certificate", 404);
  const ownKey = new X509Certificate(der).publicKey.export({ format: "jwk" }) as Jwk;
  if (call.account) ownObject({ ...call, id: found.id }, certificates);
  else if (thumbprintOf(ownKey) !== thumbprintOf(call.jwk)) reject("unauthorized", "It has another key", 403);
  if (!REASON_CODES.includes(reason ?? 0)) reject("badRevocationReason", "That reason is not allowed");
  if (found.revoked) reject("alreadyRevoked", "The certificate is revoked already");
  const revocation = { reason, signedBy: call.account ? "account" : "certificate" };
  Object.assign(found, { revoked: true, revocation, windowOpensAt: Date.now() - DAY_MS });
  return new Reply(200, "");
}
