import { asText, pick, pickText } from "../shared/json";
import { isApiError } from "./errors";
import { numericId, optionalId } from "./ids";
import { checkNameText } from "./names";
import { listAll } from "./paging";
import { readOrderId } from "./readings/orders";
import { outline } from "./readings/paths";
import { readBackup, readImage, readInstance, readSummary, readTasks, VpsTasks } from "./readings/servers";
import { decode, toSnakeCase } from "./shapes/decode";
import * as shapes from "./shapes/vps";
import { path, Transport } from "./transport";
import { VpsBackup, VpsCatalogue, VpsImage, VpsInstance, VpsSummary } from "./types";

export interface VpsOrder {
  productId: string;
  imageId: string;
  hostname: string;
  sshKeyId?: string;
  rootPassword?: string;
  /** Totals, not extras above the plan. */
  customizations?: { disk?: number; cores?: number; ram?: number; ipv4?: number; snapshots?: number; traffic?: number };
  extraSoftware?: string[];
  backupsuiteStorage?: number;
  uplinkSpeed?: string;
  ddosProtection?: string;
}

export class VpsApi {
  /** @internal */
  constructor(private readonly transport: Transport) {}

  async products(): Promise<VpsCatalogue> {
    return decode(shapes.VpsCatalogue, await this.transport.get("/vps/products"));
  }

  async images(): Promise<VpsImage[]> {
    const rows = await listAll(this.transport, "/vps/images", "list.images");
    return rows.map((row) => readImage(this.transport.reader, row));
  }

  /** Charges the account at once. Returns the order id, if the answer holds one. */
  async order(order: VpsOrder): Promise<string | undefined> {
    const body = toSnakeCase({
      ...order,
      hostname: checkNameText(order.hostname),
      productId: numericId(order.productId),
      imageId: numericId(order.imageId),
      sshKeyId: optionalId(order.sshKeyId),
      extraSoftware: order.extraSoftware?.map(numericId),
      uplinkSpeed: optionalId(order.uplinkSpeed),
      ddosProtection: optionalId(order.ddosProtection),
    });
    return readOrderId(this.transport.reader, await this.transport.send("POST", "/vps/order", body));
  }

  async list(): Promise<VpsSummary[]> {
    const rows = await listAll(this.transport, "/vps/", "list.servers");
    return rows.map((row) => readSummary(this.transport.reader, row));
  }

  async get(id: string): Promise<VpsInstance> {
    return readInstance(this.transport.reader, id, await this.transport.get(path`/vps/${id}`));
  }

  /** Like `get`, but undefined when the server is proven gone. */
  async find(id: string): Promise<VpsInstance | undefined> {
    try {
      return await this.get(id);
    } catch (error) {
      if (!isApiError(error, "not-found", "rejected")) throw error;
      // A list that cannot be read proves nothing, so its error stands.
      if ((await this.list()).some(({ vpsId }) => vpsId === id)) throw error;
      return undefined;
    }
  }

  /** @internal */
  async tasks(id: string): Promise<VpsTasks> {
    return readTasks(this.transport.reader, await this.transport.get(path`/vps/${id}`));
  }

  async setHostname(id: string, hostname: string): Promise<void> {
    await this.transport.send("PUT", path`/vps/${id}/hostname`, { hostname }, "always");
  }

  async setReverseDns(id: string, addresses: { ip: string; reverse: string }[]): Promise<void> {
    await this.transport.send("PUT", path`/vps/${id}`, { "ip-addresses": addresses }, "always");
  }

  start(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/start`, undefined, "always");
  }

  /** Asks the operating system to shut down. */
  stop(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/stop`, undefined, "always");
  }

  /** Cuts the power. */
  powerOff(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/poweroff`, undefined, "always");
  }

  restart(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/restart`);
  }

  /** Enabling reboots the server; the answer holds a temporary password. */
  setRescueMode(id: string, enable: boolean): Promise<unknown> {
    return this.transport.send("PUT", path`/vps/${id}/rescue`, { enable });
  }

  /** The answer holds the new password, which is shown once. */
  resetPassword(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/reset-password`);
  }

  /** @internal The password in the answer to a reset or to rescue mode. */
  passwordIn(answer: unknown): { password?: string; whyNone?: string } {
    const { reader } = this.transport;
    const password = reader.optional("newPassword.text", answer, asText);
    const keys = outline(answer).map(reader.redact).join(", ") || "(none)";
    const whyNone = `The API's answer has these keys: ${keys}. Give the one that holds a password as "newPassword.text" in mijnhost:responseMap.`;
    return password === undefined ? { whyNone } : { password };
  }

  /** Wipes the disk. Returns the new root password, if the answer holds one. */
  async reinstall(id: string, imageId: string): Promise<string | undefined> {
    const data = await this.transport.send("POST", path`/vps/${id}/reinstall`, { image_id: numericId(imageId) });
    return pickText(pick(data, "details"), "root_password") ?? pickText(data, "root_password");
  }

  /** Takes effect when the billing period ends. */
  cancel(id: string): Promise<unknown> {
    return this.transport.send("DELETE", path`/vps/${id}`);
  }

  undoCancel(id: string): Promise<unknown> {
    return this.transport.send("PUT", path`/vps/${id}/cancel-delete`);
  }

  async backups(id: string): Promise<VpsBackup[]> {
    const rows = await listAll(this.transport, path`/vps/${id}/backups`, "list.backups");
    return rows.map((raw) => readBackup(this.transport.reader, raw));
  }

  createBackup(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/backups`);
  }

  /** Overwrites the disk. `type` is for automatic backups only. */
  restoreBackup(id: string, key: string, type?: "incremental"): Promise<unknown> {
    return this.transport.send("PATCH", path`/vps/${id}/backups`, { key: numericId(key), type });
  }
}
