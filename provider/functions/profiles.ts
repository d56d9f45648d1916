import * as z from "zod";
import * as shapes from "../api/shapes/profiles";
import { defineDataSource } from "../framework/data-source";
import { field } from "../framework/field";
import { id, text } from "../framework/input-types";
import { found, idOrLookUp, listSource, noArgs } from "./common";

const alias = field(text.optional(), "Its alias.");
const PublicContact = shapes.ContactDetails.omit({ passportNumber: true, socialSecurityNumber: true, birthDate: true });

export default [
  listSource(
    {
      name: "getContactProfiles",
      description: "The account's contact profiles.",
      args: noArgs,
      key: "profiles",
      item: shapes.ContactSummary,
    },
    (api) => api.contacts.list(),
  ),
  defineDataSource({
    name: "getContactProfile",
    description:
      "One contact profile, by id or by alias, without its passport number, social security number and birth date.",
    args: z.object({ profileId: field(id.optional(), "Its id."), alias }),
    example: { alias: "office" },
    result: PublicContact,
    async read(api, args) {
      const known = await idOrLookUp("contact profile", args.profileId, args.alias, async () =>
        (await api.contacts.list()).map((row) => [row.profileId, row.alias]),
      );
      return PublicContact.parse(found(await api.contacts.find(known), `contact profile ${known}`));
    },
  }),
  listSource(
    {
      name: "getNameserverProfiles",
      description: "The account's nameserver profiles.",
      args: noArgs,
      key: "profiles",
      item: shapes.NameserverProfileDetails,
    },
    (api) => api.nameservers.list(),
  ),
  defineDataSource({
    name: "getNameserverProfile",
    description: "One nameserver profile.",
    args: z.object({ alias: field(text, "Its alias.") }),
    example: { alias: "external" },
    result: shapes.NameserverProfileDetails,
    read: async (api, args) => found(await api.nameservers.find(args.alias), `nameserver profile "${args.alias}"`),
  }),
  listSource(
    {
      name: "getDnsTemplates",
      description: "The account's DNS templates.",
      args: noArgs,
      key: "templates",
      item: shapes.DnsTemplateSummary,
    },
    (api) => api.templates.list(),
  ),
  defineDataSource({
    name: "getDnsTemplate",
    description: "One DNS template, by id or by alias.",
    args: z.object({ templateId: field(id.optional(), "Its id."), alias }),
    example: { alias: "mail" },
    result: shapes.DnsTemplateDetails,
    async read(api, args) {
      const known = await idOrLookUp("DNS template", args.templateId, args.alias, async () =>
        (await api.templates.list()).map((row) => [row.templateId, row.alias]),
      );
      return found(await api.templates.find(known), `DNS template ${known}`);
    },
  }),
];
