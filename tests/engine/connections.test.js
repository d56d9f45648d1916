const grpc = require("@grpc/grpc-js");
const { grpcClientOptions } = require("@pulumi/pulumi/runtime/settings");
const { promisify } = require("node:util");
const { stackFor } = require("../support/engine");
const { sandboxWith } = require("../support/sandbox");

async function serve(wantedPort) {
  const server = new grpc.Server();
  const bind = promisify(server.bindAsync.bind(server));
  return { server, port: await bind(`127.0.0.1:${wantedPort}`, grpc.ServerCredentials.createInsecure()) };
}

const statusOfCall = (client) =>
  new Promise((resolve) =>
    client.makeUnaryRequest("/no/Method", Buffer.from, Buffer.from, "", (error) => resolve(error.code)),
  );

test("an inline program reaches an engine on the port of one that has ended", async () => {
  await stackFor(await sandboxWith(), "dynamic", () => {});
  const ended = await serve(0);
  ended.server.forceShutdown();
  const connect = () =>
    new grpc.Client(`127.0.0.1:${ended.port}`, grpc.credentials.createInsecure(), grpcClientOptions);
  const earlier = connect();
  expect(await statusOfCall(earlier)).toBe(grpc.status.UNAVAILABLE);

  const next = await serve(ended.port);
  const later = connect();
  const status = await statusOfCall(later);
  for (const client of [earlier, later]) client.close();
  next.server.forceShutdown();
  expect(status).toBe(grpc.status.UNIMPLEMENTED);
});
