// The effects of a delete as anyone may read them: in plain state, and in the lines of a takeover.
import { accountTag, SavedDelete } from "../format/saved-delete";
import { keyDigest, RemoteObject } from "../program/remote-object";
import { Context } from "../resource/context";
import { where } from "../resource/field";
import { DeleteEffect, deleteEffectsOf } from "../resource/lifecycle";
import { Operation } from "./operation";
import { Saved } from "./saved-state";

function publicEffects(operation: Operation, state: Saved, isSecret: Context["isSecret"]): DeleteEffect[] {
  const secretInputs = Object.values(where(state.declared, operation.isSecret));
  const hide = operation.redaction.forState(secretInputs.filter((value) => typeof value === "string"));
  return deleteEffectsOf(operation.resource, state, isSecret).map(({ object, secret, says, loses, saves }) => {
    const isPublic = object !== undefined && !secret && hide(object.name) === object.name;
    return { object: isPublic ? object : undefined, says: hide(says), loses, saves };
  });
}

export const publicObjects = (operation: Operation, state: Saved, isSecret = operation.isSecret): RemoteObject[] =>
  publicEffects(operation, state, isSecret).flatMap(({ object }) => object ?? []);

export function savedDelete(operation: Operation, state: Saved, isSecret = operation.isSecret): SavedDelete {
  return {
    account: accountTag(state.account),
    holdings: publicEffects(operation, state, isSecret).map(({ object, ...effect }) => ({
      object: object?.name,
      key: object && keyDigest(object),
      ...effect,
    })),
  };
}
