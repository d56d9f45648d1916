// The lifecycle of the objects that an account knows by an alias.
import { MijnHostClient } from "../../api/client";
import { ReadOnlyClient } from "../../api/read-only-client";
import { MijnHostError } from "../../shared/errors";
import { claim, isClaimedByAnother, isReleased } from "../program/claims";
import { remoteObject } from "../program/remote-object";
import { whoseObject } from "./already-exists";
import { describeChanges } from "./changes";
import { Context } from "./context";
import { Frozen } from "./field";
import { unmetInputs } from "./inputs";
import { Lifecycle } from "./lifecycle";
import { hasHappened, State } from "./state";
import { own, Plan, refuse, runEvent, Sender, Step, write } from "./steps";

const MATCHED = runEvent("it was taken back as it is, so what the API does not show is taken to be as declared");

export interface OwnedById {
  id: string;
  /** The alias of a create that is in doubt. What a read shows under it is ours. */
  sentAlias: string;
}

interface Named {
  alias: string;
  adopt?: boolean;
}

export interface Found<I, O> {
  /** The object in the form of inputs and outputs. What the API does not show of it is as declared. */
  seen: Partial<I & O>;
  /** The inputs that the API shows only in part, or not at all. Every update sends them. */
  notShown?: string[];
}

export interface AliasKind<I, O> {
  /** The type in its objects' keys. */
  type: string;
  /** Its name in a message. */
  what: string;
  /** The alias serves as the id, so a create that is in doubt can be saved. */
  aliasIsId?: boolean;
  list(api: ReadOnlyClient): Promise<{ id: string; alias: string }[]>;
  /** The object, as far as `declared` manages it. */
  read(api: ReadOnlyClient, id: string, declared: Frozen<Partial<I>>): Promise<Found<I, O> | undefined>;
  /** Returns the new id, if the answer holds one. */
  create(api: MijnHostClient, inputs: I): Promise<string | undefined>;
  update(api: MijnHostClient, id: string, inputs: I, changed: string[]): Promise<unknown>;
  delete(sender: Sender, id: string): Promise<void | "kept">;
  /** Why the API cannot make these changes. */
  refusals?(found: Partial<I>, inputs: Partial<I>, changed: string[]): string[];
}

type AliasHooks = "facts" | "recall" | "plan" | "deleteEffects" | "planDelete" | "read" | "newId" | "migrations";

