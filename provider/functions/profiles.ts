import * as z from "zod";
import * as shapes from "../api/shapes/profiles";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";
import { id, text } from "../framework/resource/input-types";
import { found, idOrLookUp, listOf } from "./common";

const alias = field(text.optional(), "Its alias.");
const PublicContact = shapes.ContactDetails.omit({ passportNumber: true, socialSecurityNumber: true, birthDate: true });

export default [
  defineDataSource({
    name: "getContactProfiles",
    description: "The account's contact profiles.",
    result: listOf("profiles", shapes.ContactSummary),
    read: async (api) => ({ profiles: await api.contacts.list() }),
  }),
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
  defineDataSource({
    name: "getNameserverProfiles",
    description: "The account's nameserver profiles.",
    result: listOf("profiles", shapes.NameserverProfileDetails),
    read: async (api) => ({ profiles: await api.nameservers.list() }),
  }),
  defineDataSource({
    name: "getNameserverProfile",
    description: "One nameserver profile.",
    args: z.object({ alias: field(text, "Its alias.") }),
    example: { alias: "external" },
    result: shapes.NameserverProfileDetails,
    read: async (api, args) => found(await api.nameservers.find(args.alias), `nameserver profile "${args.alias}"`),
  }),
  defineDataSource({
    name: "getDnsTemplates",
    description: "The account's DNS templates.",
    result: listOf("templates", shapes.DnsTemplateSummary),
    read: async (api) => ({ templates: await api.templates.list() }),
  }),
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
