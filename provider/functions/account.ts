import * as z from "zod";
import * as shapes from "../api/shapes/account";
import { defineDataSource } from "../framework/data-source";
import { field } from "../framework/field";
import { id, text } from "../framework/input-types";
import { listSource, noArgs, searchArg, undescribed } from "./common";

export default [
  defineDataSource({
    name: "getCaller",
    description: "The IP address that the API sees, and the customer number.",
    args: noArgs,
    result: shapes.Caller,
    read: (api) => api.account.whoami(),
  }),
  listSource(
    { name: "getOrders", description: "The open orders.", args: noArgs, key: "orders", item: shapes.OrderDetails },
    (api) => api.orders.list(),
  ),
  defineDataSource({
    name: "getOrder",
    description: "One order. A finished order may no longer be readable.",
    args: z.object({ orderId: field(id, "The order's id.") }),
    example: { orderId: "1001" },
    result: shapes.OrderDetails,
    read: (api, { orderId }) => api.orders.get(orderId),
  }),
  defineDataSource({
    name: "getAccountProfile",
    description: "The account holder's name and address.",
    args: noArgs,
    result: undescribed,
    read: async (api) => ({ raw: await api.account.profile() }),
  }),
  listSource(
    {
      name: "getPaymentMethods",
      description: "The account's ways to pay.",
      args: noArgs,
      key: "paymentMethods",
      item: shapes.PaymentMethod,
    },
    (api) => api.account.paymentMethods(),
  ),
  listSource(
    {
      name: "getInvoices",
      description: "The invoices, as the API's undocumented rows.",
      args: searchArg,
      key: "invoices",
      item: z.unknown(),
    },
    (api, { search }) => api.account.invoices(search),
  ),
  defineDataSource({
    name: "getInvoice",
    description: "One invoice.",
    args: z.object({ invoiceNr: field(text, "The number on the invoice.") }),
    example: { invoiceNr: "20260001" },
    result: shapes.Invoice,
    read: (api, { invoiceNr }) => api.account.invoice(invoiceNr),
  }),
  listSource(
    {
      name: "getUsers",
      description: "The account's sub-users.",
      args: searchArg,
      key: "users",
      item: shapes.AccountUser,
    },
    (api, { search }) => api.account.users(search),
  ),
  defineDataSource({
    name: "getUser",
    description: "One sub-user, with permissions.",
    args: z.object({ userId: field(id, "The user's id.") }),
    example: { userId: "1" },
    result: undescribed,
    read: async (api, { userId }) => ({ raw: await api.account.user(userId) }),
  }),
];
