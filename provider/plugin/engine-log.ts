import { credentials } from "@grpc/grpc-js";
import { EngineClient } from "@pulumi/pulumi/proto/engine_grpc_pb";
import { LogRequest, LogSeverity } from "@pulumi/pulumi/proto/engine_pb";
import { Log } from "../framework/engine/run";

/** Puts messages on a resource's own line in the CLI, in the order they were said. */
export class EngineLog {
  address?: string;
  private engine?: EngineClient;
  private sent: Promise<unknown> = Promise.resolve();

  attach(address: string): void {
    this.address = address;
    this.engine = new EngineClient(address, credentials.createInsecure());
  }

  about(urn: string): Log {
    const say = (severity: LogSeverity, ephemeral: boolean) => (message: string) => {
      const request = new LogRequest().setUrn(urn).setSeverity(severity).setEphemeral(ephemeral).setMessage(message);
      // A message that cannot be delivered must not fail the work it is about.
      this.sent = this.sent.then(
        () => new Promise((resolve) => (this.engine ? this.engine.log(request, resolve) : resolve(undefined))),
      );
    };
    return {
      progress: say(LogSeverity.INFO, true),
      notice: say(LogSeverity.INFO, false),
      warn: say(LogSeverity.WARNING, false),
      flush: () => this.flush(),
    };
  }

  async flush(): Promise<void> {
    await this.sent;
  }
}
