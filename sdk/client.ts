// `pulumi-mijnhost/client`: the typed API client, for scripts. It needs no Pulumi.
export type { AccountProfileChanges, NewTicket, NewUser, UserChanges } from "../provider/api/account";
export type { CertificateRequest, CsrSubject } from "../provider/api/certificates";
export { MijnHostClient } from "../provider/api/client";
export type { ContactFields } from "../provider/api/contacts";
export type { DomainOrder, DomainUpdate } from "../provider/api/domains";
export { ApiError, UnrecognisedResponse } from "../provider/api/errors";
export type { ApiErrorKind } from "../provider/api/errors";
export type { OrderCorrection } from "../provider/api/orders";
export type { Permission, Permissions } from "../provider/api/permissions";
export type { DnsTemplateFields } from "../provider/api/templates";
export * from "../provider/api/types";
export type { VpsOrder } from "../provider/api/vps";
export { MijnHostError } from "../provider/shared/errors";
export type { GivenSettings as ClientSettings } from "../provider/shared/settings";
