// Which customer a thing belongs to: a server, certificate or order counts with the domain that its name lies in.
import { asciiName } from "../../provider/api/names";
import { DomainSummary } from "../../provider/api/types";
import { MijnHostError } from "../../provider/shared/errors";

/** Gives the tags of the closest domain. A certificate goes by its first name that lies in one. */
export function tagger(domains: DomainSummary[]): (names: string | string[]) => string[] {
  const byDomain = new Map(
    domains.map(({ domain, tags }) => [asciiName(domain), tags.map((tag) => tag.toLowerCase())]),
  );
  const upwards = (name: string) => name.split(".").map((_, n, labels) => labels.slice(n).join("."));
  return (names) =>
    [names]
      .flat()
      .flatMap((each) => each.split(", "))
      .flatMap((name) => upwards(asciiName(name)))
      .map((name) => byDomain.get(name))
      .find(Boolean) ?? [];
}

export const tagsIn = (domains: DomainSummary[]): string[] =>
  [...new Set(domains.flatMap(({ tags }) => tags.map((tag) => tag.toLowerCase())))].sort();

export function refuseUnknownTag(domains: DomainSummary[], tag: string): void {
  const tags = tagsIn(domains);
  if (!tags.includes(tag))
    throw new MijnHostError(
      `No domain has the tag "${tag}". ${tags.length > 0 ? `Choose from: ${tags.join(", ")}.` : "Give a Domain its tags first."}`,
    );
}
