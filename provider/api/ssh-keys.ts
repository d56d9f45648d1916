// The account's SSH keys. The API's reference names these operations and gives no path, so all of this is a guess.
import { MijnHostError } from "../shared/errors";
import { asText } from "../shared/json";
import { ApiError, isApiError, UnrecognisedResponse } from "./errors";
import { numericId } from "./ids";
import { listAll } from "./paging";
import { Transport } from "./transport";
import { SshKeySummary } from "./types";

/** The path gives no list of keys, so our guess of it is probably wrong. */
class NoSshKeyList extends MijnHostError {
  constructor(path: string, cause: MijnHostError) {
    super(
      `GET ${path} gives no list of SSH keys, so nothing is sent there. That path is a guess: if the API's documentation has another, set mijnhost:sshKeysPath. Or leave the account's keys alone, and put a key on a server with the authorizedKeys of a VpsSetup. ${cause.message}`,
    );
  }
}

/** For a command that can do without the keys. A wrong path may fail in any way, also as if the API key were bad. */
export const givesNoKeys = (error: unknown): boolean => error instanceof NoSshKeyList || error instanceof ApiError;

/** `create` and `delete` read the list first, so that no write goes to a path which is something else. */
export class SshKeysApi {
  /** @internal */
  constructor(
    private readonly transport: Transport,
    private readonly path: string,
  ) {}

  async list(): Promise<SshKeySummary[]> {
    const { reader } = this.transport;
    try {
      return (await listAll(this.transport, this.path, "list.sshKeys")).map((row) => ({
        sshKeyId: reader.required("sshKey.id", row, asText),
        name: reader.required("sshKey.name", row, asText),
        publicKey: reader.required("sshKey.publicKey", row, asText),
      }));
    } catch (error) {
      const isNoList = isApiError(error, "rejected", "not-found") || error instanceof UnrecognisedResponse;
      const isNoPage = isApiError(error, "malformed") && (error.status === 404 || error.status === 405);
      throw isNoList || isNoPage ? new NoSshKeyList(this.path, error) : error;
    }
  }

  async create({ name, publicKey }: { name: string; publicKey: string }): Promise<unknown> {
    if (publicKey.includes("PRIVATE KEY"))
      throw new MijnHostError("publicKey is a private key, which must stay with you. Give the line in its .pub file.");
    await this.list();
    return this.transport.send("POST", this.path, { name, public_key: publicKey });
  }

  /** It sends nothing for an id that the list does not show. */
  async delete(sshKeyId: string): Promise<void> {
    if ((await this.list()).some((key) => key.sshKeyId === sshKeyId))
      await this.transport.send("DELETE", `${this.path.replace(/\/$/, "")}/${numericId(sshKeyId)}`);
  }
}
