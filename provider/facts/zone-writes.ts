// What resources write to zones. Each fact stands under the zone's domain.
import { ValidationRow } from "../dns/records/validation-rows";
import { LastWrite } from "../dns/writer/last-write";
import { fact } from "../framework/program/fact";

/** Published by each resource that declares or owns records in the zone. */
export const WritesToZoneFact = fact<Record<never, never>>();

/** A resource's last write, which reads of the zone may still lack. */
export const LastWriteFact = fact<{ lastWrite: LastWrite }>();

/** The validation records that a certificate owns in the zone. */
export const ValidationRowsFact = fact<{ rows: readonly ValidationRow[] }>();
