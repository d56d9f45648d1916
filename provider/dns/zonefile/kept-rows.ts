// A row that zone text cannot declare is saved in a comment, exactly as the API spells it.
import * as z from "zod";
import { ZoneRow } from "../../api/types";
import { MijnHostError } from "../../shared/errors";

export const KEEP_MARKER = "; mijnhost:keep ";
const KeptRow = z.object({ name: z.string(), ttl: z.number(), type: z.string(), value: z.string() });

export function keptComment({ name, ttl, type, value }: ZoneRow): string {
  const escape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return KEEP_MARKER + JSON.stringify({ name, ttl, type, value }).replace(/[^ -~]/g, escape);
}

/** Undefined for any other comment. */
export function keptRow(comment: string): ZoneRow | undefined {
  if (!comment.startsWith(KEEP_MARKER)) return undefined;
  try {
    return KeptRow.parse(JSON.parse(comment.slice(KEEP_MARKER.length)));
  } catch {
    throw new MijnHostError("this mijnhost:keep comment is damaged. Take it from the export again, or remove it.");
  }
}
