/** An error written for the user: its message names the cause and the remedy. */
export class MijnHostError extends Error {
  override name = "MijnHostError";
}

/**
 * A refusal of text that can be read, but that nobody means. A resource that is deployed with it and does not change goes
 * on with what it `standsFor`, so that it stops no renewal.
 */
export class Objection extends MijnHostError {
  constructor(
    message: string,
    readonly standsFor: string,
  ) {
    super(message);
  }
}

export const READ_ONLY_REMEDY = "Unset mijnhost:readOnly and MIJNHOST_READ_ONLY to make changes.";

/** A request to any service that did not succeed. Unless it says otherwise, it was refused, and would be again. */
export class RequestError extends MijnHostError {
  /** True when the request may have been carried out all the same. */
  get unclear(): boolean {
    return false;
  }

  /** True when the same request may well succeed later. */
  get transient(): boolean {
    return false;
  }
}

export const isTransient = (error: unknown): error is RequestError => error instanceof RequestError && error.transient;

/** The request certainly had no effect. */
export const isRefusal = (error: unknown): boolean => error instanceof RequestError && !error.unclear;

export class Cancelled extends RequestError {
  override name = "Cancelled";

  constructor() {
    super("The run was cancelled.");
  }
}

/** Anything but a bug or a cancellation. */
export const isFailure = (error: unknown): error is MijnHostError =>
  error instanceof MijnHostError && !(error instanceof Cancelled);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The result of a parser, or the error that it has for the user. */
export function attempt<T>(parse: () => T): T | MijnHostError {
  try {
    return parse();
  } catch (error) {
    if (error instanceof MijnHostError) return error;
    throw error;
  }
}

export function unlessInvalid<T>(parse: () => T): T | undefined {
  const result = attempt(parse);
  return result instanceof MijnHostError ? undefined : result;
}
