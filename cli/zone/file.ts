import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decode } from "whatwg-encoding";
import { LONGEST_ZONEFILE } from "../../provider/dns/zonefile/parse";
import { messageOf, MijnHostError } from "../../provider/shared/errors";

/** UTF-8 takes up to three bytes for what counts as one character. */
const MOST_BYTES = 3 * LONGEST_ZONEFILE;

/** It stops one byte past the limit, as a pipe has no size to go by. */
async function readBytes(file: string): Promise<Buffer> {
  try {
    return await buffer(createReadStream(file, { end: MOST_BYTES }));
  } catch (error) {
    throw new MijnHostError(`${file} cannot be read (${messageOf(error)}). Give the path of a zone file.`);
  }
}

export async function readZoneFile(file: string): Promise<string> {
  const bytes = await readBytes(file);
  if (bytes.length > MOST_BYTES)
    throw new MijnHostError(
      `${file} is longer than the limit of ${LONGEST_ZONEFILE} characters. Check that it is a zone file.`,
    );
  const text = decode(bytes, "UTF-8");
  if (text.includes("\0")) throw new MijnHostError(`${file} is not plain text. Save it as plain text, in UTF-8.`);
  return text;
}
