// All that a plan gets. Nothing in it writes, prints or tells a preview from an `up`.
import { MijnHostClient } from "../../api/client";
import { Pace } from "../../shared/pace";
import { GivenSettings } from "../../shared/settings";
import { Declaration, Props } from "./field";
import { Wanted } from "./inputs";
import { State } from "./state";

import type { Mutex } from "async-mutex";

/** A resource that the program declares. */
export interface Holder {
  name: string;
  resource: Declaration;
  /** What the program declares now, as far as it is known. */
  inputs: Props;
  state: State;
  /** `same`: this run does nothing more to it. `get`: the program only looks at it. */
  step: "change" | "same" | "get";
}

/** The resources that this process has met so far, by the keys of their `claims`. */
export interface KnownClaims {
  /** When this process began its run. */
  readonly startedAt: number;
  holders(key: string, exceptName?: string): Holder[];
  /** What the entries that change or go in this run have owned. */
  releasedUnder(key: string): Props[];
}

/** What the client of a service other than mijn.host is made from. It needs no API key. */
export interface Services {
  settings: GivenSettings;
  pace: Pace;
}

export type Service<T> = (services: Services) => T;

export interface Context<S = unknown> {
  /** As the steps so far have left it. */
  readonly state: S;
  readonly resource: Declaration;
  readonly name: string;
  /** It only reads. */
  readonly api: MijnHostClient;
  readonly claims: KnownClaims;
  /** A shared read is new enough if it started at this time or later. */
  readonly since: number;
  /** A changed input has made this create the replacement of an entry. */
  readonly isReplacement: boolean;
  /** The one result of `make` for this run and this key. It gets a client that only reads. */
  shared<T>(make: (api: MijnHostClient, key: string) => T, key?: string): T;
  /** Likewise, for another service. */
  service<T>(make: Service<T>): T;
  /** Whether the program gives one of these inputs as a secret, or did so last time. */
  isSecret: (...inputs: string[]) => boolean;
  /** Makes the reads that follow, and the step that is taken on them, exclusive. All callers give mutexes in one order. */
  lock(...mutexes: Mutex[]): Promise<void>;
}

export type PlanContext<I = Props, O = Props, W = Props> = Context<State<I, O, W>> & Wanted<I, O, W>;

export const ALIAS_HINT = "If you renamed the resource, give it an alias to its old name instead.";

/** Pulumi gives a create no state, so an object that it meets may be that of an entry which is on its way out. */
export const whoseObject = ({ isReplacement }: Context): string =>
  isReplacement
    ? "It is your own if an earlier run replaced this resource, and failed before it removed the old one."
    : `It is your own if this run has --replace for the resource. ${ALIAS_HINT}`;
