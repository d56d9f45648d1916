// What would keep a package from becoming a certificate, looked for before it is paid for.
import { createHash } from "node:crypto";
import { parentOf } from "../../dns/records/names";
import { setKey } from "../../dns/records/record-set";
import { ValidationRow } from "../../dns/records/validation-rows";
import { except, rowsOfOthers } from "../../dns/steps/validation";
import { note, own, refuse, Step, warning } from "../../framework/resource/steps";
import { hiddenBelow } from "../../issuance/hidden-names";
import { beforeOrder, findObstacles, Place } from "../../issuance/obstacles";
import { hostedZone } from "../../issuance/public-records";
import { publicKeyOf } from "../../x509/certificate";
import { objectionsTo, parseCsr } from "../../x509/csr";
import { CertificateContext, CertificateStep, OrderBody } from "./fields";

/** The API does not name the authority. See docs/api-assumptions.md. */
const LIKELY_AUTHORITY = { identities: ["sectigo.com"], isGuess: true };

/**
 * The record's name is known only after the purchase. We guess the CSR's MD5, as the likely authority uses. Any other
 * label has the same parent, and so the same obstacles.
 */
function placesOf({ inputs: { csrPem, validationZone: domain } }: CertificateContext): Place[] {
  if (csrPem === undefined || domain === undefined) return [];
  const label = createHash("md5")
    .update(csrPem.replace(/-----.*?-----/g, ""), "base64")
    .digest("hex");
  const hosts = new Set(parseCsr(csrPem).hostNames.map((name) => name.replace(/^\*\./, "")));
  return [...hosts].map((host) => ({ domain, name: `_${label}.${host}` }));
}

async function describeHiddenNames(context: CertificateContext, places: Place[]): Promise<Step[]> {
  const zone = await hostedZone(context, places[0]?.domain);
  return places.flatMap(({ name }) => {
    const host = parentOf(name);
    const hidden = zone && hiddenBelow(context, zone, host);
    const says = `${host} resolves only through ${hidden?.wildcard}, and stops resolving while the validation record below it stands. Give ${host} records of its own first.`;
    return hidden ? note(says, { loses: true }) : [];
  });
}

export async function obstaclesOf(context: CertificateContext): Promise<Step[]> {
  const { csrPem } = context.inputs;
  const [names, places] = [csrPem === undefined ? [] : parseCsr(csrPem).hostNames, placesOf(context)];
  return [
    ...(await findObstacles(context, names, places, LIKELY_AUTHORITY)),
    ...(await describeHiddenNames(context, places)),
  ];
}

/**
 * A CSR that was validated before may have left a CNAME at the name that the new order needs. It is ours if we hold the
 * certificate that it proved, and no other resource owns it.
 */
export async function planEarlierRows(context: CertificateContext): Promise<CertificateStep[]> {
  const { owned, observed } = context.state;
  const places = placesOf(context);
  const zone = await hostedZone(context, places[0]?.domain);
  const found = places.flatMap((place): ValidationRow[] => {
    const set = { ...place, type: "CNAME" };
    return zone?.valuesOf(set).map((value) => ({ ...set, value })) ?? [];
  });
  const [first] = found;
  if (!first) return [];
  const holdsItsCertificate =
    !!observed.certificatePem &&
    publicKeyOf(observed.certificatePem) === parseCsr(context.inputs.csrPem as string).publicKey;
  const free = except(found, rowsOfOthers(context, first.domain));
  const strange = except(free, owned.rows ?? []);
  if (free.length === found.length && (holdsItsCertificate || strange.length === 0))
    return [own({ owned: { rows: [...(owned.rows ?? []), ...strange] } })];
  return [
    refuse(
      `Nothing was ordered: ${setKey(first)} validates another certificate for this same CSR, and the authority would ask for that name again. Remove that record if nothing needs it, or use a CSR with another key.`,
    ),
  ];
}

export async function checkBeforeOrder(context: CertificateContext, body?: OrderBody): Promise<CertificateStep[]> {
  const { csrPem } = context.inputs;
  if (csrPem === undefined) return [];
  const wildcard = parseCsr(csrPem).hostNames.find((name) => name.startsWith("*."));
  const doubtful = wildcard && body && !body.product.some((spelling) => /wild|\*/.test(spelling));
  return [
    ...(await objectionsTo(csrPem)).map((reason) => refuse(`Nothing was ordered. ${reason}`)),
    ...(doubtful
      ? [
          warning(
            `The CSR has ${wildcard}, and the product's name does not say that it covers a wildcard. Check that in \`mijnhost catalogue\`.`,
          ),
        ]
      : []),
    ...beforeOrder(context, await obstaclesOf(context)),
    ...(await planEarlierRows(context)),
  ];
}
