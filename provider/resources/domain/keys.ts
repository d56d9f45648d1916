// Whether a key at the registry, or one that is about to go there, is a key that the nameservers serve.
import { DnssecKey, DomainDetails } from "../../api/types";
import { isSameKey, keyTagOf } from "../../dns/records/dnssec";
import { askLive, delegation } from "../../dns/steps/live";
import { Context } from "../../framework/resource/context";
import { note, Note } from "../../framework/resource/steps";
import { DomainState } from "./fields";
import { holdsKey, keyIn } from "./observe";

/** For this long after we turned DNSSEC on, mijn.host's nameservers may not have published their key. */
const NEW_KEY_MS = 3_600_000;

const keysServed = async (context: Context, name: string, hosts: readonly string[]) =>
  (await askLive(context, name, (dns) => delegation().servedKeys(dns, name, hosts))) ?? [];

export interface StandingKey {
  isStale?: boolean;
  /** What to say of a stale key, or of one that may be. */
  says?: string;
}

/** For a signed domain on mijn.host's nameservers, whose program asks for their key. */
export async function judgeStandingKey(
  context: Context<DomainState>,
  name: string,
  domain: DomainDetails,
): Promise<StandingKey> {
  const { owned, declared } = context.state;
  if (Date.now() < (owned.signedAt ?? 0) + NEW_KEY_MS) return {};
  const served = (await keysServed(context, name, domain.nameservers)).flat();
  const tags = [...new Set([...domain.dnssecKeys.map(keyTagOf), ...domain.dnssecDs.map(({ keytag }) => keytag)])];
  const strangers = tags.filter((tag) => !served.some((key) => keyTagOf(key) === tag));
  const formerKeys = [declared.dnssec, owned.sent?.dnssec].flatMap((dnssec) => keyIn(dnssec) ?? []);
  const isServed = served.some((key) => holdsKey(domain, key));
  if (!isServed && tags.length > 0 && (served.length > 0 || formerKeys.some((key) => holdsKey(domain, key))))
    return {
      isStale: true,
      says: `The key ${tags.join(", ")} at the registry is not that of mijn.host's nameservers, so \`pulumi up\` replaces it.`,
    };
  if (isServed && strangers.length === 0) return {};
  return {
    says: `The registry holds ${strangers.length > 0 ? `the key ${strangers.join(", ")}` : "a key"} for ${name}, and DNS does not show that mijn.host's nameservers serve it. If it is a former DNS host's, run \`pulumi up\` with dnssec: { enabled: false }, and then turn it on again.`,
  };
}

/** The loss of turning DNSSEC on with this key, or else with mijn.host's own. */
export async function checkKey(
  context: Context,
  name: string,
  hosts: readonly string[],
  isOwn: boolean,
  key?: DnssecKey,
): Promise<Note[]> {
  const outcome = `That takes ${name} down for validating resolvers.`;
  if (!key) {
    const says = `Turns DNSSEC on without the key of the outside nameservers. ${outcome} Give dnssec the pubKey that they serve.`;
    return isOwn ? [] : [note(says, { loses: true })];
  }
  const served = await keysServed(context, name, hosts);
  const remedy = isOwn
    ? "Remove pubKey, as mijn.host's nameservers need none."
    : "First have them sign the zone, and check pubKey.";
  const says = `Registers the key ${keyTagOf(key)}, which the nameservers do not serve. ${outcome} ${remedy}`;
  return served.some((keys) => !keys.some((each) => isSameKey(each, key))) ? [note(says, { loses: true })] : [];
}
