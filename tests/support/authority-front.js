// A front for Pebble, which plays what public authorities are reported to do. Pebble still checks every signature and
// nonce, validates through DNS, and issues.
const { once } = require("node:events");
const https = require("node:https");
const { buffer } = require("node:stream/consumers");

const NONCES = { perSecond: 20, burst: 10 };
const VALIDATION_MS = 4000;
/** One in this many signed requests gets a web page with 429. */
const TURNED_AWAY = 60;

/** `tls` has the `cert` and `key` to serve, and the `ca` that Pebble's own certificate is from. */
async function startFront(pebblePort, tls) {
  const agent = new https.Agent({ ca: tls.ca, keepAlive: true });
  /** How often each habit has shown. */
  const played = { nonceLimit: 0, conflict: 0, lag: 0, bareLimit: 0, lookUp: 0, validation: 0 };
  const [asked, validating] = [new Set(), new Set()];
  const nonces = { left: NONCES.burst, at: Date.now() };
  let signed = 0;

  async function forward({ method, url: path, headers }, body) {
    const request = https.request({
      host: "127.0.0.1",
      servername: "localhost",
      port: pebblePort,
      method,
      path,
      headers,
      agent,
    });
    const [answer] = await once(request.end(body), "response");
    return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
  }

  async function answerItself(incoming, status, document) {
    const { host, "user-agent": client } = incoming.headers;
    const fresh = await forward({ method: "HEAD", url: "/nonce-plz", headers: { host, "user-agent": client } });
    return { status, headers: { "Replay-Nonce": fresh.headers["replay-nonce"] }, body: JSON.stringify(document) };
  }

  const refuse = (habit, incoming, status, type) => (
    played[habit]++,
    answerItself(incoming, status, { type: `urn:ietf:params:acme:error:${type}` })
  );

  function takeNonce() {
    nonces.left = Math.min(NONCES.burst, nonces.left + ((Date.now() - nonces.at) / 1000) * NONCES.perSecond);
    nonces.at = Date.now();
    return nonces.left >= 1 && nonces.left-- > 0;
  }

  function answer(incoming, body) {
    const { url, method } = incoming;
    if (url === "/nonce-plz" && !takeNonce())
      return (played.nonceLimit++, { status: 503, headers: { "Retry-After": "1" } });
    if (method !== "POST") return forward(incoming, body);
    if (++signed % TURNED_AWAY === 0) return (played.bareLimit++, { status: 429, body: "<html>Slow down</html>" });
    const payload = Buffer.from(JSON.parse(body).payload, "base64url").toString();
    if (payload.includes("onlyReturnExisting")) return refuse("lookUp", incoming, 400, "invalidContact");
    if (/^\/(my-order|authZ|certZ)\//.test(url) && !asked.has(url))
      return (asked.add(url), refuse("lag", incoming, 404, "malformed"));
    if (!url.startsWith("/chalZ/")) return forward(incoming, body);
    if (validating.has(url)) return refuse("conflict", incoming, 409, "conflict");
    validating.add(url);
    played.validation++;
    setTimeout(() => void forward(incoming, body), VALIDATION_MS);
    return answerItself(incoming, 200, { type: "dns-01", status: "pending" });
  }

  const server = https.createServer(tls, async (incoming, response) => {
    const { status, headers, body } = await answer(incoming, await buffer(incoming));
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections(), agent.destroy());
  return { port: server.address().port, played, close };
}

module.exports = { startFront };
