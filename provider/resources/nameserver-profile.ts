import { isIPv4, isIPv6 } from "node:net";
import { z } from "zod";
import { asciiName } from "../api/names";
import { NameserverHost, NameserverProfileDetails } from "../api/types";
import { valueMeaning } from "../dns/values";
import { ByAlias } from "../framework/adoption";
import { unmetInputs } from "../framework/diff";
import { field, nested } from "../framework/field";
import { adopt, asSet, bool, lowerCase, text } from "../framework/input-types";
import { Context, defineResource } from "../framework/lifecycle";
import { readBack, writeUnlessDone } from "../framework/writes";
import { hostName, output } from "./common-fields";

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
});

type Inputs = z.output<typeof inputs>;

const byAlias = new ByAlias("nameserver profile", async ({ api }) =>
  (await api.nameservers.list()).map(({ alias }) => ({ id: alias, alias })),
);
const declaredHost = (hosts: NameserverHost[] | undefined, { hostname }: NameserverHost) =>
  hosts?.find((host) => asciiName(host.hostname) === asciiName(hostname));

/** The profile as far as `declared` manages it: an omitted address is not compared. */
function observe(found: NameserverProfileDetails, declared: Partial<Inputs>): Partial<Inputs> {
  const nameservers = found.nameservers.map((host) => {
    const managed = declaredHost(declared.nameservers, host) ?? host;
    return {
      hostname: asciiName(host.hostname),
      ipv4: (managed.ipv4 && host.ipv4) || undefined,
      ipv6: (managed.ipv6 && host.ipv6) || undefined,
    };
  });
  return { alias: found.alias, nameservers, isDefault: found.isDefault ?? declared.isDefault };
}

const unmet = (found: NameserverProfileDetails | undefined, wanted: Partial<Inputs>) =>
  unmetInputs(inputs, found ? observe(found, wanted) : {}, wanted);

async function update(context: Context, wanted: Inputs): Promise<void> {
  const { nameservers } = context.api;
  const current = await nameservers.find(wanted.alias);
  const blind = wanted.isDefault !== undefined && current?.isDefault === undefined;
  if (unmet(current, wanted).length === 0 && !blind) return;
  const hosts = wanted.nameservers.map((host) => ({ ...declaredHost(current?.nameservers, host), ...host }));
  await nameservers.update({ ...wanted, alias: current?.alias ?? wanted.alias, nameservers: hosts });
  await readBack(
    context,
    byAlias.label(wanted.alias),
    () => nameservers.find(wanted.alias),
    (found) => unmet(found, wanted),
  );
}

export default defineResource({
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
  outputs: z.object({ alias: field(output, "The profile's name, for a `Domain`.") }),

  claims: byAlias.claims,

  async review(context, { inputs: known, olds }) {
    if (!olds)
      await byAlias.reviewCreate(context, known, async (id) => unmet(await context.api.nameservers.find(id), known));
  },

  async create(context, wanted, draft) {
    await byAlias.adoptOrCreate(context, wanted, draft, () =>
      context.api.nameservers.create(wanted).then(() => undefined),
    );
    await update(context, wanted);
  },

  update,

  async read({ api }, { id, values }) {
    const found = await api.nameservers.find(id);
    return found && observe(found, values);
  },

  identify: (id) => ({ id, values: {}, memo: {} }),

  async delete(context, { id }) {
    if (await byAlias.handedOver(context, id, id)) return;
    await writeUnlessDone(context.api.nameservers.delete(id), async () => !(await context.api.nameservers.find(id)));
  },
});
