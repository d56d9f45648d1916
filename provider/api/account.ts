import { asText, foldKey, isObject, pick } from "../shared/json";
import { UnrecognisedResponse } from "./errors";
import { numericId } from "./ids";
import { listAll } from "./paging";
import { Permissions, refuseUnknownPermissions } from "./permissions";
import { outline } from "./readings/paths";
import * as shapes from "./shapes/account";
import { decode, toSnakeCase } from "./shapes/decode";
import { path, Transport } from "./transport";
import { AccountUser, Caller, CreatedTicket, Invoice, PaymentMethod, Ticket } from "./types";

export interface AccountProfileChanges {
  firstname?: string;
  lastname?: string;
  address?: string;
  houseNumber?: string;
  zipcode?: string;
  city?: string;
  countryCode?: string;
  phone?: string;
  phoneCountryCode?: string;
  /** A new address waits for verification. */
  email?: string;
  emailInvoices?: string;
  /** `null` clears it. */
  companyVatNumber?: string | null;
}

export interface UserChanges {
  firstname?: string;
  lastname?: string;
  /** It replaces the whole set, so the user loses each permission that you omit. */
  permissions?: Permissions;
}

export interface NewUser extends UserChanges {
  email: string;
  firstname: string;
  lastname: string;
  password: string;
}

export interface NewTicket {
  subject: string;
  /** Plain text or HTML. */
  message: string;
  department: "support" | "administration" | "sales" | "public_cloud" | "microsoft_365";
  productType?: string;
  productName?: string;
  productLink?: string;
}

const CLEARED_WHEN_OMITTED = [
  "firstname",
  "lastname",
  "address",
  "house_number",
  "zipcode",
  "city",
  "country_code",
  "phone",
  "email",
];
const OPTIONAL_IN_PROFILE = ["phone_country_code", "email_invoices", "company_vat_number"];

export class AccountApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async whoami(): Promise<Caller> {
    const data = await this.transport.get("/whoami");
    const { reader } = this.transport;
    return {
      ip: reader.optional("caller.ip", data, asText),
      customerNumber:
        reader.optional("caller.customerNumber", data, asText) ?? reader.optional("caller.customerId", data, asText),
    };
  }

  profile(): Promise<unknown> {
    return this.transport.get("/account/profile/");
  }

  /** The API clears what is omitted, so the changes are merged into the current profile, which must be readable. */
  async updateProfile(changes: AccountProfileChanges): Promise<unknown> {
    const answer = await this.profile();
    const asProfile = (value: unknown) =>
      isObject(value) && CLEARED_WHEN_OMITTED.some((key) => pick(value, key) !== undefined) ? value : undefined;
    const current = this.transport.reader.certain("profile.fields", answer, asProfile) ?? {};
    const given = toSnakeCase(changes);
    const present = new Set(Object.keys(current).map(foldKey));
    const merged = [...CLEARED_WHEN_OMITTED, ...OPTIONAL_IN_PROFILE].map((key) => {
      if (given[key] !== undefined) return [key, given[key]];
      if (CLEARED_WHEN_OMITTED.includes(key) && !present.has(foldKey(key)))
        throw new UnrecognisedResponse(`"${key}", which an update would clear,`, outline(answer));
      return [key, pick(current, key)];
    });
    return this.transport.send("PUT", "/account/profile/", Object.fromEntries(merged));
  }

  async paymentMethods(): Promise<PaymentMethod[]> {
    return (await listAll(this.transport, "/account/paymethods/", "list.paymentMethods")).map((row) =>
      decode(shapes.PaymentMethod, row),
    );
  }

  /** Takes a payment method's id, or `bank_transfer`. */
  setDefaultPaymentMethod(id: string): Promise<unknown> {
    const body = id === "bank_transfer" ? { paymethod: id } : { default_paymethod_id: numericId(id) };
    return this.transport.send("PUT", "/account/paymethods/", body, "always");
  }

  invoices(search?: string): Promise<unknown[]> {
    return listAll(this.transport, "/account/invoices/", "list.invoices", { search });
  }

  async invoice(invoiceNr: string): Promise<Invoice> {
    return decode(shapes.Invoice, await this.transport.get(path`/account/invoices/${invoiceNr}`));
  }

  /** The list's rows are undescribed, so each invoice that a row does not show as paid is read in full. */
  async unpaidInvoices(): Promise<Invoice[]> {
    const { reader } = this.transport;
    const numbers = (await this.invoices())
      .filter((row) => !reader.flag("invoiceRow.paid", row))
      .map((row) => reader.required("invoiceRow.number", row, asText));
    const invoices = await Promise.all(numbers.map((number) => this.invoice(number)));
    return invoices.filter(({ paid }) => !paid);
  }

  invoicePdf(invoiceNr: string): Promise<Uint8Array> {
    return this.transport.getPdf(path`/account/invoices/${invoiceNr}/pdf`);
  }

  async users(search?: string): Promise<AccountUser[]> {
    return (await listAll(this.transport, "/account/users/", "list.users", { search })).map((row) =>
      decode(shapes.AccountUser, row),
    );
  }

  user(id: string): Promise<unknown> {
    return this.transport.get(path`/account/users/${id}`);
  }

  /** The API cannot delete a user again. */
  async createUser(user: NewUser): Promise<unknown> {
    await refuseUnknownPermissions(user.permissions, () => Promise.resolve([]));
    return this.transport.send("POST", "/account/users/", { ...user, password_confirm: user.password });
  }

  /** It refuses a permission that is neither known nor one that the user has, as a misspelt key would take a right away. */
  async updateUser(id: string, changes: UserChanges): Promise<unknown> {
    await refuseUnknownPermissions(changes.permissions, async () => {
      const user = await this.user(id);
      const held = isObject(user) && pick(user, "permissions");
      return Array.isArray(held) ? held.map(String) : isObject(held) ? Object.keys(held) : [];
    });
    return this.transport.send("PUT", path`/account/users/${id}`, changes, "always");
  }

  async tickets(search?: string): Promise<Ticket[]> {
    return (await listAll(this.transport, "/account/tickets/", "list.tickets", { search })).map((row) =>
      decode(shapes.Ticket, row),
    );
  }

  ticket(ticketNumber: string): Promise<unknown> {
    return this.transport.get(path`/account/tickets/${ticketNumber}`);
  }

  async createTicket(ticket: NewTicket): Promise<CreatedTicket> {
    return decode(shapes.CreatedTicket, await this.transport.send("POST", "/account/tickets/", toSnakeCase(ticket)));
  }

  replyToTicket(ticketNumber: string, message: string): Promise<unknown> {
    return this.transport.send("POST", path`/account/tickets/${ticketNumber}/reply`, { message });
  }
}
