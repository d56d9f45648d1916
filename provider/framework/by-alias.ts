// The lifecycle of the objects that an account knows by an alias: profiles and templates.
import { MijnHostClient } from "../api/client";
import { describeChanges } from "./changes";
import { Context } from "./context";
import { unmetInputs } from "./inputs";
import { Lifecycle, Refusal, Wanted } from "./lifecycle";
import { Step } from "./plan";
import { State } from "./state";

export const ALIAS_HINT = "If you renamed the resource, give it an alias to its old name instead.";

export interface OwnedById {
  id: string;
  /** The alias of a create that is in doubt. What a read shows under it is ours. */
  sentAlias: string;
}

interface Named {
  alias: string;
  adopt?: boolean;
}

export interface AliasKind<I, O> {
  what: string;
  /** The alias serves as the id, so a create that is in doubt can be saved. */
  aliasIsId?: boolean;
  list(api: MijnHostClient): Promise<{ id: string; alias: string }[]>;
  /** The object in the form of inputs and outputs, as far as `declared` manages it. */
  read(api: MijnHostClient, id: string, declared: Partial<I>): Promise<Partial<I & O> | undefined>;
  /** Returns the new id, if the answer holds one. */
  create(api: MijnHostClient, inputs: I): Promise<string | undefined>;
  update(api: MijnHostClient, id: string, inputs: I, changed: string[]): Promise<unknown>;
  delete(api: MijnHostClient, id: string, context: Context): Promise<void | "kept">;
  /** Why the API cannot make these changes. */
  refusals?(found: Partial<I>, inputs: Partial<I>, changed: string[]): string[];
  /** Inputs that the API does not show. They are sent whenever they may have changed. */
  unseen?(found: Partial<I>): (keyof I & string)[];
}

export const aliasClaim = (what: string, alias: string): string => `the ${what} "${alias.toLowerCase()}"`;

export function byAlias<I extends Named, O>(
  kind: AliasKind<I, O>,
): Pick<Lifecycle<I, O, OwnedById>, "claims" | "recall" | "plan" | "planDelete" | "read" | "newId"> {
  const label = (alias: string) => aliasClaim(kind.what, alias);
  const idClaim = (id: string) => `the ${kind.what} ${id}`;

  async function idOf({ api }: Context, alias: string): Promise<string | undefined> {
    const ids = (await kind.list(api)).filter((row) => label(row.alias) === label(alias)).map(({ id }) => id);
    if (ids.length > 1)
      throw new Refusal(
        `Both ${ids.join(" and ")} have the alias of ${label(alias)}. Rename one in the control panel.`,
      );
    return ids[0];
  }

  async function ownedId(context: Context, { owned }: State<I, O, OwnedById>): Promise<string | undefined> {
    if (owned.sentAlias !== undefined) owned.id ??= await idOf(context, owned.sentAlias);
    if (owned.id !== undefined) owned.sentAlias = undefined;
    return owned.id;
  }

  function createStep(inputs: I, state: State<I, O, OwnedById>): Step<OwnedById> {
    const send = async (api: MijnHostClient) => (state.owned.id = await kind.create(api, inputs));
    const hint = "If the next run finds it there, set adopt: true.";
    const write = {
      what: `the creation of ${label(inputs.alias)}`,
      note: { sentAlias: inputs.alias },
      once: true,
      hint,
      send,
    };
    return { says: `Creates ${label(inputs.alias)}.`, write };
  }

  async function planChanges(context: Context, wanted: Wanted<I, O>, state: State<I, O, OwnedById>, id: string) {
    const { inputs } = wanted;
    const found = await kind.read(context.api, id, inputs);
    if (!found) throw new Refusal(`The ${kind.what} ${id} is gone. Run \`pulumi refresh\`, then \`pulumi up\`.`);
    Object.assign(state.observed, found);
    const unseen = kind.unseen?.(found) ?? [];
    const changed = unmetInputs(context.resource.inputs, found, inputs).filter((key) => !unseen.some((k) => k === key));
    const blind = unseen.filter((key) => inputs[key] !== undefined);
    const refusals = kind.refusals?.(found, inputs, changed) ?? [];
    const other = changed.includes("alias") ? await idOf(context, inputs.alias as string) : undefined;
    if (other !== undefined && other !== id) {
      const leaving = !context.applying && context.claims.releasedUnder(idClaim(other)).length > 0;
      if (!leaving) refusals.push(`Another ${kind.what} already has the alias "${inputs.alias}". Choose another.`);
    }
    const steps: Step<OwnedById>[] = [
      ...refusals.map((refusal) => ({ refusal })),
      ...describeChanges(context, changed, found, inputs).map((step) => ({
        ...step,
        loses: step.says?.startsWith("- "),
      })),
    ];
    const send = (api: MijnHostClient) => kind.update(api, id, inputs as I, changed);
    if (changed.length > 0) steps.push({ write: { what: `the change to ${changed.join(", ")}`, send } });
    else if (blind.length > 0)
      steps.push({ write: { what: `setting ${blind.join(", ")}`, send, confirmsItself: true } });
    return steps;
  }

  return {
    claims: ({ alias }, { id }) => [...(id ? [idClaim(id)] : []), ...(alias ? [label(alias)] : [])],

    async recall(context, { alias }) {
      const id = alias === undefined ? undefined : await idOf(context, alias);
      return (id !== undefined && (await kind.read(context.api, id, {}))) || {};
    },

    newId: (_, { id, sentAlias }) => id ?? (kind.aliasIsId ? sentAlias : undefined),

    async plan(context, wanted, state) {
      const { alias, adopt } = wanted.inputs;
      const { owned } = state;
      const ownId = await ownedId(context, state);
      if (ownId !== undefined) return planChanges(context, wanted, state, ownId);
      if (alias === undefined || !wanted.known("adopt")) return [];
      const id = await idOf(context, alias);
      if (id === undefined) return [createStep(wanted.inputs as I, state)];
      const { claims, name, api } = context;
      const steps = await planChanges(context, wanted, state, id);
      const held = claims.holders(idClaim(id), name).some(({ step }) => step !== "get");
      const ours = claims.releasedUnder(idClaim(id)).length > 0 && !held;
      const matches = !steps.some(({ says }) => says);
      if (!ours && (held || !(adopt || (matches && api.adoptMatching)))) {
        const remedy = held
          ? "Choose another alias, or free this one in an earlier run."
          : `Set adopt: true to take it over. ${ALIAS_HINT}`;
        return [
          { refusal: `Nothing was changed: ${label(alias)} already exists, and may be someone else's. ${remedy}` },
        ];
      }
      owned.id = id;
      return ours ? steps : [{ says: `Adopts ${label(alias)}.` }, ...steps];
    },

    async read(context, state) {
      const id = await ownedId(context, state);
      const found = id === undefined ? undefined : await kind.read(context.api, id, state.declared);
      Object.assign(state.observed, found);
      return found !== undefined;
    },

    async planDelete(context, state) {
      const id = await ownedId(context, state);
      if (id === undefined || !(await kind.list(context.api)).some((row) => row.id === id)) return [];
      const send = async (api: MijnHostClient) => {
        if ((await kind.delete(api, id, context)) === "kept") state.owned.id = undefined;
      };
      return [{ write: { what: `the deletion of ${idClaim(id)}`, send } }];
    },
  };
}
