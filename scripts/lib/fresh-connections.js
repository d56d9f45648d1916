// The SDK leaves an inline program's connections open, and grpc-js shares them by address. A later engine that gets the
// same port would inherit a failed one. The Automation API swallows that error, and the engine sees an empty program.
require("@pulumi/pulumi/runtime/settings").grpcClientOptions["grpc.use_local_subchannel_pool"] = 1;
