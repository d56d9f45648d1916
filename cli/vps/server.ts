// One server, for a command that acts on it and waits for the result.
import { MijnHostClient } from "../../provider/api/client";
import { isApiError } from "../../provider/api/errors";
import { asciiName } from "../../provider/api/names";
import { VpsInstance } from "../../provider/api/types";
import { isRefusal, isTransient, messageOf, MijnHostError, READ_ONLY_REMEDY } from "../../provider/shared/errors";
import { PROGRESS_GAP_MS } from "../../provider/shared/pace";
import { resolveRunSettings } from "../../provider/shared/settings";
import { Progress } from "../progress";

/** How long a server may take to show that it has begun. */
const START_MS = 20_000;

export class Server {
  private constructor(
    readonly api: MijnHostClient,
    readonly id: string,
    readonly hostname: string,
    private readonly deadline: number,
    private readonly progress: Progress,
  ) {}

  /** `given` is a hostname or an id. */
  static async find(given: string, timeoutSeconds: number, progress: Progress): Promise<Server> {
    const deadline = Date.now() + timeoutSeconds * 1000;
    const api = new MijnHostClient().forOperation({ deadline, progress: progress.show, warn: progress.warn });
    const servers = await api.vps.list();
    const [found, other] = servers.filter(
      ({ vpsId, hostname }) => vpsId === given.trim() || hostname === asciiName(given),
    );
    if (found && !other) return new Server(api, found.vpsId, found.hostname, deadline, progress);
    throw new MijnHostError(
      found
        ? `Both ${found.vpsId} and ${other?.vpsId} have that hostname. Give the id.`
        : `This account has no server "${given}". \`mijnhost vps list\` gives the hostnames and ids.`,
    );
  }

  /** Polls until `look` gives something. An API that fails for a while is waited out. */
  async waitFor<T>(what: string, look: () => Promise<T | undefined | false>): Promise<T> {
    const startedAt = Date.now();
    for (let poll = 0, reportedAt = 0; ; poll++) {
      const found = await look().catch((error: unknown) => {
        if (!isTransient(error) || Date.now() >= this.deadline) throw error;
      });
      if (found) return found;
      const seconds = Math.round((Date.now() - startedAt) / 1000);
      if (Date.now() >= this.deadline)
        throw new MijnHostError(
          `Timed out after ${seconds} s waiting for ${what}. \`mijnhost vps list\` shows how the server is now. To wait longer, raise --timeout.`,
        );
      if (Date.now() - reportedAt >= PROGRESS_GAP_MS) {
        this.progress.show(`Waiting for ${what} (${seconds} s)`);
        reportedAt = Date.now();
      }
      await this.api.pace.sleep(Math.min(this.api.pace.pollDelay(poll), this.deadline - Date.now()));
    }
  }

  /** Waits until the server has no task, and passes the test. */
  idle(what = "to finish its tasks", test: (server: VpsInstance) => boolean = () => true): Promise<VpsInstance> {
    return this.waitFor(`${this.hostname} ${what}`, async () => {
      const server = await this.api.vps.get(this.id);
      return !server.busy && test(server) && server;
    });
  }

  /** Sends a request once the server is idle. It is sent again only if a task that came in between made the API refuse it. */
  async send<T>(what: string, request: () => Promise<T>, readFirst?: () => Promise<unknown>): Promise<T> {
    if (resolveRunSettings({}).readOnly)
      throw new MijnHostError(`Nothing was sent, as the provider is read-only. ${READ_ONLY_REMEDY}`);
    for (;;) {
      await this.idle();
      await readFirst?.();
      try {
        return await request();
      } catch (error) {
        if (!isRefusal(error))
          throw new MijnHostError(
            `It is unclear whether ${what} has begun, and the request is not sent again. Check the control panel before you repeat it. ${messageOf(error)}`,
          );
        if (!isApiError(error, "rejected") || !(await this.api.vps.get(this.id)).busy) throw error;
      }
    }
  }

  /** For work that shows only as a task. A server that shows none in time may be done already. */
  async afterTask(what: string): Promise<VpsInstance> {
    const until = Date.now() + this.api.pace.scaled(START_MS);
    await this.waitFor(`${what} to begin`, async () => {
      return (await this.api.vps.get(this.id)).busy || Date.now() >= until;
    });
    return this.idle();
  }
}
