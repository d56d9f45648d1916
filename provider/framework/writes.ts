// Writes whose answer cannot be taken at its word.
import { isApiError, MijnHostError } from "../api/errors";
import { Context } from "./lifecycle";
import { waitAWhile } from "./wait";

const PATIENCE_MS = 30_000;

/** Reads until the API shows what was just written, since an accepted write may change nothing. */
export async function readBack<T>(
  context: Context,
  what: string,
  read: () => Promise<T>,
  unmet: (found: T) => string[],
): Promise<T> {
  let left: string[] = [];
  const found = await waitAWhile(context, `the change to ${what}`, context.api.pace.scaled(PATIENCE_MS), async () => {
    const value = await read();
    left = unmet(value);
    return left.length === 0 ? { value } : undefined;
  });
  if (found) return found.value;
  throw new MijnHostError(
    `The API accepted the change to ${what}, but does not show it for: ${left.join(", ")}. Check the control panel, then run \`pulumi up\` again.`,
  );
}

/** A failed write is no failure when its effect is there: its answer was lost, or it was done before. */
export async function writeUnlessDone(write: Promise<unknown>, done: () => Promise<boolean>): Promise<void> {
  try {
    await write;
  } catch (error) {
    const doubtful = isApiError(error) && (error.unclear || error.kind === "rejected" || error.kind === "not-found");
    if (!doubtful || !(await done())) throw error;
  }
}

/** Sends a create once and returns the new id: from the answer or, if that lacks it or is lost, from `find`. */
export async function createOnce(
  context: Context,
  what: string,
  create: Promise<string | undefined>,
  find: () => Promise<string | undefined>,
): Promise<string> {
  let lost: Error | undefined;
  const answered = await create.catch((error: unknown) => {
    if (!isApiError(error) || !error.unclear) throw error;
    lost = error;
    return undefined;
  });
  const id = answered ?? (await waitAWhile(context, what, context.api.pace.scaled(PATIENCE_MS), find));
  if (id !== undefined) return id;
  throw (
    lost ??
    new MijnHostError(
      `The API accepted ${what}, but does not list it. Check the control panel; if it is there, set adopt: true.`,
    )
  );
}
