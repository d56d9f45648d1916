import { Context, Draft, Refusal } from "./lifecycle";
import { createOnce } from "./writes";

export const ALIAS_HINT = "If you renamed the resource, give it an alias to its old name instead.";

export function announceAdoption({ log }: Context, what: string, changes: string[]): void {
  log.notice(`Adopts ${what}, ${changes.length > 0 ? `and changes ${changes.join(", ")}` : "as it is"}.`);
}

interface Named {
  alias?: string;
  adopt?: boolean;
}

/** Claims, adoption and creation for objects that the account knows by an alias. */
export class ByAlias {
  constructor(
    private readonly what: string,
    private readonly list: (context: Context) => Promise<{ id: string; alias: string }[]>,
  ) {}

  label(alias = ""): string {
    return `the ${this.what} "${alias.toLowerCase()}"`;
  }

  readonly claims = ({ alias }: Named): string[] => (alias === undefined ? [] : [this.label(alias)]);

  async find(context: Context, alias = ""): Promise<string | undefined> {
    const ids = (await this.list(context))
      .filter((row) => this.label(row.alias) === this.label(alias))
      .map(({ id }) => id);
    if (ids.length > 1)
      throw new Refusal(
        "alias",
        `Both ${ids.join(" and ")} are ${this.label(alias)}. Rename one in the control panel.`,
      );
    return ids[0];
  }

  async reviewCreate(context: Context, wanted: Named, changes: (id: string) => Promise<string[]>): Promise<void> {
    const id = wanted.alias === undefined ? undefined : await this.findToAdopt(context, wanted);
    if (id !== undefined) announceAdoption(context, this.label(wanted.alias), await changes(id));
  }

  /** Gives the draft its id. An adopted object enters state only once it has been made as declared. */
  async adoptOrCreate(
    context: Context,
    wanted: Named,
    draft: Pick<Draft, "id" | "exists">,
    send: () => Promise<string | undefined>,
  ): Promise<string> {
    const existing = await this.findToAdopt(context, wanted);
    draft.id =
      existing ?? (await createOnce(context, this.label(wanted.alias), send(), () => this.find(context, wanted.alias)));
    draft.exists = existing === undefined;
    return draft.id;
  }

  async refuseTaken(context: Context, id: string, alias: string): Promise<void> {
    if (((await this.find(context, alias)) ?? id) !== id)
      throw new Refusal("alias", `Another ${this.what} already has the alias "${alias}". Choose another.`);
  }

  /** Whether a delete must leave the object alone, because the program still declares it under another name. */
  async handedOver(context: Context, id: string, alias: string | undefined): Promise<boolean> {
    if (!context.claims.has(this.label(alias)) || (await this.find(context, alias)) !== id) return false;
    context.claims.release(this.label(alias), { id });
    context.log.notice(`Leaves ${this.label(alias)} in place, as the program still declares it.`);
    return true;
  }

  private async findToAdopt(context: Context, { alias, adopt }: Named): Promise<string | undefined> {
    const id = await this.find(context, alias);
    if (id === undefined || adopt || context.claims.releasedBy(this.label(alias))?.id === id) return id;
    throw new Refusal(
      "adopt",
      `Nothing was changed: ${this.label(alias)} already exists, and may be someone else's. Set adopt: true to take it over. ${ALIAS_HINT}`,
    );
  }
}
