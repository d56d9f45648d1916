// One HTTP exchange: faults, authentication, routing and the envelope.
import { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { SandboxAccount } from "./account";
import { ACME_PATH, serveAcme } from "./acme";
import { Fault, SandboxRequest, takeFault } from "./faults";
import { overLimit } from "./rate-limit";
import { ROUTES } from "./routes";
import { sshKeyRoutes } from "./routes/ssh-keys";
import { failure, refuse, Refused, Reply, router, success } from "./routing";
import { World } from "./world";

export const BASE_PATH = "/api/v2";

const [findKnownRoute, findSshKeyRoute] = [router(ROUTES), router(sshKeyRoutes)];

const findRoute = ({ behaviour: { sshKeysPath } }: World, method: string, path: string) =>
  `${path}/`.startsWith(`${sshKeysPath}/`)
    ? findSshKeyRoute(method, path.slice(sshKeysPath.length))
    : findKnownRoute(method, path);

function authenticate({ accounts }: World, key: unknown): SandboxAccount {
  const account = accounts.find(({ apiKey }) => apiKey === key) ?? refuse("No valid API key set", 401);
  if (account.keyState === "expired") refuse("API key has expired", 401);
  if (account.keyState === "not-whitelisted") refuse("Remote IP address is not found in the API key whitelist", 401);
  return account;
}

const without = (keys: string[], data: unknown): unknown =>
  data && keys.length > 0
    ? JSON.parse(JSON.stringify(data, (key, value: unknown) => (keys.includes(key) ? undefined : value)))
    : data;

async function carryOut(world: World, key: unknown, url: URL, { method, path, body }: SandboxRequest): Promise<Reply> {
  try {
    if (!url.pathname.startsWith(`${BASE_PATH}/`)) refuse("Not found", 404);
    const account = authenticate(world, key);
    const limited = overLimit(account, world.behaviour);
    if (limited) return limited;
    const { handler, param } = findRoute(world, method, path);
    world.advance();
    const data = await handler({ world, behaviour: world.behaviour, account, param, query: url.searchParams, body });
    if (data instanceof Reply) return data;
    return success({ data: path.startsWith("/domains/") ? without(world.behaviour.omittedKeys, data) : data });
  } catch (error) {
    return error instanceof Refused ? failure(error.status, error.message) : failure(500, "Error");
  }
}

function faultyReply(answer: Exclude<Fault["answer"], "reset" | "hang" | undefined>): Reply {
  if (answer === "html")
    return new Reply(200, "<html><body><h1>Maintenance</h1></body></html>", { "Content-Type": "text/html" });
  const { status, description = status === 429 ? "Rate limit exceeded" : "Error", body, headers } = answer;
  return body === undefined ? failure(status, description, headers) : new Reply(status, body, headers);
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export interface Observers {
  faults: Fault[];
  requests: SandboxRequest[];
  onAnswer?: (request: SandboxRequest) => void;
}

export async function serve(
  world: World,
  { faults, requests, onAnswer }: Observers,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = new URL(incoming.url ?? "/", `http://${incoming.headers.host}`);
  const raw = await text(incoming);
  const request: SandboxRequest = {
    method: incoming.method ?? "GET",
    path: url.pathname.replace(BASE_PATH, ""),
    body: parseJson(raw),
    bytes: Buffer.byteLength(raw),
    at: Date.now(),
  };
  requests.push(request);
  const fault = takeFault(faults, request);
  const { latencyMs, jitterMs } = world.behaviour;
  const oneWay = () => (latencyMs + jitterMs > 0 ? delay((latencyMs + jitterMs * world.random()) / 2) : undefined);
  const usual = () =>
    ACME_PATH.test(url.pathname)
      ? serveAcme(world, url, request)
      : carryOut(world, incoming.headers["api-key"], url, request);

  await oneWay();
  const early = fault?.afterEffect ? await usual() : undefined;
  await fault?.onHit?.(request);
  if (fault?.answer === "hang") return;
  if (fault?.answer === "reset") return void incoming.socket.resetAndDestroy();
  const reply = fault?.answer ? faultyReply(fault.answer) : (early ?? (await usual()));
  const body = typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body);
  await oneWay();
  request.status = reply.status;
  request.bytes += Buffer.byteLength(body);
  response.writeHead(reply.status, { "Content-Type": "application/json", ...reply.headers }).end(body);
  onAnswer?.(request);
}
