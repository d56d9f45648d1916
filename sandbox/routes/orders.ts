import * as z from "zod";
import { dialectOf } from "../dialects";
import { bodyOf, byId, Call, refuse, Routes } from "../routing";

const orderOf = ({ account, param }: Call) => byId(account.orders, param) ?? refuse("Order not found");

export const orderRoutes: Routes = {
  "GET /orders": (call) =>
    dialectOf(call).orders(
      call,
      call.account.orders.filter(({ state }) => state === "open"),
    ),
  "GET /orders/:id": (call) => dialectOf(call).order(orderOf(call)),

  "PUT /orders/:id"(call) {
    const order = orderOf(call);
    if (order.state !== "open" || bodyOf(call, { cart_id: z.int() }).cart_id !== order.id)
      refuse("Cart item not found");
    order.error = undefined;
  },
};
