import { randomBytes } from "node:crypto";
import * as z from "zod";
import { IMAGES } from "../catalogue";
import { dialectOf } from "../dialects";
import { SandboxServer } from "../objects";
import { bodyOf, byId, Call, refuse, Routes, success } from "../routing";
import { refuseTakenHostname } from "./vps-order";

function serverOf({ account, param }: Call): SandboxServer {
  if (!/^\d+$/.test(param)) refuse("No valid VPS ID provided");
  return byId(account.servers, param) ?? refuse("No access to this VPS");
}

function idleServer(call: Call): SandboxServer {
  const server = serverOf(call);
  return server.lockedUntil > Date.now() ? refuse("The VPS is locked") : server;
}

const change = (changes: Partial<SandboxServer>) => (call: Call) => void Object.assign(idleServer(call), changes);

function startTask(call: Call): SandboxServer {
  return Object.assign(idleServer(call), { lockedUntil: Date.now() + call.behaviour.taskMs });
}

const newPassword = () => `sandbox-${randomBytes(9).toString("hex")}`;

export const vpsRoutes: Routes = {
  "GET /vps": (call) => dialectOf(call).servers(call, call.account.servers),
  "GET /vps/images": (call) => dialectOf(call).images(call),
  "GET /vps/:id": (call) => dialectOf(call).server(call, serverOf(call)),

  "PUT /vps/:id"(call) {
    const { addresses } = idleServer(call);
    for (const { ip, reverse } of bodyOf(call, {
      "ip-addresses": z.array(z.object({ ip: z.string(), reverse: z.string() })),
    })["ip-addresses"]) {
      (addresses.find((address) => address.ip === ip) ?? refuse("Unknown IP address")).reverse = reverse;
    }
  },

  "PUT /vps/:id/hostname"(call) {
    const server = idleServer(call);
    const { hostname } = bodyOf(call, { hostname: z.string().min(1) });
    refuseTakenHostname(call, hostname, server.id);
    server.hostname = hostname;
  },

  "POST /vps/:id/start": change({ running: true }),
  "POST /vps/:id/restart": change({ running: true }),
  "POST /vps/:id/stop": change({ running: false }),
  "POST /vps/:id/poweroff": change({ running: false }),

  "PUT /vps/:id/rescue"(call) {
    const { enable } = bodyOf(call, { enable: z.boolean() });
    idleServer(call).rescue = enable;
    return enable ? { password: newPassword() } : undefined;
  },

  "POST /vps/:id/reset-password": (call) => ({ password: (idleServer(call).rootPassword = newPassword()) }),

  "POST /vps/:id/reinstall"(call) {
    serverOf(call);
    const image = byId(IMAGES, bodyOf(call, { image_id: z.int() }, "Image errors").image_id) ?? refuse("Image errors");
    const server = startTask(call);
    Object.assign(server, {
      imageId: image.id,
      rootPassword: newPassword(),
      reinstalls: server.reinstalls + 1,
      running: true,
    });
    return success({ status: "200", details: { root_password: server.rootPassword } });
  },

  "DELETE /vps/:id"(call) {
    const server = serverOf(call);
    server.cancelled = server.cancelled ? refuse("The VPS is already cancelled") : true;
  },

  "PUT /vps/:id/cancel-delete"(call) {
    const server = serverOf(call);
    server.cancelled = server.cancelled ? false : refuse("The VPS is not cancelled");
  },

  "GET /vps/:id/backups": (call) => ({ backups: serverOf(call).backups.map((key) => ({ key })) }),
  "POST /vps/:id/backups": (call) => void startTask(call).backups.push(call.account.nextId()),

  "PATCH /vps/:id/backups"(call) {
    const { key } = bodyOf(call, { key: z.int(), type: z.literal("incremental").optional() });
    if (!serverOf(call).backups.includes(key)) refuse("Backup not found");
    startTask(call);
  },
};
