import * as z from "zod";
import * as shapes from "../api/shapes/vps";
import { parseHostName } from "../dns/records/names";
import { defineDataSource } from "../framework/resource/data-source";
import { field } from "../framework/resource/field";
import { id, parsed } from "../framework/resource/input-types";
import { found, idOrLookUp, listOf } from "./common";

export default [
  defineDataSource({
    name: "getVpsProducts",
    description: "The VPS plans and everything that can be ordered with them.",
    result: shapes.VpsCatalogue,
    read: (api) => api.vps.products(),
  }),
  defineDataSource({
    name: "getVpsImages",
    description: "The operating system images.",
    result: listOf("images", shapes.VpsImage),
    read: async (api) => ({ images: await api.vps.images() }),
  }),
  defineDataSource({
    name: "getVpsInstances",
    description: "The account's servers.",
    result: listOf("instances", shapes.VpsSummary),
    read: async (api) => ({ instances: await api.vps.list() }),
  }),
  defineDataSource({
    name: "getVpsInstance",
    description: "One server, by id or by host name.",
    args: z.object({
      vpsId: field(id.optional(), "The server's id."),
      hostname: field(parsed(parseHostName).optional(), "The server's host name."),
    }),
    example: { hostname: "web.example.com" },
    result: shapes.VpsInstance,
    async read(api, { vpsId, hostname }) {
      const known = await idOrLookUp("server", vpsId, hostname, async () =>
        (await api.vps.list()).map((row) => [row.vpsId, row.hostname]),
      );
      return found(await api.vps.find(known), `server ${known}`);
    },
  }),
  defineDataSource({
    name: "getSshKeys",
    description: "The account's SSH keys. Their path in the API is a guess, which `mijnhost:sshKeysPath` corrects.",
    result: listOf("sshKeys", shapes.SshKeySummary),
    read: async (api) => ({ sshKeys: await api.sshKeys.list() }),
  }),
  defineDataSource({
    name: "getVpsBackups",
    description: "The backups of a server.",
    args: z.object({ vpsId: field(id, "The server's id.") }),
    example: { vpsId: "1001" },
    result: listOf("backups", shapes.VpsBackup),
    read: async (api, { vpsId }) => ({ backups: await api.vps.backups(vpsId) }),
  }),
];
