// The one write that changes settings, and what state remembers of it.
import { DomainUpdate } from "../../api/domains";
import { Frozen, where } from "../../framework/resource/field";
import { write } from "../../framework/resource/steps";
import { DomainContext, DomainStep, Owned, Settings } from "./fields";

/** `settings` are the inputs that `changes` brings about. */
export function updateStep(
  { inputs, state }: DomainContext,
  what: string,
  changes: DomainUpdate,
  settings: Settings,
  first: Frozen<Partial<Owned>> = {},
): DomainStep {
  const name = inputs.domainName as string;
  const others = where(state.owned.sent ?? {}, (key) => !(key in settings));
  return write(`${what} of ${name}`, {
    first: { owned: { ...first, sent: others } },
    async send({ api }) {
      await api.domains.update(name, changes);
      return { owned: { sent: { ...others, ...settings } } };
    },
  });
}
