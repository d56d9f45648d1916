// Loaded into tests, the demo and the providers they start: a connection to any other host is refused.
const net = require("node:net");

const GUARDED = Symbol.for("pulumi-mijnhost.loopback-only");
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1|::ffff:127(\.\d+){3})$/;

const { connect } = net.Socket.prototype;

function guardedConnect(...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === "object" ? first.host : typeof second === "string" ? second : undefined;
  if (host && !LOOPBACK.test(host)) throw new Error(`Refusing to connect to ${host}: only loopback is allowed here.`);
  return connect.apply(this, args);
}

if (!connect[GUARDED]) net.Socket.prototype.connect = Object.assign(guardedConnect, { [GUARDED]: true });

// A proxy on loopback would pass a request on. The settings are kept for npm, which may need them.
const proxies = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(https?|all)_proxy$/i.test(name)));
for (const name of Object.keys(proxies)) delete process.env[name];

module.exports = { proxies };
