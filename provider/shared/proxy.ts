import http from "node:http";
import https from "node:https";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { readProxyUrl } from "./settings";

const withoutTunnel = new WeakMap<object, string>();

/** Why a request never got its tunnel, if so. Nothing of such a request was sent. */
export const tunnelFault = (request: unknown): string | undefined => withoutTunnel.get(request as object);

class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    let status: number | undefined;
    withoutTunnel.set(request, "the proxy opened no tunnel");
    request.once("proxyConnect", ({ statusCode }: { statusCode: number }) => (status = statusCode));
    const socket = await super.connect(request, options);
    if (status === 200) {
      withoutTunnel.delete(request);
      return socket;
    }
    // The library would pass the proxy's refusal on as if it were the API's answer.
    socket.destroy();
    withoutTunnel.set(request, `the proxy ${status === 407 ? "wants credentials" : "refused the tunnel"} (${status})`);
    throw new Error("No tunnel");
  }
}

function proxyOfEnvironment(baseUrl: string): string | undefined {
  const found = baseUrl.startsWith("https:") ? getProxyForUrl(baseUrl) : "";
  if (!found) return undefined;
  // The library puts https:// before a bare address, where other tools read it as http.
  const [name = "HTTPS_PROXY", given = found] =
    Object.entries(process.env).find(
      ([key, value]) => /(https|all|config)_proxy$/i.test(key) && (value === found || `https://${value}` === found),
    ) ?? [];
  return readProxyUrl(name, given);
}

/** One agent that keeps its sockets, and one that makes a new socket for each request. */
export function makeAgents({ baseUrl, proxyUrl }: { baseUrl: string; proxyUrl?: string }): {
  pooled: http.Agent;
  fresh: http.Agent;
} {
  const proxy = proxyUrl ?? proxyOfEnvironment(baseUrl);
  const Direct = baseUrl.startsWith("https:") ? https.Agent : http.Agent;
  const make = (keepAlive: boolean) => (proxy ? new TunnelAgent(proxy, { keepAlive }) : new Direct({ keepAlive }));
  return { pooled: make(true), fresh: make(false) };
}
