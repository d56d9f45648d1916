// Which changes to an existing server are refused, and when it is reinstalled.
import { inputChanged } from "../../framework/diff";
import { Context, Refusal } from "../../framework/lifecycle";
import { matching } from "../../orders/catalogue";
import { CATALOGUE_KEYS, CatalogueKey, Inputs, inputs, Memo } from "./fields";
import { entriesFor, namesIn, sameEntries, spellingsOf } from "./catalogue";

const ORDERED = [
  "product",
  "customizations",
  "extraSoftware",
  "backupStorage",
  "uplinkSpeed",
  "ddosProtection",
] as const;

export const isCatalogueKey = (key: string): key is CatalogueKey => (CATALOGUE_KEYS as readonly string[]).includes(key);

/** What the last run had. At preview that is only its inputs; an update has the memo too. */
export interface Before {
  values: Partial<Inputs>;
  memo?: Partial<Memo>;
}

async function differs(
  { api }: Context,
  key: (typeof ORDERED)[number] | "image",
  { values, memo }: Before,
  wanted: Partial<Inputs>,
): Promise<boolean> {
  if (values[key] === undefined || !inputChanged(inputs, key, values, wanted)) return false;
  if (key === "customizations") {
    const before: Record<string, number | undefined> = { ...values.customizations };
    return Object.entries(wanted.customizations ?? {}).some(([part, total]) => before[part] !== total);
  }
  if (!isCatalogueKey(key)) return true;
  const entries = await entriesFor(api, key);
  // Once a name has left the catalogue, only the memo can tell what it stood for.
  if (!memo && namesIn(values[key]).some((name) => matching(entries, name).length === 0)) return false;
  return !sameEntries(
    memo?.spellings?.[key] ?? (await spellingsOf(api, key, values[key])),
    await spellingsOf(api, key, wanted[key]),
  );
}

export async function refuseOrderedChanges(context: Context, before: Before, wanted: Partial<Inputs>): Promise<void> {
  for (const key of ORDERED) {
    if (!(await differs(context, key, before, wanted))) continue;
    throw new Refusal(
      key,
      `${key} cannot change from ${JSON.stringify(before.values[key])}: the API has no way to alter an ordered server, and we never replace one. ` +
        `To move, declare a second Vps and remove this one afterwards. To follow an upgrade made in the control panel, omit ${key}.`,
    );
  }
}

export const reinstallNeedsImage = (): Refusal =>
  new Refusal("image", "A reinstall needs an image. Set image, or lower reinstallCount again.");

/** Whether these inputs consent to a reinstall. `highest` is undefined for the first count seen after an import. */
export async function wantsReinstall(
  context: Context,
  before: Before,
  wanted: Partial<Inputs>,
  highest: number | undefined,
): Promise<boolean> {
  const count = wanted.reinstallCount;
  if (highest === undefined || count === undefined) return false;
  if (count > highest + 1)
    throw new Refusal(
      "reinstallCount",
      `reinstallCount jumps from ${highest} to ${count}. To wipe the disk and reinstall, set it to ${highest + 1}.`,
    );
  if (count > highest) return true;
  if (await differs(context, "image", before, wanted)) {
    throw new Refusal(
      "image",
      `Changing image from "${before.values.image}" wipes the disk. To consent, set reinstallCount to ${highest + 1}; otherwise restore or omit image.`,
    );
  }
  return false;
}

export function warnOfInstallOnly({ log }: Context, { values }: Before, wanted: Partial<Inputs>): void {
  for (const key of ["sshKeyId", "rootPassword"] as const) {
    if (inputChanged(inputs, key, values, wanted))
      log.warn(`${key} counts only at install, so the server is left as it is. Make the change on the server itself.`);
  }
}
