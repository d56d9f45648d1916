// DNS as the world sees it. A look-up that fails proves nothing, and gives undefined.
import { getServers } from "node:dns";
import { SharedRead } from "../../framework/resource/shared-read";
import { since } from "../../shared/freshness";
import { memoized } from "../../shared/memoized";
import { SetName } from "../records/record-set";
import { Reply, replyIn, settles } from "./answers";
import { query, Response } from "./query";
import { DnsServer, parseDnsServer } from "./server-setting";

export { canLookUp, rowsOf } from "./answers";

const LOOK_UP_LIFE_MS = 30_000;

export interface Nameserver {
  /** For messages. */
  name: string;
  /** `onError` hears the code of a server that answers with an error, such as NOTIMP. */
  read(question: SetName, onError?: (code?: string) => void): Promise<Reply | undefined>;
}

/** After silence, an error or an answer that settles nothing, the next server is asked. */
async function askInTurn(servers: DnsServer[], question: SetName, recursive: boolean) {
  let heard: Response | undefined;
  for (const server of servers) {
    const response = await query(server, question, recursive);
    const reply = replyIn(response);
    if (reply && settles(reply, question)) return { reply };
    heard = response ?? heard;
  }
  return { heard };
}

const reachedAt = (name: string, servers: DnsServer[], recursive = false): Nameserver => ({
  name,
  async read(question, onError) {
    const { reply, heard } = await askInTurn(servers, question, recursive);
    if (heard) onError?.(heard.rcode);
    return reply;
  },
});

export class LiveDns {
  readonly resolver: Nameserver;
  /** The resolvers did not answer, as where port 53 is blocked. Checks then stop asking. */
  isSilent = false;
  private readonly lookUps = memoized((key) => new SharedRead(() => this.resolve(JSON.parse(key) as SetName)));

  /** Without `nameserverPort`, the resolvers also stand in for every zone's nameservers. */
  constructor(
    private readonly resolvers: DnsServer[],
    private readonly nameserverPort?: number,
  ) {
    this.resolver = reachedAt(this.address, resolvers, true);
  }

  static at(server: DnsServer | "system"): LiveDns {
    return server === "system"
      ? new LiveDns(
          getServers().flatMap((text) => parseDnsServer(text) ?? []),
          53,
        )
      : new LiveDns([server]);
  }

  get address(): string {
    return this.resolvers.map(({ host, port }) => `${host} port ${port}`).join(", ");
  }

  /** Through a resolver, whose answer may be cached. Asking it for a record too early makes it cache the absence. */
  lookUp(name: string, type: string): Promise<string[] | undefined> {
    return this.lookUps(JSON.stringify({ name, type })).get(since(Date.now() - LOOK_UP_LIFE_MS));
  }

  /** `expected` gives their names when DNS does not, as for a domain that was registered just now. */
  async nameserversOf(domain: string, expected: () => Promise<string[]>): Promise<Nameserver[]> {
    if (this.nameserverPort === undefined) return this.nameserversNamed([]);
    const found = (await this.lookUp(domain, "NS"))?.map((name) => name.slice(0, -1));
    return this.nameserversNamed(found?.length ? found : await expected());
  }

  async nameserversNamed(names: readonly string[]): Promise<Nameserver[]> {
    const port = this.nameserverPort;
    if (port === undefined) return [this.resolver];
    return Promise.all(
      names.toSorted().map(async (name) => {
        const addresses = await Promise.all(["A", "AAAA"].map(async (type) => (await this.lookUp(name, type)) ?? []));
        return reachedAt(
          name,
          addresses.flat().map((host) => ({ host, port })),
        );
      }),
    );
  }

  private async resolve(question: SetName): Promise<string[] | undefined> {
    const isHeard = ({ reply, heard }: { reply?: Reply; heard?: Response }) => (reply ?? heard) !== undefined;
    const asked = await askInTurn(this.resolvers, question, true);
    // A resolver that waits for one domain's dead nameservers is not silent itself.
    this.isSilent = !isHeard(asked) && !isHeard(await askInTurn(this.resolvers, { name: ".", type: "NS" }, true));
    const { name, type } = question;
    const rows = asked.reply?.rows.filter((row) => row.type === type && (type !== "CNAME" || row.name === name));
    return rows?.map(({ value }) => value);
  }
}
