import { ApiError, isApiError, UnrecognisedResponse } from "./errors";
import { numericId, optionalId } from "./ids";
import { readOrderId } from "./orders";
import { listAll } from "./paging";
import { decode, toSnakeCase } from "./shapes/decode";
import * as shapes from "./shapes/vps";
import { need, pickText, unwrap } from "./tolerant";
import { path, Transport } from "./transport";
import { VpsBackup, VpsCatalogue, VpsImage, VpsInstance, VpsSummary } from "./types";
import { readImage, readInstance, readSummary } from "./vps-reading";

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
    return (await listAll(this.transport, "/vps/images", ["images"])).map(readImage);
  }

  /** Charges the account at once. Returns the order id, if the answer holds one. */
  async order(order: VpsOrder): Promise<string | undefined> {
    const body = toSnakeCase({
      ...order,
      productId: numericId(order.productId),
      imageId: numericId(order.imageId),
      sshKeyId: optionalId(order.sshKeyId),
      extraSoftware: order.extraSoftware?.map(numericId),
      uplinkSpeed: optionalId(order.uplinkSpeed),
      ddosProtection: optionalId(order.ddosProtection),
    });
    return readOrderId(await this.transport.send("POST", "/vps/order", body));
  }

  async list(): Promise<VpsSummary[]> {
    return (await listAll(this.transport, "/vps/", ["servers", "vps", "vpses", "instances"])).map(readSummary);
  }

  async get(id: string): Promise<VpsInstance> {
    return readInstance(id, await this.transport.get(path`/vps/${id}`));
  }

  /** Like `get`, but undefined when the server is proven gone. */
  async find(id: string): Promise<VpsInstance | undefined> {
    try {
      return await this.get(id);
    } catch (error) {
      if (isApiError(error, "not-found", "rejected") && !(await this.isListed(id, error))) return undefined;
      throw error;
    }
  }

  private async isListed(id: string, denial: ApiError): Promise<boolean> {
    try {
      return (await this.list()).some(({ vpsId }) => vpsId === id);
    } catch (error) {
      if (error instanceof UnrecognisedResponse && denial.kind === "not-found") return false;
      throw error;
    }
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

  /** Wipes the disk. Returns the new root password, if the answer holds one. */
  async reinstall(id: string, imageId: string): Promise<string | undefined> {
    const data = await this.transport.send("POST", path`/vps/${id}/reinstall`, { image_id: numericId(imageId) });
    return pickText(unwrap(data, ["details"]), "root_password");
  }

  /** Takes effect when the billing period ends. */
  cancel(id: string): Promise<unknown> {
    return this.transport.send("DELETE", path`/vps/${id}`);
  }

  undoCancel(id: string): Promise<unknown> {
    return this.transport.send("PUT", path`/vps/${id}/cancel-delete`);
  }

  async backups(id: string): Promise<VpsBackup[]> {
    const rows = await listAll(this.transport, path`/vps/${id}/backups`, ["backups"]);
    return rows.map((raw) => ({ key: need(pickText(raw, "key"), "a backup's key", raw), raw }));
  }

  createBackup(id: string): Promise<unknown> {
    return this.transport.send("POST", path`/vps/${id}/backups`);
  }

  /** Overwrites the disk. `type` is for automatic backups only. */
  restoreBackup(id: string, key: string, type?: "incremental"): Promise<unknown> {
    return this.transport.send("PATCH", path`/vps/${id}/backups`, { key: numericId(key), type });
  }
}
