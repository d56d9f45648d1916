import * as z from "zod";
import { SandboxAccount } from "../account";
import { SandboxContact } from "../objects";
import { bodyOf, byId, Call, refuse, Routes } from "../routing";

export const ROLES = ["owner", "admin", "tech", "billing", "reseller"] as const;

const FIXED = ["firstname", "lastname", "company"];
const REQUIRED = [
  "street",
  "street_number",
  "zipcode",
  "city",
  "country",
  "email",
  "phone_country",
  "phone_area",
  "phone_number",
];
const OPTIONAL = [
  "vat",
  "street_suffix",
  "state",
  "social_security_number",
  "passport_number",
  "company_registration_number",
  "company_url",
  "birth_date",
];

const Profile = z
  .object({
    defaults: z.partialRecord(z.enum(ROLES), z.boolean()).optional(),
    country: z
      .string()
      .regex(/^([A-Z]{2})?$/)
      .optional(),
    phone_country: z
      .string()
      .regex(/^(\+\d+)?$/)
      .optional(),
  })
  .catchall(z.string());

export const contactOf = (account: SandboxAccount, id: string | number): SandboxContact =>
  byId(account.contacts, id) ?? refuse("Profile not found or does not belong to customer");

const addressed = ({ account, param }: Call) =>
  /^\d+$/.test(param) ? contactOf(account, param) : refuse("No profile ID set");

/** Empty fields are skipped. */
function write(
  account: SandboxAccount,
  contact: SandboxContact,
  profile: z.output<typeof Profile>,
  keys: string[],
): void {
  for (const key of keys) if (profile[key]) contact.fields[key] = profile[key];
  for (const [role, chosen] of Object.entries(profile.defaults ?? {})) {
    for (const other of chosen ? account.contacts : [contact])
      other.defaultFor = other.defaultFor.filter((each) => each !== role);
    if (chosen) contact.defaultFor.push(role);
  }
}

export const contactRoutes: Routes = {
  "GET /domains/contacts": ({ account }) => ({ profiles: account.contacts.map(({ id, alias }) => ({ id, alias })) }),

  "GET /domains/contacts/:id"(call) {
    const { id, alias, fields, defaultFor } = addressed(call);
    const texts = Object.fromEntries([...FIXED, ...REQUIRED, ...OPTIONAL].map((key) => [key, fields[key] ?? ""]));
    return {
      id,
      alias,
      ...texts,
      default: Object.fromEntries(ROLES.map((role) => [role, Number(defaultFor.includes(role))])),
    };
  },

  "POST /domains/contacts"(call) {
    const { name, profile } = bodyOf(call, { name: z.string().min(1), profile: Profile });
    const missing = ["firstname", "lastname", ...REQUIRED].find((key) => profile[key] === undefined);
    if (missing) refuse(`Missing or invalid field: profile.${missing}`);
    const contact = { id: call.account.nextId(), alias: name, fields: {}, defaultFor: [] };
    call.account.contacts.push(contact);
    write(call.account, contact, profile, [...FIXED, ...REQUIRED, ...OPTIONAL]);
    return { id: contact.id };
  },

  "PUT /domains/contacts/:id"(call) {
    const contact = addressed(call);
    const { name, profile } = bodyOf(call, { name: z.string().optional(), profile: Profile.optional() });
    if (!name && !profile) refuse("Either the profile name or profile data object must be provided");
    contact.alias = name || contact.alias;
    write(call.account, contact, profile ?? {}, [...REQUIRED, ...OPTIONAL]);
  },

  "DELETE /domains/contacts/:id"(call) {
    const { account } = call;
    const contact = addressed(call);
    if (account.domains.some(({ contacts }) => Object.values(contacts).includes(contact.id)))
      refuse("The profile is in use by a domain");
    account.contacts = account.contacts.filter((other) => other !== contact);
  },
};
