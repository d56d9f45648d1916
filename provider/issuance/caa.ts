// Which authorities may issue for a name (RFC 8659).
import { Caa, parseCaa } from "../dns/records/caa";
import { nameAndParents } from "../dns/records/names";
import { WritingContext } from "../dns/steps/zones";
import { refuse, Step, warning } from "../framework/resource/steps";
import { publicValues } from "./public-records";

export interface Issuer {
  /** Its names in CAA records, as far as they are known. */
  identities: string[];
  /** They are only a guess. */
  isGuess?: boolean;
  /** The validation method as CAA names it, where that is known. */
  method?: string;
}

async function closestSet(context: WritingContext, host: string) {
  for (const name of nameAndParents(host)) {
    const values = await publicValues(context, name, "CAA");
    // A set that cannot be read would go before any above it.
    if (values?.length !== 0) return values && { name, records: values.map(parseCaa) };
  }
  return undefined;
}

export async function checkCaa(
  context: WritingContext,
  hostName: string,
  { identities, isGuess, method }: Issuer,
): Promise<Step[]> {
  const { name, records = [] } = (await closestSet(context, hostName.replace(/^\*\./, ""))) ?? {};
  const barring = records.find(({ isCritical, isKnownTag }) => isCritical && !isKnownTag);
  if (barring)
    return [
      refuse(
        `No authority may issue under ${name}, as its CAA record ${barring.value} has an unknown critical tag. Remove that record.`,
      ),
    ];
  const tag = hostName.startsWith("*.") && records.some((each) => each.tag === "issuewild") ? "issuewild" : "issue";
  const deciding = records.filter((each) => each.tag === tag);
  const permits = ({ issuer, methods }: Caa) =>
    identities.includes(issuer.toLowerCase()) && (!method || methods.length === 0 || methods.includes(method));
  if (deciding.length === 0 || deciding.some(permits)) return [];
  const barsAll = deciding.every(({ issuer }) => issuer === "");
  const found = `The CAA records of ${name} allow ${barsAll ? "no authority" : `only what they name (${deciding.map(({ value }) => value).join(", ")})`}${tag === "issuewild" ? " for a wildcard" : ""}.`;
  const add = `add the CAA value 0 ${tag} "${identities[0] ?? "its name"}" to ${name}`;
  const remedy = isGuess ? `The authority is probably ${identities[0]}, so ${add}.` : `For this authority, ${add}.`;
  return [
    barsAll || (!isGuess && identities.length > 0)
      ? refuse(`${found} ${remedy}`)
      : warning(`${found} That may stop this certificate. ${remedy}`),
  ];
}
