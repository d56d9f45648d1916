import { createHash } from "node:crypto";

/** The start of a text's SHA-256, in hex. */
export const digestOf = (text: string, length = 16): string =>
  createHash("sha256").update(text).digest("hex").slice(0, length);
