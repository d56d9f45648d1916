import { messageOf } from "../api/errors";
import { inputChanged } from "./diff";
import { Props } from "./field";
import { parseInputs, proposalOf } from "./inputs";
import { Context, Log, Refusal, Resource } from "./lifecycle";
import { inputKeys, only, withoutUndefined } from "./state";
import { NOTICE_INPUT } from "./wire";

export interface Checked {
  inputs: Props;
  /** Not tied to a property, as the engine would then print that input's value, secret or not. */
  failures: string[];
}

export interface CheckRequest {
  /** Tells this resource from the others of the run. */
  owner: string;
  olds: Props;
  news: Props;
  contextWith: (log: Log) => Context;
  log: Log;
}

function failureOf(error: unknown): string {
  const unnamed = error instanceof Refusal && !error.message.includes(error.property);
  return unnamed ? `${error.property}: ${error.message}` : messageOf(error);
}

function noteClaims(
  resource: Resource,
  { claims }: Context,
  owner: string,
  olds: Props | undefined,
  inputs: Props,
): void {
  const keys = resource.claims?.(inputs) ?? [];
  for (const key of keys) claims.claim(key, owner, inputs);
  if (olds) for (const key of resource.claims?.(olds) ?? []) if (!keys.includes(key)) claims.release(key, olds);
}

export async function check(resource: Resource, request: CheckRequest): Promise<Checked> {
  const { inputs, refusals } = parseInputs(resource.inputs, request.news);
  if (refusals.length > 0) return { inputs, failures: refusals.map(failureOf) };

  // Under --diff, messages go to stderr, which pipelines often drop. An input shows in the diff itself.
  const notices: string[] = [];
  const context = request.contextWith({
    ...request.log,
    notice(message) {
      notices.push(message);
      request.log.notice(message);
    },
  });
  try {
    const proposal = proposalOf(inputs);
    resource.validate?.(proposal);
    const last = only(request.olds, inputKeys(resource));
    const olds = Object.keys(last).length > 0 ? last : undefined;
    noteClaims(resource, context, request.owner, olds, proposal.inputs);
    const changed = (key: string) => proposal.known(key) && inputChanged(resource.inputs, key, last, inputs);
    const hidden = await resource.review?.(context, { ...proposal, olds, changed });
    return {
      inputs: withoutUndefined({ ...inputs, ...hidden, [NOTICE_INPUT]: notices.join(" ") || undefined }),
      failures: [],
    };
  } catch (error) {
    return { inputs, failures: [failureOf(error)] };
  }
}
