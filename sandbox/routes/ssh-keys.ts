// The reference names these operations and nothing more, so their fields and answers are made up. The paths lie below `sshKeysPath`.
import * as z from "zod";
import { bodyOf, byId, inListOrder, refuse, Routes } from "../routing";

export const sshKeyRoutes: Routes = {
  "GET ": ({ account, behaviour }) => ({
    ssh_keys: inListOrder(behaviour, account.sshKeys).map(({ id, name, publicKey }) => ({
      id,
      name,
      public_key: publicKey,
    })),
  }),

  "POST "(call) {
    const { name, public_key } = bodyOf(call, { name: z.string().min(1), public_key: z.string().includes(" AAAA") });
    call.account.sshKeys.push({ id: call.account.nextId(), name, publicKey: public_key });
  },

  "DELETE /:id"({ account, param }) {
    const key = byId(account.sshKeys, param) ?? refuse("SSH key not found");
    account.sshKeys = account.sshKeys.filter((other) => other !== key);
  },
};
