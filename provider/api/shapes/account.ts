import * as z from "zod";
import { amount, count, flag, list, shape, text } from "./decode";

export const OrderDetails = shape(
  "OrderDetails",
  "An order. The API does not document this response, so its state is inferred from the words in it.",
  {
    orderId: text,
    state: z.enum(["open", "done", "failed"]),
    status: text.optional().describe("The API's own word for the status."),
    errors: list(text),
    kinds: list(z.enum(["vps", "certificate", "domain", "hosting"])).describe("What the order says it is for."),
    names: list(text).describe("The host and domain names in it."),
    warnings: list(text).describe("Keys of the API's answer that disagree, and so were not used."),
  },
);

export const Caller = shape("Caller", "Who the API takes us for.", {
  ip: text.optional(),
  customerNumber: text.optional(),
});

export const PaymentMethod = shape("PaymentMethod", "A way to pay.", {
  id: text,
  type: text,
  label: text.optional(),
  status: text.optional(),
  statusLabel: text.optional(),
  details: text.optional(),
  isDefault: flag.default(false),
});

export const Invoice = shape("Invoice", "An invoice.", {
  id: text,
  invoiceNr: text,
  invoiceDate: text,
  totalPrice: amount,
  paid: flag,
  paymentStatus: text.optional(),
  paymentUrl: text.optional(),
});

export const AccountUser = shape("AccountUser", "A sub-user.", {
  id: text,
  username: text,
  twoFactor: flag.default(false),
});

export const Ticket = shape("Ticket", "A row of the ticket list.", {
  ticketNumber: text,
  subject: text,
  status: text,
  lastUpdated: text.optional(),
  creator: text.optional(),
});

export const CreatedTicket = shape("CreatedTicket", "A new ticket.", { created: flag, ticketNumber: text });

export const AffiliatePayment = shape("AffiliatePayment", "A payout.", {
  id: text,
  date: text,
  invoiceNr: text.optional(),
  amount,
  paymentStatus: count,
});

export const AffiliateCommission = shape("AffiliateCommission", "A commission on a referred order.", {
  id: text,
  date: text,
  orderNr: text,
  subId: text.optional(),
  saleAmount: amount,
  commissionAmount: amount,
  approved: count,
  unapprovedReason: text.optional(),
  paidout: count,
  paymentId: text.optional(),
});
