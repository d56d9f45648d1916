import * as z from "zod";
import { bodyOf, byId, Call, paged, refuse, Reply, Routes } from "../routing";

const PAYMENT_METHODS = [
  {
    id: 1,
    type: "directdebit",
    label: "Direct debit",
    status: "valid",
    status_label: "Valid",
    details: "NL00 TEST 0000 0000 00",
  },
  { id: 2, type: "creditcard", label: "Credit card", status: "valid", status_label: "Valid", details: "**** 0000" },
];
const PAYOUTS = [{ id: 1, date: "2026-02-01 09:00:00", invoice_nr: "A-1", amount: 25, payment_status: 1 }];
const COMMISSIONS = [
  {
    id: 1,
    date: "2026-01-15 10:30:00",
    order_nr: 900,
    sub_id: "blog",
    sale_amount: 125,
    commission_amount: 25,
    approved: 1,
    unapproved_reason: null,
    paidout: 1,
    payment_id: 1,
  },
];

/** One paid invoice from before, and an open one for each charge. */
function invoices({ world, account }: Call) {
  const amounts = [
    10,
    ...world.ledger.filter(({ customerNumber }) => customerNumber === account.customerNumber).map(({ euros }) => euros),
  ];
  return amounts.map((total_price, index) => ({
    id: index + 1,
    invoice_date: "2026-01-01",
    invoice_nr: 20_260_001 + index,
    total_price,
    paid: index === 0,
    payment_status: index === 0 ? "paid" : "open",
    payment_url: index === 0 ? "" : "https://pay.invalid/",
  }));
}

const invoiceOf = (call: Call) =>
  invoices(call).find(({ invoice_nr }) => String(invoice_nr) === call.param) ?? refuse("Invoice not found");

export const billingRoutes: Routes = {
  "GET /account/paymethods": ({ account }) => ({
    paymethods: PAYMENT_METHODS.map((method) => ({
      ...method,
      is_default: method.id === account.defaultPaymentMethod,
    })),
  }),

  "PUT /account/paymethods"(call) {
    const { paymethod, default_paymethod_id } = bodyOf(call, {
      paymethod: z.literal("bank_transfer").optional(),
      default_paymethod_id: z.int().optional(),
    });
    call.account.defaultPaymentMethod =
      paymethod ?? byId(PAYMENT_METHODS, default_paymethod_id)?.id ?? refuse("Payment method not found");
  },

  "GET /account/invoices": (call) => paged(call, "invoices", invoices(call)),
  "GET /account/invoices/:number": invoiceOf,
  "GET /account/invoices/:number/pdf": (call) =>
    new Reply(200, `%PDF-1.4\n% Sandbox invoice ${invoiceOf(call).invoice_nr}\n%%EOF\n`, {
      "Content-Type": "application/pdf",
    }),

  "GET /affiliate/payments": (call) => paged(call, "payments", PAYOUTS),
  "GET /affiliate/payments/:id": ({ param }) => byId(PAYOUTS, param) ?? refuse("Payment not found", 404),
  "GET /affiliate/commissions": (call) => paged(call, "commissions", COMMISSIONS),
  "GET /affiliate/commissions/:id": ({ param }) =>
    /^\d+$/.test(param)
      ? (byId(COMMISSIONS, param) ?? refuse("Commission not found", 404))
      : refuse("No commission ID provided"),
};
