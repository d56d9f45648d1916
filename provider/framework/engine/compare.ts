import { NO_PROGRAM } from "../program/fact";
import { inputKeys, Props, traitsAt } from "../resource/field";
import { inputChanged, knownPart } from "../resource/inputs";
import { Resource } from "../resource/lifecycle";
import { outputsOf } from "../resource/state";
import { Saved } from "./saved-state";

export interface Difference {
  changed: string[];
  replaces: string[];
  /** There is work to do that no input shows. */
  outstanding: boolean;
  /** There may be such work. Only a plan can tell. */
  worthPlanning: boolean;
  /** An earlier create or update is not finished, so any output may still change. */
  unfinished: boolean;
}

/** How inputs differ from state. It asks the API nothing. */
export function compare(resource: Resource, state: Saved, news: Props, program = NO_PROGRAM): Difference {
  const known = knownPart(news);
  const olds = outputsOf(state);
  const changed = inputKeys(resource).filter(
    (key) =>
      inputChanged(resource.inputs, key, olds, news) && !(key in known && resource.equivalent?.(key, known, state)),
  );
  const unfinished = state.unfinished === true;
  const reason = resource.reasonToPlan?.(known, state, program);
  return {
    changed,
    // A dynamic resource's outputs are unknown while it updates, which must not read as replacing its dependants.
    replaces: changed.filter((key) => key in known && traitsAt(resource.inputs, key).replaces),
    outstanding: unfinished || reason === "drift",
    worthPlanning: unfinished || reason !== undefined,
    unfinished,
  };
}

export const hasWork = ({ changed, outstanding }: Difference): boolean => outstanding || changed.length > 0;
