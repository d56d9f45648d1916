import { MijnHostClient } from "../api/client";
import { GivenSettings } from "../api/settings";
import { Claims } from "./claims";
import { Context, Log } from "./lifecycle";

/** One configured provider for the length of one run. */
export class Session {
  private readonly claims = new Claims();
  private client?: MijnHostClient;
  private cancelled = false;

  constructor(private readonly settings: GivenSettings) {}

  /** Made on first use, so that bad settings fail each call that needs them and no other. */
  get api(): MijnHostClient {
    this.client ??= new MijnHostClient(this.settings);
    if (this.cancelled) this.client.cancel();
    return this.client;
  }

  cancel(): void {
    this.cancelled = true;
    this.client?.cancel();
  }

  context(log: Log, timeoutSeconds: number): Context {
    const api = () => this.api;
    return {
      get api() {
        return api();
      },
      claims: this.claims,
      log,
      deadline: Date.now() + timeoutSeconds * 1000,
    };
  }
}
