import { z } from "zod";
import { CONTACT_ROLES } from "../api/contacts";
import { ignoring, isApiError, MijnHostError } from "../api/errors";
import { ContactDetails } from "../api/types";
import { ByAlias } from "../framework/adoption";
import { unmetInputs } from "../framework/diff";
import { field } from "../framework/field";
import { adopt, asSet, country, email, lowerCase, maybeEmpty, oneOf, parsed, text } from "../framework/input-types";
import { Context, defineResource, Draft, Refusal } from "../framework/lifecycle";
import { only } from "../framework/state";
import { readBack } from "../framework/writes";
import { digits, output } from "./common-fields";

const compact = (value: string) => value.replace(/[\s().-]/g, "").toUpperCase();
const significant = (value: string) => compact(value).replace(/^[+0]+/, "");
const phonePart = (base: typeof text) =>
  base.transform(compact).refine((value) => /^\d*$/.test(value), "must be digits; the country goes in phoneCountry");
const callingCode = parsed((value) => {
  if (!/^[1-9]\d{0,3}$/.test(significant(value)))
    throw new MijnHostError("must be a country calling code, such as +31");
  return `+${significant(value)}`;
});
const isDate = (value: string) => value === "" || z.iso.date().safeParse(value).success;

const FIXED = "It cannot be updated: changing it replaces the profile, which needs a new `alias`.";
const optional = (description: string, secret = false) => field(maybeEmpty.optional(), description, { secret });

const inputs = z.object({
  alias: field(text, "The profile's name in the account."),
  firstName: field(text, `The first name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  lastName: field(text, `The last name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  company: field(maybeEmpty.optional(), `The company name. ${FIXED}`, { replaces: true, meaning: lowerCase }),
  street: field(text, "The street."),
  streetNumber: field(text, "The house number."),
  streetSuffix: optional("What follows the house number."),
  postalCode: field(text, "The postal code.", { meaning: compact }),
  city: field(text, "The city."),
  state: optional("The state or province."),
  country: field(country, "The two-letter country code.", { meaning: lowerCase }),
  email: field(email, "The email address.", { meaning: lowerCase }),
  phoneCountry: field(callingCode, "The calling code, such as `+31`.", { meaning: significant }),
  phoneArea: field(phonePart(maybeEmpty), "The area code, such as `20`.", { meaning: significant }),
  phoneNumber: field(phonePart(text), "The rest of the phone number.", { meaning: compact }),
  vat: field(maybeEmpty.optional(), "The VAT number.", { meaning: compact }),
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

const outputs = z.object({ profileId: field(output, "The API's id, for a `Domain` or `Certificate`.") });

type Inputs = z.output<typeof inputs>;

const FIXED_KEYS = ["firstName", "lastName", "company"] as const;
const byAlias = new ByAlias("contact profile", async ({ api }) =>
  (await api.contacts.list()).map(({ profileId, alias }) => ({ id: profileId, alias })),
);

/** The inputs to write. Refuses those that the API would ignore. */
function writable(current: Partial<Inputs>, wanted: Partial<Inputs>): string[] {
  const unmet = unmetInputs(inputs, current, wanted);
  const fixed = FIXED_KEYS.find((key) => unmet.includes(key));
  if (fixed)
    throw new Refusal(
      fixed,
      `The ${fixed} of the profile "${current.alias}" cannot be changed. Give this resource a new alias, which makes a new profile.`,
    );
  const cleared = unmet.find((key) => wanted[key as keyof Inputs] === "" && current[key as keyof Inputs]);
  if (cleared)
    throw new Refusal(
      cleared,
      `${cleared} cannot be cleared, as the API ignores empty fields. Clear it in the control panel, or omit it to stop managing it.`,
    );
  return unmet;
}

async function update(context: Context, wanted: Inputs, draft: Draft<Inputs & { profileId: string }>): Promise<void> {
  const read = () => context.api.contacts.get(draft.id);
  let current: ContactDetails = await read();
  const unmet = writable(current, wanted);
  if (unmet.includes("alias")) await byAlias.refuseTaken(context, draft.id, wanted.alias);
  if (unmet.length > 0) {
    await context.api.contacts.update(draft.id, only(wanted, unmet));
    current = await readBack(context, byAlias.label(wanted.alias), read, (found) => unmetInputs(inputs, found, wanted));
  }
  Object.assign(draft.values, current);
}

async function domainUsing({ api }: Context, profileId: string): Promise<string | undefined> {
  for (const { domain } of await api.domains.list()) {
    if (Object.values((await api.domains.get(domain)).contacts).includes(profileId)) return domain;
  }
  return undefined;
}

export default defineResource({
  kind: "ContactProfile",
  description:
    "A person or company that domains and certificates are registered to. The API cannot clear a field once it is set.",
  onDelete: "Deletes the profile. One that a domain still uses is forgotten, with a warning.",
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

  claims: byAlias.claims,

  async review(context, { inputs: known, olds, changed }) {
    if (!olds)
      return byAlias.reviewCreate(context, known, async (id) => writable(await context.api.contacts.get(id), known));
    const replaced = FIXED_KEYS.some(changed) && byAlias.label(olds.alias) !== byAlias.label(known.alias);
    if (!replaced) writable({ ...known, ...olds }, known);
  },

  async create(context, wanted, draft) {
    const fields = only(
      wanted,
      Object.keys(wanted).filter((key) => key !== "adopt"),
    );
    draft.values.profileId = await byAlias.adoptOrCreate(context, wanted, draft, () =>
      context.api.contacts.create(fields),
    );
    await update(context, wanted, draft);
  },

  update,
  read: ({ api }, { id }) => api.contacts.find(id),
  identify: (id) => ({ id: digits(id), values: {}, memo: {} }),

  async delete(context, { id, values }) {
    if (await byAlias.handedOver(context, id, values.alias)) return;
    try {
      await context.api.contacts.delete(id).catch(ignoring("not-found"));
    } catch (error) {
      const domain = isApiError(error, "rejected") ? await domainUsing(context, id) : undefined;
      if (domain === undefined) throw error;
      context.log.warn(
        `The profile "${values.alias}" (${id}) stays in the account, as ${domain} still uses it. It is no longer managed.`,
      );
    }
  },
});
