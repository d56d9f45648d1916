import { digestOf } from "../../shared/digest";

/** Something in the account that a resource can own, such as a server or one DNS value. */
export interface RemoteObject {
  /** Tells it from every other object. State saves its digest, so its type and id may never change. */
  readonly key: ObjectKey;
  /** The words for it in a message, which may. But a review matches a takeover by them, and calls other words a loss. */
  readonly name: string;
  readonly isPaid?: boolean;
}

export type ObjectKey = string & { readonly brand: "ObjectKey" };

/** Each type of object has one function that calls this, such as `serverObject(id)`. */
export const remoteObject = (type: string, id: readonly string[], name: string): RemoteObject => ({
  key: JSON.stringify([type, ...id]) as ObjectKey,
  name,
});

/** The form of the key that leaves the process: in state, and to other providers. */
export const keyDigest = ({ key }: RemoteObject): string => digestOf(key, 12);
