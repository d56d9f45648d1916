// What routes are made of. Error texts come from the reference where it has one, and are our own where it has none.
import * as z from "zod";
import { SandboxAccount } from "./account";
import { Behaviour } from "./behaviour";
import { World } from "./world";

export interface Call {
  world: World;
  behaviour: Behaviour;
  account: SandboxAccount;
  /** What the path has in the place of the route's `:name`. */
  param: string;
  query: URLSearchParams;
  body: unknown;
}

/** By `METHOD /path`. A handler returns the envelope's `data`, a `Reply`, or nothing. */
export type Routes = Record<string, (call: Call) => unknown>;

/** A whole response, for what does not fit the usual envelope. */
export class Reply {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

export const success = (rest: object): Reply =>
  new Reply(200, { status: 200, status_description: "Request successful", ...rest });

export const failure = (status: number, description: string, headers?: Record<string, string>): Reply =>
  new Reply(status, { status, status_description: description }, headers);

export class Refused extends Error {
  constructor(
    description: string,
    readonly status = 400,
  ) {
    super(description);
  }
}

export function refuse(description: string, status?: number): never {
  throw new Refused(description, status);
}

/** The body, if it has exactly these types: an id in a string is refused. */
export function bodyOf<T extends z.ZodRawShape>(
  { body }: Pick<Call, "body">,
  shape: T,
  description?: string,
): z.output<z.ZodObject<T>> {
  const result = z.object(shape).safeParse(body);
  return result.success
    ? result.data
    : refuse(description ?? `Missing or invalid field: ${result.error.issues[0]?.path.join(".")}`);
}

export const byId = <T extends { id: number }>(items: T[], id: string | number | undefined): T | undefined =>
  items.find((item) => String(item.id) === String(id));

export const inListOrder = <T>({ reverseLists }: Behaviour, items: T[]): T[] =>
  reverseLists ? items.toReversed() : items;

export function paged(call: Call, key: string, all: object[], pageSize = call.behaviour.pageSize): object {
  const search = call.query.get("search")?.toLowerCase() ?? "";
  const rows = all.filter((row) => Object.values(row).join(" ").toLowerCase().includes(search));
  const limit = Math.min(Number(call.query.get("limit")) || 25, pageSize);
  const page = Number(call.query.get("page")) || 1;
  const total_pages = Math.ceil(rows.length / limit);
  if (page > Math.max(total_pages, 1)) refuse("Page out of range");
  return {
    [key]: rows.slice((page - 1) * limit, page * limit),
    pagination: { page, limit, total: rows.length, total_pages },
  };
}

/** Finds the handler for a request. A fixed segment wins over a parameter, and a final slash does not count. */
export function router(routes: Routes) {
  const table = Object.entries(routes)
    .map(([key, handler]) => {
      const [method, path = ""] = key.split(" ");
      return {
        method,
        handler,
        rank: path.includes(":") ? path.indexOf(":") : 1000,
        pattern: new RegExp(`^${path.replace(/:\w+/, "([^/]+)")}/?$`),
      };
    })
    .sort((a, b) => b.rank - a.rank);
  return (method: string, path: string) => {
    const matches = table.filter(({ pattern }) => pattern.test(path));
    const route = matches.find((each) => each.method === method && each.rank === matches[0]?.rank);
    if (!route) return matches.length > 0 ? refuse("Wrong request method") : refuse("Not found", 404);
    return { handler: route.handler, param: decodeURIComponent(route.pattern.exec(path)?.[1] ?? "") };
  };
}
