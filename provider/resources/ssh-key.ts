// A key is known by its bytes. The API's paths are a guess, so an id alone is never enough to delete anything.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import { SshKeySummary } from "../api/types";
import { claim, isReleased } from "../framework/program/claims";
import { remoteObject } from "../framework/program/remote-object";
import { whoseObject } from "../framework/resource/already-exists";
import { Context, PlanContext } from "../framework/resource/context";
import { field, output } from "../framework/resource/field";
import { adopt, digits, parsed, text, textUpTo } from "../framework/resource/input-types";
import { defineResource } from "../framework/resource/lifecycle";
import { note, own, Plan, refuse, Sender, Step, write } from "../framework/resource/steps";
import { MijnHostError } from "../shared/errors";
import { findPublicKey, fingerprintOf, keyLine, parsePublicKey } from "../ssh/public-key";

function parseKeyLine(line: string): string {
  const key = parsePublicKey(line);
  if (key.prefix) throw new MijnHostError("this has text before the key's type. Give the line as its .pub file has it");
  return keyLine(key);
}

/** Undefined for a text that is no key. */
function fingerprintIn(line: string | undefined): string | undefined {
  const key = findPublicKey(line ?? "");
  return key && fingerprintOf(key);
}

const REPLACED = "The API cannot change a key, so a change deletes it and adds it again, with a new `sshKeyId`.";

const inputs = z.object({
  name: field(text, `The key's name in the control panel. ${REPLACED}`),
  publicKey: field(
    parsed(parseKeyLine, textUpTo(10_000)),
    "The line in the key's `.pub` file. Its comment and its line end are not compared.",
    { meaning: fingerprintIn },
  ),
  adopt: adopt("the account's key that has the same bytes"),
});

const outputs = z.object({
  sshKeyId: field(output, "The API's id of the key. Pass it to a `Vps`.", { changesWith: ["name", "publicKey"] }),
});

type Inputs = z.output<typeof inputs>;
type Outputs = z.output<typeof outputs>;

interface Owned {
  /** An import starts with only the id, and a create whose answer is awaited with only the fingerprint. */
  key: { id?: string; fingerprint?: string };
}

type KeyContext = PlanContext<Inputs, Outputs, Owned>;
type KeyStep = Step<Owned, Inputs & Outputs>;

const keyObject = (fingerprint: string) => remoteObject("ssh-key", [fingerprint], `the SSH key ${fingerprint}`);
const ownership = ({ sshKeyId: id, publicKey }: SshKeySummary) => ({
  key: { id, fingerprint: fingerprintIn(publicKey) },
});

function ownedAmong(keys: SshKeySummary[], { key }: Partial<Owned>): SshKeySummary | undefined {
  return (
    key &&
    keys.find(
      (each) =>
        each.sshKeyId === (key.id ?? each.sshKeyId) &&
        (!key.fingerprint || fingerprintIn(each.publicKey) === key.fingerprint),
    )
  );
}

const deletion = ({ sshKeyId, name }: SshKeySummary): KeyStep =>
  write(`the deletion of the SSH key ${sshKeyId}`, {
    says: `Deletes the SSH key "${name}" from the account. Servers that have it keep it.`,
    loses: true,
    send: ({ api }) => api.sshKeys.delete(sshKeyId),
  });

function planTakeover(context: KeyContext, found: SshKeySummary, fingerprint: string): KeyStep {
  const { inputs: wanted, program, api } = context;
  if (isReleased(program, keyObject(fingerprint))) return own({ owned: ownership(found) });
  const matches = found.name === wanted.name;
  if (wanted.adopt || (api.adoptMatching && matches))
    return own({ owned: ownership(found), says: `Adopts the SSH key "${found.name}".` });
  return refuse(
    `Nothing was changed: the account has this key already, as "${found.name}". ${whoseObject({ matches, adoption: "set adopt: true" })}`,
  );
}

async function plan(context: KeyContext): Promise<Plan<Owned, Inputs & Outputs>> {
  const { name, publicKey } = context.inputs;
  const { owned } = context.state;
  const keys = await context.api.sshKeys.list();
  const ours = ownedAmong(keys, owned);
  const fingerprint = fingerprintIn(publicKey);
  const seen = ours && { ...ours };
  if (name === undefined || publicKey === undefined || fingerprint === undefined || !context.known("adopt"))
    return {
      seen,
      steps: [note("Adds an SSH key that is not known yet.", { unknown: true, loses: ours !== undefined })],
    };
  if (ours?.name === name && fingerprintIn(ours.publicKey) === fingerprint)
    return { seen, steps: [own({ owned: ownership(ours) })] };
  const others = keys.filter((key) => key !== ours);
  const twin = others.find((key) => fingerprintIn(key.publicKey) === fingerprint);
  if (twin && !ours) return { steps: [planTakeover(context, twin, fingerprint)] };
  const rival = twin ?? others.find((key) => key.name.toLowerCase() === name.toLowerCase());
  if (rival)
    return {
      steps: [
        refuse(
          `Nothing was changed: the account's key "${rival.name}" has ${twin ? "these bytes. Give another key" : "this name and other bytes. Choose another name"}.`,
        ),
      ],
    };
  const creation = write<Owned>(`the creation of the SSH key "${name}"`, {
    says: `Adds the SSH key "${name}", with the fingerprint ${fingerprint}.`,
    first: { owned: { key: { fingerprint } } },
    once: true,
    send: async ({ api }: Sender) => void (await api.sshKeys.create({ name, publicKey })),
  });
  return { seen, steps: [...(ours ? [deletion(ours)] : []), creation] };
}

const findOwned = async ({ api, state }: Context<{ owned: Partial<Owned> }>) =>
  ownedAmong(await api.sshKeys.list(), state.owned);

export default defineResource<typeof inputs, typeof outputs, Owned>({
  kind: "SshKey",
  description:
    "An SSH key in the account, with which a server can be ordered. The API's path for these keys is a guess, which `mijnhost:sshKeysPath` corrects, and nothing is written until that path has given a list. A `VpsSetup` puts a key on a server without it.",
  onDelete: "Deletes the key from the account. Servers that have it keep it.",
  idForm: "the API's key id.",
  example: { name: "laptop", publicKey: "${publicKey}" },
  inputs,
  outputs,

  facts: ({ publicKey }, { owned }) =>
    [fingerprintIn(publicKey) ?? owned.key?.fingerprint ?? []].flat().map((each) => claim(keyObject(each))),
  plan,
  newId: () => `ssh-key-${randomUUID()}`,
  identify: (id) => ({ id, declared: {}, owned: { key: { id: digits(id) } } }),

  async read(context) {
    const found = await findOwned(context);
    return found && { owned: ownership(found), seen: found };
  },

  deleteEffects: ({ owned: { key }, declared }) =>
    key?.fingerprint
      ? [{ object: keyObject(key.fingerprint), says: `Deletes the SSH key "${declared.name}".`, loses: true }]
      : [],

  async planDelete(context) {
    // An id alone is no proof, as the path is a guess.
    const found = context.state.owned.key?.fingerprint && (await findOwned(context));
    return found ? [deletion(found)] : [];
  },
});
