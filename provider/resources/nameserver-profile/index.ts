import { isIPv4, isIPv6 } from "node:net";
import * as z from "zod";
import { asciiName } from "../../api/names";
import { NameserverHost, NameserverProfileDetails } from "../../api/types";
import { hostName } from "../../dns/fields";
import { valueMeaning } from "../../dns/records/values";
import { ProfileFact } from "../../facts/nameserver-profile";
import { NOT_KNOWN_YET } from "../../framework/program/fact";
import { byAlias, Found, OwnedById } from "../../framework/resource/by-alias";
import { confirmChangeField, CountsTokens } from "../../framework/resource/confirm-change";
import { field, Frozen, nested, output } from "../../framework/resource/field";
import { adopt, asSet, bool, lowerCase, text } from "../../framework/resource/input-types";
import { defineResource } from "../../framework/resource/lifecycle";
import { guardUsers, namesOf } from "./users";

const Nameserver = nested("Nameserver", "A nameserver and its glue addresses.", {
  hostname: field(
    hostName.refine(
      (name) => !/^ns\d+\.(mijn\.host|webhost\.company)$/.test(name),
      "is mijn.host's own; give the Domain the nameserverProfile default-mijnhost instead",
    ),
    "Its host name.",
  ),
  ipv4: field(text.refine(isIPv4, "must be an IPv4 address").optional(), "Its IPv4 address."),
  ipv6: field(text.refine(isIPv6, "must be an IPv6 address").optional(), "Its IPv6 address."),
});

const inputs = z.object({
  alias: field(text, "The profile's name, which a `Domain` refers to.", { replaces: true, meaning: lowerCase }),
  nameservers: field(z.array(Nameserver).min(1).max(13), "The nameservers, in any order.", {
    meaning: (hosts) =>
      asSet(
        hosts.map(({ hostname, ipv4, ipv6 }) => [asciiName(hostname), ipv4, ipv6 && valueMeaning("AAAA", ipv6, "")]),
      ),
  }),
  isDefault: field(bool.optional(), "Whether new domains get this profile."),
  adopt: adopt("the profile with this alias"),
  confirmChange: confirmChangeField(
    "To edit the hosts or addresses of a profile that a domain uses, set this to the token in the refusal.",
  ),
});

const outputs = z.object({ alias: field(output, "The profile's name. Pass it to a `Domain` as `nameserverProfile`.") });

type Inputs = z.output<typeof inputs>;
type Outputs = z.output<typeof outputs>;

const ADDRESSES = ["ipv4", "ipv6"] as const;

const declaredHost = (hosts: readonly NameserverHost[] | undefined, { hostname }: NameserverHost) =>
  hosts?.find((host) => asciiName(host.hostname) === asciiName(hostname));

/** The profile as far as `declared` manages it: an address that it omits, or that the API does not show, is not compared. */
function observe(found: NameserverProfileDetails, declared: Frozen<Partial<Inputs>>): Found<Inputs, Outputs> {
  const pairs = found.nameservers.map((host) => ({ host, managed: declaredHost(declared.nameservers, host) ?? host }));
  const nameservers = pairs.map(({ host, managed }) => ({
    hostname: asciiName(host.hostname),
    ipv4: (managed.ipv4 && (host.ipv4 ?? managed.ipv4)) || undefined,
    ipv6: (managed.ipv6 && (host.ipv6 ?? managed.ipv6)) || undefined,
  }));
  const lacksAddress = pairs.some(({ host, managed }) =>
    ADDRESSES.some((key) => managed[key] && host[key] === undefined),
  );
  return {
    seen: { alias: found.alias, nameservers, isDefault: found.isDefault ?? declared.isDefault },
    notShown: [...(lacksAddress ? ["nameservers"] : []), ...(found.isDefault === undefined ? ["isDefault"] : [])],
  };
}

const lifecycle = byAlias<Inputs, Outputs>({
  type: "nameserver-profile",
  what: "nameserver profile",
  aliasIsId: true,
  list: async (api) => (await api.nameservers.list()).map(({ alias }) => ({ id: alias, alias })),
  read: (api, id, declared) => api.nameservers.find(id).then((found) => found && observe(found, declared)),
  create: (api, wanted) => api.nameservers.create(wanted).then(() => undefined),
  async update(api, id, wanted) {
    // The update takes whole hosts, so an address that the program omits is sent back as it is.
    const current = await api.nameservers.find(id);
    const nameservers = wanted.nameservers.map((host) => ({ ...declaredHost(current?.nameservers, host), ...host }));
    await api.nameservers.update({ ...wanted, alias: current?.alias ?? id, nameservers });
  },
  delete: ({ api }, id) => api.nameservers.delete(id).then(() => undefined),
});

export default defineResource<typeof inputs, typeof outputs, OwnedById & CountsTokens>({
  kind: "NameserverProfile",
  description: "A named set of nameservers for domains.",
  onDelete: "Deletes the profile.",
  idForm: "the alias.",
  example: {
    alias: "external",
    nameservers: [
      { hostname: "ns1.example.net", ipv4: "192.0.2.53" },
      { hostname: "ns2.example.net", ipv4: "198.51.100.53" },
    ],
  },
  inputs,
  outputs,

  identify: (id) => ({ id, declared: {}, owned: { id } }),

  ...lifecycle,
  facts: (declared, state) => [
    ...lifecycle.facts(declared, state),
    ProfileFact.about(declared.alias?.toLowerCase() ?? NOT_KNOWN_YET, {
      hosts: declared.nameservers && namesOf(declared.nameservers),
    }),
  ],
  async plan(context) {
    const { seen, steps } = await lifecycle.plan(context);
    return {
      seen,
      steps: await guardUsers<OwnedById & CountsTokens, Inputs & Outputs>(context, seen?.nameservers, steps),
    };
  },
});
