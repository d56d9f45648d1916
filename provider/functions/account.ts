import * as z from "zod";
import * as shapes from "../api/shapes/account";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";
import { id, text } from "../framework/resource/input-types";
import { listOf, searchArg, undescribed } from "./common";

export default [
  defineDataSource({
    name: "getCaller",
    description: "The IP address that the API sees, and the customer number.",
    result: shapes.Caller,
    read: (api) => api.account.whoami(),
  }),
  defineDataSource({
    name: "getOrders",
    description: "The open orders.",
    result: listOf("orders", shapes.OrderDetails),
    read: async (api) => ({ orders: await api.orders.list() }),
  }),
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
    result: undescribed,
    read: async (api) => ({ raw: await api.account.profile() }),
  }),
  defineDataSource({
    name: "getPaymentMethods",
    description: "The account's ways to pay.",
    result: listOf("paymentMethods", shapes.PaymentMethod),
    read: async (api) => ({ paymentMethods: await api.account.paymentMethods() }),
  }),
  defineDataSource({
    name: "getInvoices",
    description: "The invoices, as the API's undocumented rows.",
    args: searchArg,
    result: listOf("invoices", z.unknown()),
    read: async (api, { search }) => ({ invoices: await api.account.invoices(search) }),
  }),
  defineDataSource({
    name: "getInvoice",
    description: "One invoice.",
    args: z.object({ invoiceNr: field(text, "The number on the invoice.") }),
    example: { invoiceNr: "20260001" },
    result: shapes.Invoice,
    read: (api, { invoiceNr }) => api.account.invoice(invoiceNr),
  }),
  defineDataSource({
    name: "getUsers",
    description: "The account's sub-users.",
    args: searchArg,
    result: listOf("users", shapes.AccountUser),
    read: async (api, { search }) => ({ users: await api.account.users(search) }),
  }),
  defineDataSource({
    name: "getUser",
    description: "One sub-user, with permissions.",
    args: z.object({ userId: field(id, "The user's id.") }),
    example: { userId: "1" },
    result: undescribed,
    read: async (api, { userId }) => ({ raw: await api.account.user(userId) }),
  }),
];
