import * as z from "zod";
import { MijnHostClient } from "../api/client";
import { CONTACT_ROLES } from "../api/contacts";
import { isApiError } from "../api/errors";
import { byAlias, OwnedById } from "../framework/resource/by-alias";
import { field, only, output, Props, traitsAt, where } from "../framework/resource/field";
import {
  adopt,
  asSet,
  country,
  digits,
  email,
  lowerCase,
  maybeEmpty,
  oneOf,
  parsed,
  text,
} from "../framework/resource/input-types";
import { defineResource } from "../framework/resource/lifecycle";
import { warning } from "../framework/resource/steps";
import { MijnHostError } from "../shared/errors";

const compact = (value: string) => value.replace(/[\s().-]/g, "").toUpperCase();
const significant = (value: string) => compact(value).replace(/^[+0]+/, "");
/** Italy, San Marino, Benin, Ivory Coast, Gabon and Congo. Elsewhere, a zero in front is dialled only within the country. */
const KEEP_THEIR_ZERO = ["39", "378", "229", "225", "241", "242"];
const areaMeaning = (area: string, { phoneCountry }: Props) =>
  KEEP_THEIR_ZERO.includes(significant(String(phoneCountry))) ? compact(area) : significant(area);
const phonePart = (base: typeof text) =>
  base.transform(compact).refine((value) => /^\d*$/.test(value), "must be digits; the country goes in phoneCountry");
const callingCode = parsed((value) => {
  if (!/^[1-9]\d{0,3}$/.test(significant(value)))
    throw new MijnHostError("must be a country calling code, such as +31");
  return `+${significant(value)}`;
});
const isDate = (value: string) => value === "" || z.iso.date().safeParse(value).success;

const FIXED = "The API cannot update it, so changing it replaces the profile, and you must then change `alias` too.";
const optional = (description: string, secret = false) =>
  field(maybeEmpty.optional(), description, { secret, verbatim: true });

const inputs = z.object({
  alias: field(text, "The profile's name in the account."),
  firstName: field(text, `The first name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  lastName: field(text, `The last name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  company: field(maybeEmpty.optional(), `The company name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  street: field(text, "The street."),
  streetNumber: field(text, "The house number.", { verbatim: true }),
  streetSuffix: optional("What follows the house number."),
  postalCode: field(text, "The postal code.", { verbatim: true, meaning: compact }),
  city: field(text, "The city."),
  state: optional("The state or province."),
  country: field(country, "The two-letter country code.", { meaning: lowerCase }),
  email: field(email, "The email address.", { meaning: lowerCase }),
  phoneCountry: field(callingCode, "The calling code, such as `+31`.", { meaning: significant }),
  phoneArea: field(phonePart(maybeEmpty), "The area code, such as `20`.", { verbatim: true, meaning: areaMeaning }),
  phoneNumber: field(phonePart(text), "The rest of the phone number.", { verbatim: true, meaning: compact }),
  vat: field(maybeEmpty.optional(), "The VAT number.", { verbatim: true, meaning: compact }),
  companyRegistrationNumber: optional("The chamber of commerce number."),
  companyUrl: optional("The company's website."),
  socialSecurityNumber: optional("The social security number, which some registries ask for.", true),
  passportNumber: optional("The passport number, which some registries ask for.", true),
  birthDate: field(
    maybeEmpty.refine(isDate, "must be a date written as YYYY-MM-DD").optional(),
    "The birth date, as `YYYY-MM-DD`.",
    { secret: true },
  ),
  defaultFor: field(z.array(oneOf(...CONTACT_ROLES)).optional(), "The roles in which new domains get this profile.", {
    meaning: asSet,
  }),
  adopt: adopt("the profile with this alias"),
});

const outputs = z.object({
  profileId: field(output, "The API's id of the profile. Pass it to a `Domain` or a `Certificate`.", {
    staysKnown: true,
  }),
});

type Inputs = z.output<typeof inputs>;

/** The API would ignore these changes. */
function refusals(found: Partial<Inputs>, wanted: Partial<Inputs>, changed: string[]): string[] {
  return changed.flatMap((key) => {
    if (traitsAt(inputs, key).replaces)
      return `The ${key} of the profile "${found.alias}" cannot be changed. Give this resource a new alias, which makes a new profile.`;
    if (wanted[key as keyof Inputs] !== "" || !found[key as keyof Inputs]) return [];
    return `${key} cannot be cleared, as the API ignores empty fields. Clear it in the control panel, or omit it to stop managing it.`;
  });
}

async function domainUsing(api: MijnHostClient, profileId: string): Promise<string | undefined> {
  for (const { domain } of await api.domains.list()) {
    if (Object.values((await api.domains.get(domain)).contacts).includes(profileId)) return domain;
  }
  return undefined;
}

export default defineResource<typeof inputs, typeof outputs, OwnedById>({
  kind: "ContactProfile",
  description:
    "A person or company that domains and certificates are registered to. The API cannot clear a field once it is set.",
  onDelete: "Deletes the profile. If a domain still uses it, it is only removed from state, with a warning.",
  idForm: "the API's profile id.",
  example: {
    alias: "office",
    firstName: "Example",
    lastName: "Owner",
    street: "Voorbeeldstraat",
    streetNumber: "1",
    postalCode: "1234 AB",
    city: "Amsterdam",
    country: "NL",
    email: "owner@example.com",
    phoneCountry: "+31",
    phoneArea: "20",
    phoneNumber: "1234567",
  },
  inputs,
  outputs,

  identify: (id) => ({ id, declared: {}, owned: { id: digits(id) } }),

  ...byAlias<Inputs, z.output<typeof outputs>>({
    type: "contact-profile",
    what: "contact profile",
    list: async (api) => (await api.contacts.list()).map(({ profileId, alias }) => ({ id: profileId, alias })),
    async read(api, id, declared) {
      const found = await api.contacts.find(id);
      if (!found) return undefined;
      const { notShown = [], ...shown } = found;
      return { seen: { ...shown, ...only(declared, notShown) }, notShown };
    },
    refusals,
    create: (api, wanted) => api.contacts.create(where(wanted, (key) => key !== "adopt")),
    update: (api, id, wanted, changed) => api.contacts.update(id, only(wanted, changed)),
    async delete({ api, say }, id) {
      try {
        return await api.contacts.delete(id);
      } catch (error) {
        const domain = isApiError(error, "rejected") ? await domainUsing(api, id) : undefined;
        if (domain === undefined) throw error;
        say([
          warning(
            `The contact profile ${id} stays in the account, as ${domain} still uses it. It is no longer managed.`,
          ),
        ]);
        return "kept";
      }
    },
  }),
});
