// Whether a key at the registry, or one that is about to go there, is a key that the nameservers serve.
import { DnssecKey, DomainDetails } from "../../api/types";
import { KeySet } from "../../dns/live/delegation";
import { Hazard } from "../../dns/moves/hazards";
import { ASK_A_RESOLVER } from "../../dns/moves/safe-order";
import { isSameKey, KEY_SIGNING_FLAGS, keyTagOf } from "../../dns/records/dnssec";
import { askLive, delegation, liveDnsOf } from "../../dns/steps/live";
import { Context } from "../../framework/resource/context";
import { DomainState } from "./fields";
import { holdsKey, keyIn } from "./observe";

/** For this long after we turned DNSSEC on, mijn.host's nameservers may not have published their key. */
const NEW_KEY_MS = 3_600_000;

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
  const sets = await askLive(context, name, (dns) => delegation().servedKeys(dns, name, domain.nameservers));
  const served = sets?.flatMap(({ keys }) => keys) ?? [];
  const tags = [...new Set([...domain.dnssecKeys.map(keyTagOf), ...domain.dnssecDs.map(({ keytag }) => keytag)])];
  const strangers = tags.filter((tag) => !served.some((key) => keyTagOf(key) === tag));
  const formerKeys = [declared.dnssec, owned.sent?.dnssec].flatMap((dnssec) => keyIn(dnssec) ?? []);
  const isServed = served.some((key) => holdsKey(domain, key));
  if (!isServed && tags.length > 0 && (served.length > 0 || formerKeys.some((key) => holdsKey(domain, key))))
    return {
      isStale: true,
      says: `The key ${tags.join(", ")} at the registry is not that of mijn.host's nameservers. \`pulumi up --refresh\` replaces it.`,
    };
  if (isServed && strangers.length === 0) return {};
  return {
    says: `The registry holds ${strangers.length > 0 ? `the key ${strangers.join(", ")}` : "a key"} for ${name}, and DNS does not show that mijn.host's nameservers serve it. If it is a former DNS host's, run \`pulumi up\` with dnssec: { enabled: false }, and then turn it on again.`,
  };
}

/** The nameservers on which DNSSEC is turned on. */
export interface Signers {
  hosts: readonly string[];
  areOwn: boolean;
  /** The domain uses them already, so a resolver can tell what they serve. */
  arePresent: boolean;
}

const keyText = ({ flags, alg, pubKey }: DnssecKey) => `${flags} 3 ${alg} ${pubKey}`;

/** Why a DS record for this key would not fit what one server gives, as the end of a sentence. */
function faultOfKey(key: DnssecKey, { keys, signing }: KeySet): string | undefined {
  const isAmong = (some: DnssecKey[]) => some.some((each) => isSameKey(each, key));
  if (!isAmong(keys)) return "which the nameservers do not serve";
  if (key.flags !== KEY_SIGNING_FLAGS && keys.some(({ flags }) => flags === KEY_SIGNING_FLAGS))
    return "which is the zone-signing key, and not the key-signing key";
  return isAmong(signing) ? undefined : "which the nameservers serve, but do not sign with";
}

/** Why DNSSEC cannot be turned on with this key, or else with mijn.host's own. */
export async function hazardsOfKey(
  context: Context,
  name: string,
  signers: Signers,
  key?: DnssecKey,
): Promise<Hazard[]> {
  const outcome = `That can take ${name} down for validating resolvers.`;
  if (!key) {
    const reason = `This would turn DNSSEC on without the key of the outside nameservers. ${outcome} Give dnssec the pubKey that they serve.`;
    return signers.areOwn ? [] : [{ kind: "key-unfit", reason }];
  }
  if (!liveDnsOf(context)) return [];
  const read = signers.arePresent ? delegation().presentKeys : delegation().servedKeys;
  const sets = (await askLive(context, name, (dns) => read(dns, name, signers.hosts))) ?? [];
  if (sets.length === 0) {
    const remedy = signers.arePresent
      ? ASK_A_RESOLVER
      : "A resolver cannot tell yet, so leave DNSSEC off until all resolvers ask those nameservers.";
    const reason = `DNS did not show whether the nameservers of ${name} sign with the key ${keyTagOf(key)}. If they do not, the domain goes down for validating resolvers. ${remedy}`;
    return [{ kind: "key-not-known", reason }];
  }
  const fault = sets.map((set) => faultOfKey(key, set)).find(Boolean);
  if (!fault) return [];
  const right = sets[0]?.signing.find((other) => sets.every((set) => !faultOfKey(other, set)));
  const remedy = signers.areOwn
    ? "Remove pubKey, as mijn.host's nameservers need none."
    : right
      ? `They sign with the key ${keyTagOf(right)}. If your DNS host names that one too, set pubKey: "${keyText(right)}".`
      : "First have them all sign the zone, and check pubKey.";
  return [
    { kind: "key-unfit", reason: `This would register the key ${keyTagOf(key)}, ${fault}. ${outcome} ${remedy}` },
  ];
}
