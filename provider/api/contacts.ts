import { asNumber, asText, pick } from "../shared/json";
import { ignoring } from "./errors";
import { listAll } from "./paging";
import { decode, lacking, toSnakeCase } from "./shapes/decode";
import { path, Transport } from "./transport";
import { ContactDetails, ContactSummary } from "./types";
import * as shapes from "./shapes/profiles";

export const CONTACT_ROLES = ["owner", "admin", "tech", "billing", "reseller"] as const;

export type ContactFields = Partial<Omit<ContactDetails, "profileId" | "notShown">>;

const FIELDS = Object.keys(shapes.ContactDetails.shape).filter((key) => key !== "notShown");

function requestBody({ alias, firstName, lastName, postalCode, defaultFor, ...rest }: ContactFields) {
  const defaults = defaultFor && Object.fromEntries(CONTACT_ROLES.map((role) => [role, defaultFor.includes(role)]));
  return {
    name: alias,
    profile: { ...toSnakeCase(rest), firstname: firstName, lastname: lastName, zipcode: postalCode, defaults },
  };
}

export class ContactsApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async list(): Promise<ContactSummary[]> {
    const rows = await listAll(this.transport, "/domains/contacts", "list.contacts");
    return rows.map((row) => decode(shapes.ContactSummary, row, { profileId: pick(row, "id") }));
  }

  async get(id: string): Promise<ContactDetails> {
    const data = await this.transport.get(path`/domains/contacts/${id}`);
    const defaults = pick(data, "default");
    const renamed = { profileId: pick(data, "id"), postalCode: pick(data, "zipcode") };
    const fields = { ...Object.fromEntries(FIELDS.map((key) => [key, pick(data, key)])), ...renamed };
    return decode(shapes.ContactDetails, data, {
      ...fields,
      notShown: lacking({ ...fields, defaultFor: defaults }),
      defaultFor: CONTACT_ROLES.filter((role) => pick(defaults, role) === true || asNumber(pick(defaults, role))),
    });
  }

  /** Like `get`, but undefined when the profile is proven gone. */
  find(id: string): Promise<ContactDetails | undefined> {
    return this.get(id).catch(ignoring("not-found"));
  }

  /** Returns the new id, if the answer holds one. */
  async create(fields: ContactFields): Promise<string | undefined> {
    const { name, profile } = requestBody({ ...fields, defaultFor: fields.defaultFor ?? [] });
    // Public clients disagree on the company's key, so both are sent.
    const body = { name, profile: { ...profile, company_name: fields.company } };
    const answer = await this.transport.send("POST", "/domains/contacts", body);
    return this.transport.reader.optional("newContact.id", answer, asText);
  }

  /** Empty fields are left as they are. */
  async update(id: string, fields: Omit<ContactFields, "firstName" | "lastName" | "company">): Promise<void> {
    await this.transport.send("PUT", path`/domains/contacts/${id}`, requestBody(fields), "always");
  }

  async delete(id: string): Promise<void> {
    await this.transport.send("DELETE", path`/domains/contacts/${id}`, undefined, "always");
  }
}
