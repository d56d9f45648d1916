// What the authority would refuse only after an order, looked for before it.
import { authorityOf } from "../../acme/authority";
import { AcmeError, outage } from "../../acme/errors";
import { wildcardFor } from "../../dns/records/names";
import { hasValidationName } from "../../dns/records/validation-rows";
import { refuse, warning } from "../../framework/resource/steps";
import { beforeOrder, findObstacles, Place } from "../../issuance/obstacles";
import { excerpt } from "../../shared/excerpt";
import { objectionsTo, parseCsr, unfitNames } from "../../x509/csr";
import { isAcceptedKeyType, KEY_TYPES, keyTypeOf, LEAST_RSA_BITS, publicHalfOf } from "../../x509/key";
import { AcmeContext, AcmeStep, WantedCertificate } from "./fields";

const LONGEST_HOST = 253 - "_acme-challenge.".length;
/** Let's Encrypt's profiles that allow fewer names than its default. */
const MOST_NAMES_BY_PROFILE: Partial<Record<string, number>> = { tlsserver: 25, shortlived: 25 };

/** What no authority would take. */
export async function faultsOfRequest({ inputs }: AcmeContext, { names }: WantedCertificate): Promise<string[]> {
  const { csrPem, accountKeyPem } = inputs;
  const faults = csrPem === undefined ? unfitNames(names) : await objectionsTo(csrPem);
  for (const name of names.filter((each) => each.replace(/^\*\./, "").length > LONGEST_HOST))
    faults.push(
      `${excerpt(name)} has more than ${LONGEST_HOST} characters, so DNS has no room for its challenge. Remove it, or cover it with a wildcard.`,
    );
  if (accountKeyPem === undefined) return faults;
  const accountKey = publicHalfOf(accountKeyPem);
  const type = keyTypeOf(accountKey);
  if (!isAcceptedKeyType(type) && type !== "p521")
    faults.push(
      `accountKeyPem: no authority takes a key of the type ${type}. Give the privateKeyPem of an AcmeAccount, or a key with RSA of ${LEAST_RSA_BITS} bits or more, P-256 or P-384.`,
    );
  if (csrPem !== undefined && parseCsr(csrPem).publicKey === accountKey)
    faults.push("The CSR has the account's key, which no certificate may have. Make the CSR with another key.");
  return faults;
}

function faultsAtLetsEncrypt({ inputs }: AcmeContext, { names, profile = "" }: WantedCertificate): string[] {
  const faults: string[] = [];
  const covered = names.filter((name) => !name.startsWith("*.") && names.includes(wildcardFor(name)));
  if (covered.length > 0)
    faults.push(
      `Let's Encrypt refuses a name that a wildcard of the same certificate covers. Remove ${covered.join(", ")}.`,
    );
  const most = MOST_NAMES_BY_PROFILE[profile] ?? Infinity;
  if (names.length > most)
    faults.push(
      `Let's Encrypt's profile ${profile} allows ${most} names, and this has ${names.length}. Divide them over several certificates, or omit profile.`,
    );
  const keys = {
    accountKeyPem: inputs.accountKeyPem && publicHalfOf(inputs.accountKeyPem),
    csrPem: inputs.csrPem && parseCsr(inputs.csrPem).publicKey,
  };
  for (const [input, key] of Object.entries(keys))
    if (key && !KEY_TYPES.some((type) => type === keyTypeOf(key)))
      faults.push(
        `${input}: Let's Encrypt takes no key of the type ${keyTypeOf(key)}. Use one of these: ${KEY_TYPES.join(", ")}.`,
      );
  return faults;
}

function cautions({ inputs: { csrPem } }: AcmeContext, places: Place[]): string[] {
  const csr = csrPem === undefined ? undefined : parseCsr(csrPem);
  const unlisted = `The CSR's common name ${csr?.commonName} is not among its alternative names. It is ordered too, but some authorities refuse such a CSR. Make one that lists it.`;
  return [
    ...(csr?.listsCommonName === false ? [unlisted] : []),
    ...places
      .filter((place) => !hasValidationName({ ...place, type: "TXT" }))
      .map(
        ({ name }) =>
          `The challenge goes to ${name}. Let that name start with _acme-challenge, or a DnsZone takes the record for drift.`,
      ),
  ];
}

export async function checkOrder(
  context: AcmeContext,
  request: WantedCertificate,
  places: Place[],
): Promise<AcmeStep[]> {
  const { names, profile } = request;
  const authority = authorityOf(context);
  const found = await authority.directory.get().catch(outage);
  const meta = found instanceof AcmeError ? undefined : found.meta;
  const profiles = Object.keys(meta?.profiles ?? {});
  const faults = authority.isLetsEncrypt(meta) ? faultsAtLetsEncrypt(context, request) : [];
  if (meta && profile !== undefined && !profiles.includes(profile))
    faults.push(
      `profile: ${authority.host} does not offer "${profile}". ${profiles.length > 0 ? `Choose from: ${profiles.join(", ")}.` : "Omit it."}`,
    );
  const issuer = { identities: meta?.caaIdentities ?? [], method: "dns-01" };
  return [
    ...faults.map((fault) => refuse(fault)),
    ...beforeOrder(context, await findObstacles(context, names, places, issuer)),
    ...cautions(context, places).map(warning),
    ...(found instanceof AcmeError ? [warning(found.message)] : []),
  ];
}
