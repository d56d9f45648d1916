import * as pulumi from "@pulumi/pulumi";

/** Pulumi's runner inspects an error that has a stack, with the promises that it passed through. That can take minutes. */
export const withoutStack = <E extends Error>(error: E): E => Object.assign(error, { stack: "" });

/** Stops the program, and Pulumi shows just the message. */
export const refusal = (message: string): Error => withoutStack(new pulumi.RunError(message));
