// All that a resource gets to plan or read with. It is frozen, and nothing in it writes or prints.
import { ReadOnlyClient } from "../../api/read-only-client";
import { Freshness } from "../../shared/freshness";
import { Pace } from "../../shared/pace";
import { GivenSettings } from "../../shared/settings";
import { Program } from "../program/fact";
import { Declaration, Props } from "./field";
import { Wanted } from "./inputs";
import { State } from "./state";

import type { Mutex } from "async-mutex";

/** What the client of a service other than mijn.host is made from. It needs no API key. */
export interface Services {
  settings: GivenSettings;
  pace: Pace;
  /** Whether a preview may be waiting. Pulumi previews one resource at a time, so that is no time to be patient. */
  isPreviewing: () => boolean;
}

export type Service<T> = (services: Services) => T;

export interface Context<S = unknown> {
  /** As the steps before this plan have left it. */
  readonly state: S;
  readonly resource: Declaration;
  readonly name: string;
  readonly api: ReadOnlyClient;
  readonly program: Program;
  /** How new a shared read must be. Any will do for a preview; an `up` needs one from after its last step. */
  readonly freshness: Freshness;
  /** The one result of `make` for this run and this key. */
  readonly shared: <T>(make: (api: ReadOnlyClient, key: string) => T, key?: string) => T;
  /** Likewise, for another service. */
  readonly service: <T>(make: Service<T>) => T;
  /** Whether the program gives one of these inputs as a secret, or did so last time. */
  readonly isSecret: (...inputs: string[]) => boolean;
}

export interface PlanContext<I = Props, O = Props, W = Props> extends Context<State<I, O, W>>, Wanted<I, O, W> {
  /**
   * Makes the reads that follow, and the step that is taken on them, exclusive. Go on with the context that it gives,
   * whose reads are from after the lock was taken. All callers give mutexes in one order.
   */
  readonly lock: (...mutexes: Mutex[]) => Promise<PlanContext<I, O, W>>;
}
