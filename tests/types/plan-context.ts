// What a plan must not be able to say. `tsc` fails on each of these lines that compiles.
import { DomainFact } from "../../provider/facts/domain";
import { VpsContext } from "../../provider/resources/vps/fields";

export function mistakes(context: VpsContext): unknown[] {
  const { api, program, state } = context;
  // @ts-expect-error -- only a step's patch changes state
  state.owned.vpsId = "1";
  // @ts-expect-error -- the context is frozen
  context.freshness = "any";
  // @ts-expect-error -- and so are the inputs
  context.inputs.hostname = "web.example.com";
  return [
    // @ts-expect-error -- a plan cannot write
    api.vps.cancel("1"),
    // @ts-expect-error -- not to a zone either
    api.dns.replaceZone("example.com", []),
    // @ts-expect-error -- nor around the typed calls
    api.transport,
    // @ts-expect-error -- a fact has only the fields of its type
    program.find(DomainFact, "example.com")?.isOrderd,
    // @ts-expect-error -- another resource's inputs are its own
    program.find(DomainFact, "example.com")?.inputs,
    // @ts-expect-error -- a fact is published whole
    DomainFact.about("example.com", { isOrdered: true }),
  ];
}
