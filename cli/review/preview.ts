// Reads what `pulumi preview --json` prints.
import { decode } from "whatwg-encoding";
import * as z from "zod";
import { MijnHostError } from "../../provider/shared/errors";

const MOST_MEGABYTES = 256;
const USAGE = "Run `pulumi preview --json | npx mijnhost review`.";

const Values = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((values) => values ?? {});
const ResourceState = z.object({
  id: z.string().optional(),
  inputs: Values,
  outputs: Values,
  external: z.boolean().optional(),
  retainOnDelete: z.boolean().optional(),
});
const PreviewStep = z.object({
  op: z.string(),
  urn: z.string(),
  oldState: ResourceState.nullish(),
  newState: ResourceState.nullish(),
});
const Diagnostic = z.object({ urn: z.string().optional(), message: z.string().default(""), severity: z.string() });
const Preview = z.object({
  steps: z.array(PreviewStep).optional(),
  diagnostics: z.array(Diagnostic).optional(),
  changeSummary: z.record(z.string(), z.number()).optional(),
});

export type ResourceState = z.infer<typeof ResourceState>;
export type PreviewStep = z.infer<typeof PreviewStep>;
export type Diagnostic = z.infer<typeof Diagnostic>;
export type Preview = z.infer<typeof Preview>;

function asPreview(text: string | undefined): Preview | undefined {
  try {
    const preview = Preview.parse(JSON.parse(text ?? ""));
    return (preview.steps ?? preview.diagnostics ?? preview.changeSummary) && preview;
  } catch {
    return undefined;
  }
}

/** With `2>&1`, other lines stand around the preview, whose own braces have a line each. */
function betweenOuterBraces(text: string): string | undefined {
  const lines = text.split(/\r?\n/);
  const start = lines.indexOf("{");
  return start < 0 ? undefined : lines.slice(start, lines.lastIndexOf("}") + 1).join("\n");
}

/** No error quotes the input, which may hold secrets. */
export async function readPreview(input: AsyncIterable<Buffer>): Promise<Preview> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_MEGABYTES * 2 ** 20)
      throw new MijnHostError(
        `The input is above the limit of ${MOST_MEGABYTES} MB. Preview fewer resources, with --target.`,
      );
  }
  const text = decode(Buffer.concat(chunks), "UTF-8");
  if (text.trim() === "")
    throw new MijnHostError(`The input is empty, so the preview did not start. See Pulumi's own error. ${USAGE}`);
  const preview = asPreview(text) ?? asPreview(betweenOuterBraces(text));
  if (preview) return preview;
  const cause = /^\{"sequence":/m.test(text)
    ? "a stream of events, as `pulumi up --json` prints"
    : "not the whole output of `pulumi preview --json`";
  throw new MijnHostError(`The input is ${cause}. ${USAGE}`);
}
