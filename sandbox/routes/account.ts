import * as z from "zod";
import { SandboxUser } from "../objects";
import { bodyOf, byId, Call, paged, refuse, Routes } from "../routing";

const KEPT_WHEN_OMITTED = ["email_invoices", "company_vat_number"];
const USER_CHANGES = {
  firstname: z.string().optional(),
  lastname: z.string().optional(),
  permissions: z.record(z.string(), z.boolean()).optional(),
};

const userOf = ({ account, param }: Call) => byId(account.users, param) ?? refuse("User not found");
const ticketOf = ({ account, param }: Call) =>
  account.tickets.find(({ number }) => String(number) === param) ?? refuse("Ticket not found");
const userRow = ({ id, email }: SandboxUser) => ({ id, username: email, two_factor: false });

export const accountRoutes: Routes = {
  "GET /whoami": ({ account }) => ({ ip: "127.0.0.1", customer_number: account.customerNumber }),
  "GET /account/profile": ({ account }) => ({ ...account.profile, company: "", account_type: "private" }),

  "PUT /account/profile"(call) {
    const { profile } = call.account;
    const given = bodyOf(call, Object.fromEntries(Object.keys(profile).map((key) => [key, z.string().nullish()])));
    for (const [key, old] of Object.entries(profile))
      profile[key] = given[key] !== undefined ? given[key] : KEPT_WHEN_OMITTED.includes(key) ? old : "";
  },

  "GET /account/users": (call) => paged(call, "users", call.account.users.map(userRow)),
  "GET /account/users/:id": (call) => ({ ...userOf(call), is_main_user: false }),
  "PUT /account/users/:id": (call) => void Object.assign(userOf(call), bodyOf(call, USER_CHANGES)),

  "POST /account/users"(call) {
    const { users, nextId } = call.account;
    const required = z.string().min(1);
    const {
      email,
      firstname,
      lastname,
      permissions = {},
    } = bodyOf(call, { ...USER_CHANGES, email: required, firstname: required, lastname: required, password: required });
    if (users.some((user) => user.email === email)) refuse("The email address is already in use");
    users.push({ id: nextId(), email, firstname, lastname, permissions });
  },

  "GET /account/tickets"(call) {
    const rows = call.account.tickets.map(({ number, subject }) => ({
      ticket_number: number,
      last_updated: "2026-01-01 12:00:00",
      subject,
      status: "open",
      creator: "customer",
    }));
    return paged(call, "tickets", rows.reverse());
  },

  "POST /account/tickets"(call) {
    const department = z.enum(["support", "administration", "sales", "public_cloud", "microsoft_365"]);
    const { subject, message } = bodyOf(call, { subject: z.string().min(1), message: z.string().min(1), department });
    const number = call.account.nextId();
    call.account.tickets.push({ number, subject, messages: [message] });
    return { created: true, ticket_number: number };
  },

  "GET /account/tickets/:number": ticketOf,
  "POST /account/tickets/:number/reply": (call) =>
    void ticketOf(call).messages.push(bodyOf(call, { message: z.string().min(1) }).message),
};
