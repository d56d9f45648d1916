// The reasons to refuse a transfer, new nameservers or a key, and the token that overrides just those that a refusal gave.
import { askForToken, Confirmable, isConfirmed, tokenFor } from "../../framework/resource/confirm-change";
import { note, refuse, Step } from "../../framework/resource/steps";

const SECURE_TRANSFER = {
  unless: "you have arranged a secure transfer between both DNS hosts",
  risk: "Skips the safe order of DNSSEC, by confirmChange. Unless both DNS hosts serve each other's keys, the domain goes down for validating resolvers.",
};

/** For each kind, when it is right to override it, and what a preview then says. */
const KINDS = {
  ds: SECURE_TRANSFER,
  "ds-cached": SECURE_TRANSFER,
  "old-nameservers": SECURE_TRANSFER,
  "ds-history": {
    unless: "the domain has not used DNSSEC in the last day",
    risk: "Skips the wait after the takeover, by confirmChange. If the domain had a DS record lately, it goes down for validating resolvers.",
  },
  "ds-not-known": {
    unless: "you have checked that it has no DS record",
    risk: "Goes on without checking for a DS record, by confirmChange. If there is one, the domain goes down for validating resolvers.",
  },
  "key-unfit": {
    unless: "you are sure that the nameservers sign with what this registers",
    risk: "Registers a key that the nameservers were not seen to sign with, by confirmChange. Unless they do, the domain goes down for validating resolvers.",
  },
  "key-not-known": {
    unless: "you have checked that the nameservers sign with this key",
    risk: "Registers the key without checking it, by confirmChange. Unless the nameservers sign with it, the domain goes down for validating resolvers.",
  },
};
type Kind = keyof typeof KINDS;

export interface Hazard {
  kind: Kind;
  /** With the remedy that needs no token. */
  reason: string;
}

const ALL_KINDS = Object.keys(KINDS) as Kind[];

/** Every set of kinds that holds these, the smallest first. A token stays good when some of its reasons have passed. */
const setsWith = (kinds: Kind[]): Kind[][] =>
  ALL_KINDS.reduce<Kind[][]>(
    (sets, kind) => [...(kinds.includes(kind) ? [] : sets), ...sets.map((set) => [...set, kind])],
    [[]],
  );

/** The refusal of a change that has hazards, or else the losses that its token allows. */
export function guardAgainst(context: Confirmable, change: unknown, hazards: Hazard[]): Step[] {
  if (hazards.length === 0) return [];
  const kinds = hazards.map(({ kind }) => kind);
  // A DS record that stands is in caches too, also once this run has removed it.
  const tokens = setsWith(kinds.includes("ds") ? [...kinds, "ds-cached"] : kinds).map((set) =>
    tokenFor(JSON.stringify([change, set])),
  );
  const texts = [...new Set(kinds.map((kind) => KINDS[kind]))];
  if (tokens.some((token) => isConfirmed(context, token))) return texts.map(({ risk }) => note(risk, { loses: true }));
  const reasons = hazards.map(({ reason }) => reason).join("\n");
  const conditions = texts.map(({ unless }) => unless).join(", and ");
  return [
    refuse(
      `Nothing was changed. ${reasons}\nIf ${conditions}, you can instead ${askForToken(context, tokens[0] as string)}`,
    ),
  ];
}
