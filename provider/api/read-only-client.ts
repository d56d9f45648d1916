import { MijnHostClient } from "./client";

/** The reads of the client that plans use. A call that writes is not in this type, so it does not compile there. */
export interface ReadOnlyClient extends Pick<MijnHostClient, "pace" | "ignoreOrders" | "adoptMatching" | "recovers"> {
  readonly account: Only<"account", "whoami">;
  readonly certificates: Only<"certificates", "products" | "ids" | "list" | "get" | "find">;
  readonly contacts: Only<"contacts", "list" | "find">;
  readonly dns: Only<"dns", "records">;
  readonly domains: Only<"domains", "list" | "get" | "find" | "unlessGone" | "availability" | "extensions">;
  readonly nameservers: Only<"nameservers", "list" | "find">;
  readonly orders: Only<"orders", "list" | "get">;
  readonly sshKeys: Only<"sshKeys", "list">;
  readonly templates: Only<"templates", "list" | "find">;
  readonly vps: Only<"vps", "products" | "images" | "list" | "find" | "tasks" | "backups">;
}

type Only<Area extends keyof MijnHostClient, Method extends keyof MijnHostClient[Area]> = Pick<
  MijnHostClient[Area],
  Method
>;
