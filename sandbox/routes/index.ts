import { Routes } from "../routing";
import { accountRoutes } from "./account";
import { billingRoutes } from "./billing";
import { certificateRoutes } from "./certificates";
import { contactRoutes } from "./contacts";
import { dnsRoutes } from "./dns";
import { domainOrderRoutes } from "./domain-order";
import { domainRoutes } from "./domains";
import { nameserverRoutes } from "./nameservers";
import { orderRoutes } from "./orders";
import { templateRoutes } from "./templates";
import { vpsRoutes } from "./vps";
import { vpsOrderRoutes } from "./vps-order";

export const ROUTES: Routes = {
  ...vpsOrderRoutes,
  ...vpsRoutes,
  ...certificateRoutes,
  ...orderRoutes,
  ...domainOrderRoutes,
  ...domainRoutes,
  ...dnsRoutes,
  ...contactRoutes,
  ...nameserverRoutes,
  ...templateRoutes,
  ...accountRoutes,
  ...billingRoutes,
};
