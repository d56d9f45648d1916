import * as z from "zod";
import { shape } from "../api/shapes/decode";
import { fullName, parseRecordName } from "../dns/records/names";
import { parseType } from "../dns/records/values";
import { ZoneReader } from "../dns/writer/reader";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";
import { lowerCase, maybeEmpty, parsed, text } from "../framework/resource/input-types";
import { domainArg, found, listOf, searchArg, undescribed } from "./common";
import * as shapes from "../api/shapes/domains";

const example = { domain: "example.com" };

const DnsRecordSet = shape("DnsRecordSet", "All values of one name and type.", {
  name: z.string().describe("The relative name, which is `@` for the domain itself."),
  fqdn: z.string(),
  type: z.string(),
  values: z.array(z.string()),
  ttl: z.int(),
});

export default [
  defineDataSource({
    name: "getDomainExtensions",
    description: "The extensions on offer, with their prices.",
    args: searchArg,
    result: listOf("extensions", shapes.DomainExtension),
    read: async (api, { search }) => ({ extensions: await api.domains.extensions(search) }),
  }),
  defineDataSource({
    name: "getDomainExtension",
    description: "The prices and registry requirements of one extension.",
    args: z.object({ extension: field(text, "The extension, with or without its dot.") }),
    example: { extension: "nl" },
    result: undescribed,
    read: async (api, { extension }) => ({ raw: await api.domains.extension(extension) }),
  }),
  defineDataSource({
    name: "getDomainAvailability",
    description: "Whether a domain can be registered. Checks pace themselves under the API's rate limit.",
    args: domainArg,
    example,
    result: shapes.DomainAvailability,
    read: (api, { domain }) => api.domains.availability(domain),
  }),
  defineDataSource({
    name: "getDomains",
    description: "The account's domains.",
    args: z.object({
      tags: field(
        z.array(text.transform(lowerCase)).optional(),
        "If set, only the domains with these tags are returned.",
      ),
    }),
    result: listOf("domains", shapes.DomainSummary),
    read: async (api, { tags }) => ({ domains: await api.domains.list(tags) }),
  }),
  defineDataSource({
    name: "getDomain",
    description: "One domain of the account.",
    args: domainArg,
    example,
    result: shapes.DomainDetails,
    read: async (api, { domain }) => found(await api.domains.find(domain), `domain ${domain}`),
  }),
  defineDataSource({
    name: "getDomainAuthCode",
    description: "The code that transfers a domain to another registrar.",
    args: domainArg,
    example,
    secret: true,
    result: z.object({ authCode: field(z.string(), "The transfer code.") }),
    read: async (api, { domain }) => ({
      authCode: found(await api.domains.unlessGone(domain, api.domains.authCode(domain)), `domain ${domain}`),
    }),
  }),
  defineDataSource({
    name: "getDnsRecords",
    description: "The record sets of a zone, sorted, with values in their canonical spelling.",
    args: domainArg.extend({
      name: field(maybeEmpty.optional(), "If set, only the records with this name are returned."),
      type: field(parsed(parseType).optional(), "If set, only the records of this type are returned."),
    }),
    example,
    result: listOf("records", DnsRecordSet),
    async read(api, { domain, name, type }) {
      const only = name === undefined ? undefined : parseRecordName(name, domain);
      const zone = await new ZoneReader(api, domain).base();
      const sets = zone.toRecords().map((set) => ({ ...set, fqdn: fullName(set.name, domain) }));
      return { records: sets.filter((set) => (only ?? set.fqdn) === set.fqdn && (type ?? set.type) === set.type) };
    },
  }),
  defineDataSource({
    name: "getDnsZoneFile",
    description: "A zone as BIND text.",
    args: domainArg,
    example,
    result: z.object({ zonefile: field(z.string(), "The text, as a `DnsZone` takes it.") }),
    read: async (api, { domain }) => ({ zonefile: await api.dns.zoneFile(domain) }),
  }),
];
