import { Metadata, status, StatusObject } from "@grpc/grpc-js";
import { ErrorResourceInitFailed } from "@pulumi/pulumi/proto/provider_pb";
import { Status } from "@pulumi/pulumi/proto/status_pb";
import { Any } from "google-protobuf/google/protobuf/any_pb";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import { Unfinished } from "../framework/engine/crud";
import { printable } from "../framework/format/printable";
import { messageOf } from "../shared/errors";

/** An error that makes the engine save a resource, although its create or update failed. */
export class InitFailed extends Error {
  readonly metadata = new Metadata();

  constructor({ message, result }: Unfinished, properties: Struct) {
    super(message);
    const detail = new Any();
    const failure = new ErrorResourceInitFailed().setId(result.id).setProperties(properties).setReasonsList([message]);
    detail.pack(failure.serializeBinary(), "pulumirpc.ErrorResourceInitFailed");
    const details = new Status().setCode(status.UNKNOWN).setMessage(message).setDetailsList([detail]);
    this.metadata.add("grpc-status-details-bin", Buffer.from(details.serializeBinary()));
  }
}

export function toStatus(error: unknown): Partial<StatusObject> {
  return {
    code: status.UNKNOWN,
    details: printable(messageOf(error)),
    metadata: error instanceof InitFailed ? error.metadata : undefined,
  };
}
