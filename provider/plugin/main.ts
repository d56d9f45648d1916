// The `pulumi-resource-mijnhost` process.
import { handleUnaryCall, Server, ServerCredentials } from "@grpc/grpc-js";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import { exitWithEngine } from "../framework/engine/orphan";
import { engineAddress } from "../framework/program/peers";
import { EngineLog } from "./engine-log";
import { toStatus } from "./errors";
import { providerService } from "./service";

/** The engine's own limit. */
const LARGEST_MESSAGE_BYTES = 400 * 2 ** 20;

export function main(args: string[]): void {
  const engineLog = new EngineLog();
  const address = engineAddress(args);
  if (address) engineLog.attach(address);
  else
    console.error(
      "This is a Pulumi plugin, which the pulumi CLI starts. For the command-line tools, run `mijnhost --help`.",
    );

  const unary =
    (handler: (request: never) => unknown): handleUnaryCall<unknown, unknown> =>
    (call, respond) => {
      Promise.resolve(call.request as never)
        .then(handler)
        .finally(() => engineLog.flush())
        .then(
          (response) => respond(null, response),
          (error: unknown) => respond(toStatus(error)),
        );
    };
  const server = new Server({ "grpc.max_receive_message_length": LARGEST_MESSAGE_BYTES });
  server.addService(
    ResourceProviderService,
    Object.fromEntries(Object.entries(providerService(engineLog)).map(([name, handler]) => [name, unary(handler)])),
  );
  server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (error, port) => {
    if (error) throw error;
    // The engine reads the port from the first line.
    console.log(port);
  });
  exitWithEngine();
}