export function byAlias<I extends Named, O>(
  kind: AliasKind<I, O>,
): Required<Pick<Lifecycle<I, O, OwnedById>, AliasHooks>> {
  type Seen = Frozen<Partial<I & O>>;
  const label = (alias: string) => `the ${kind.what} "${alias.toLowerCase()}"`;
  const objectWithAlias = (alias: string) => remoteObject(kind.type, ["alias", alias.toLowerCase()], label(alias));
  const objectWithId = (id: string) => remoteObject(kind.type, ["id", id], `the ${kind.what} ${id}`);

  async function idOf({ api }: Context, alias: string | undefined): Promise<string | undefined> {
    if (alias === undefined) return undefined;
    const ids = (await kind.list(api))
      .filter((row) => row.alias.toLowerCase() === alias.toLowerCase())
      .map(({ id }) => id);
    if (ids.length > 1)
      throw new MijnHostError(
        `Both ${ids.join(" and ")} have the alias of ${label(alias)}. Rename one in the control panel.`,
      );
    return ids[0];
  }

  const ownedId = async (context: Context<{ owned: Partial<OwnedById> }>) =>
    context.state.owned.id ?? idOf(context, context.state.owned.sentAlias);

  const createStep = (inputs: I) =>
    write<OwnedById>(`the creation of ${label(inputs.alias)}`, {
      says: `Creates ${label(inputs.alias)}.`,
      first: { owned: { sentAlias: inputs.alias } },
      once: true,
      hint: "If the next run finds it there, set adopt: true.",
      async send({ api }) {
        const id = await kind.create(api, inputs);
        return { owned: id === undefined ? {} : { id, sentAlias: undefined } };
      },
    });

  async function planChanges(context: Context<Pick<State, "thisRun">>, inputs: Partial<I>, id: string) {
    const { seen: found, notShown = [] } = (await kind.read(context.api, id, inputs as Frozen<Partial<I>>)) ?? {};
    if (!found)
      return { steps: [refuse(`The ${kind.what} ${id} is gone. Run \`pulumi refresh\`, then \`pulumi up\`.`)] };
    const changed = unmetInputs(context.resource.inputs, found, inputs);
    const blind = hasHappened(context.state, MATCHED) ? [] : notShown.filter((key) => key in inputs);
    const steps: Step[] = [
      ...(kind.refusals?.(found, inputs, changed) ?? []).map((reason) => refuse(reason)),
      ...describeChanges(context, changed, found, inputs),
    ];
    const other = changed.includes("alias") ? await idOf(context, inputs.alias) : undefined;
    if (other !== undefined && other !== id) {
      const mayLeave = isReleased(context.program, objectWithId(other));
      steps.push(
        refuse(
          `Another ${kind.what} already has the alias "${inputs.alias}". Choose another.`,
          mayLeave ? {} : undefined,
        ),
      );
    }
    const send = async ({ api }: Sender) => void (await kind.update(api, id, inputs as I, [...changed, ...blind]));
    if (changed.length > 0) steps.push(write(`the change to ${changed.join(", ")}`, { send }));
    else if (blind.length > 0) steps.push(write(`setting ${blind.join(", ")}`, { send, confirmsItself: true }));
    return { seen: found as Seen, steps, matches: changed.length === 0 };
  }

  async function planTakeover(
    context: Context<Pick<State, "thisRun">>,
    inputs: I,
    id: string,
  ): Promise<Plan<OwnedById, I & O>> {
    const { program, api } = context;
    const held = isClaimedByAnother(program, objectWithId(id));
    if (!held && isReleased(program, objectWithId(id))) return { steps: [own({ owned: { id } })] };
    const exists = `Nothing was changed: ${label(inputs.alias)} already exists.`;
    if (held)
      return {
        steps: [
          refuse(`${exists} Another resource holds it. Choose another alias, or free this one in an earlier run.`),
        ],
      };
    const says = `Adopts ${label(inputs.alias)}.`;
    if (inputs.adopt) return { steps: [own({ owned: { id }, says })] };
    const { matches = false } = await planChanges(context, inputs, id);
    if (matches && api.adoptMatching) return { steps: [own({ owned: { id }, says, event: MATCHED })] };
    return { steps: [refuse(`${exists} ${whoseObject({ matches, adoption: "set adopt: true" })}`)] };
  }

  return {
    facts: ({ alias }, { owned: { id } }) => [
      ...(id ? [claim(objectWithId(id))] : []),
      ...(alias ? [claim(objectWithAlias(alias))] : []),
    ],

    async recall(context, { alias }) {
      const id = await idOf(context, alias);
      const found = id === undefined ? undefined : await kind.read(context.api, id, {} as Frozen<Partial<I>>);
      return (found?.seen ?? {}) as Frozen<Partial<O>>;
    },

    newId: (_, { id, sentAlias }) => id ?? (kind.aliasIsId ? sentAlias : undefined),

    async plan(context) {
      const { inputs, known } = context;
      const { owned } = context.state;
      if (owned.id !== undefined) return planChanges(context, inputs, owned.id);
      const created = await idOf(context, owned.sentAlias);
      if (created !== undefined) return { steps: [own({ owned: { id: created, sentAlias: undefined } })] };
      if (inputs.alias === undefined || !known("adopt")) return { steps: [] };
      const id = await idOf(context, inputs.alias);
      return id === undefined ? { steps: [createStep(inputs as I)] } : planTakeover(context, inputs as I, id);
    },

    async read(context) {
      const id = await ownedId(context);
      const found = id === undefined ? undefined : await kind.read(context.api, id, context.state.declared);
      return found && { owned: { id, sentAlias: undefined }, seen: found.seen as Seen };
    },

    deleteEffects({ owned: { id, sentAlias }, declared }) {
      const object = id === undefined ? sentAlias && objectWithAlias(sentAlias) : objectWithId(id);
      const { alias } = declared as Partial<Named>;
      return object ? [{ object, says: `Deletes ${alias ? label(alias) : object.name}.`, loses: true }] : [];
    },

    async planDelete(context) {
      const id = await ownedId(context);
      if (id === undefined || !(await kind.list(context.api)).some((row) => row.id === id)) return [];
      const send = async (sender: Sender) =>
        (await kind.delete(sender, id)) === "kept" ? { owned: { id: undefined } } : undefined;
      return [
        own({ owned: { id, sentAlias: undefined } }),
        write(`the deletion of ${objectWithId(id).name}`, { send }),
      ];
    },

    migrations: { 1: ({ id }) => ({ owned: { id } }) },
  };
}
