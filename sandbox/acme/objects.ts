// What the authority for free certificates holds. Tests may read and change all of it.

export interface SandboxAcmeAccount {
  id: number;
  /** Of its key, as RFC 7638 defines it. */
  thumbprint: string;
  jwk: Record<string, string>;
  contact: string[];
  status: "valid" | "deactivated";
  createdAt: number;
}

export interface SandboxAuthorization {
  id: number;
  accountId: number;
  /** With `*.` for a wildcard. */
  name: string;
  token: string;
  status: "pending" | "valid" | "invalid";
  expiresAt: number;
  error?: { type: string; detail: string };
  failedAt?: number;
  /** When the authority looks, once the challenge is answered. */
  validatesAt?: number;
}

export interface SandboxAcmeOrder {
  id: number;
  accountId: number;
  /** Sorted. */
  names: string[];
  authorizationIds: number[];
  expiresAt: number;
  profile?: string;
  /** The `renewalId` of the certificate that it succeeds. */
  replaces?: string;
  /** It has been given its CSR. */
  finalized?: boolean;
}

export interface SandboxAcmeCertificate {
  /** That of its order. */
  id: number;
  accountId: number;
  names: string[];
  /** With the intermediate after it. */
  chainPem: string;
  /** Its name in renewal information, as RFC 9773 defines it. */
  renewalId: string;
  issuedAt: number;
  expiresAt: number;
  /** When the authority wants it renewed. */
  windowOpensAt: number;
  revoked: boolean;
  /** The code that its revocation gave, and whose key signed that. */
  revocation?: { reason?: number; signedBy: "account" | "certificate" };
}

export class SandboxAuthority {
  accounts: SandboxAcmeAccount[] = [];
  authorizations: SandboxAuthorization[] = [];
  orders: SandboxAcmeOrder[] = [];
  certificates: SandboxAcmeCertificate[] = [];
  /** Why each request that met a rate limit was refused. */
  rateLimited: string[] = [];
  /** @internal */
  readonly nonces = new Set<string>();
  /** @internal The TXT values that its resolver has seen, by name. */
  readonly cache = new Map<string, { values: string[]; until: number }>();
  /** @internal When each object was made, by its kind and id. */
  readonly madeAt = new Map<string, number>();
  /** @internal What is left of the allowances for nonces and for requests. */
  readonly allowances = new Map<string, { left: number; at: number }>();
  private lastId = 0;

  /** @internal */
  nextId(): number {
    return ++this.lastId;
  }
}
