// Waits until a server takes a login, and decides which host key to trust.
import { MijnHostError } from "../../shared/errors";
import { Pace, PROGRESS_GAP_MS } from "../../shared/pace";
import { Login, LoginFailure, Session } from "../../ssh/session";

const BOOT_PATIENCE_MS = 600_000;
/** A new server may take connections before it has its password. More tries than this could get us banned. */
const MOST_DENIALS = 4;
const DENIAL_PAUSE_MS = 15_000;
/** A host key that is still there this long after a reinstall has survived it, or the reinstall never came. */
const REINSTALL_MS = 900_000;

export const WAYS_IN =
  "Give privateKeyPem a key that the server takes. Or raise rootPasswordVersion on the Vps, and give its currentRootPassword as rootPassword; that works only if the server allows password logins. If it takes neither, log in on its console in the control panel, and add your key to /root/.ssh/authorized_keys.";

export interface Trust {
  /** The input, which nothing overrides. */
  pinned?: string;
  /** From the last login. */
  remembered?: string;
  /** The time of a reinstall since then. */
  reinstalledAt?: number;
}

interface Waiting {
  pace: Pace;
  deadline: number;
  progress: (message: string) => void;
}

const refusalOfKey = (where: string, found: string, expected: string) =>
  new MijnHostError(
    `Nothing was sent to ${where}: it has another host key than ${expected}. Either the server was reinstalled, or someone else answers at its address. Compare the key with /etc/ssh/ssh_host_*_key.pub on the server's console. If it is right, set hostKey: "${found}".`,
  );

function describeWait(failure: LoginFailure): string {
  if (failure.cause === "unreachable") return failure.detail;
  return failure.cause === "denied" ? "it refuses the login" : "it still has the host key from before its reinstall";
}

export async function logIn(
  login: Omit<Login, "trusts">,
  { pinned, remembered, reinstalledAt }: Trust,
  { pace, deadline, progress }: Waiting,
): Promise<Session> {
  const where = `${login.address} port ${login.port}`;
  const expected = pinned ?? (reinstalledAt === undefined ? remembered : undefined);
  const oldKeyGoesBy = reinstalledAt === undefined ? 0 : reinstalledAt + pace.scaled(REINSTALL_MS);
  const isOld = (hostKey: string) => hostKey === remembered && Date.now() < oldKeyGoesBy;
  const trusts = (hostKey: string) => !isOld(hostKey) && hostKey === (expected ?? hostKey);
  const startedAt = Date.now();
  const giveUpAt = Math.min(deadline, Math.max(startedAt, oldKeyGoesBy) + pace.scaled(BOOT_PATIENCE_MS));
  for (let poll = 0, denials = 0, reportedAt = 0; ; poll++) {
    const mayBeOld = Date.now() < oldKeyGoesBy;
    const result = await Session.open({ ...login, expectedKey: pinned ?? remembered, trusts });
    if (result instanceof Session) return result;
    if (result.cause === "untrusted" && !(mayBeOld && result.hostKey === remembered))
      throw refusalOfKey(where, result.hostKey, pinned ? "the input hostKey" : "at the last login");
    if (result.cause === "denied" && ++denials === MOST_DENIALS)
      throw new MijnHostError(`${where} refuses the login as root. ${WAYS_IN}`);
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    if (Date.now() >= giveUpAt)
      throw new MijnHostError(
        `${where} took no login within ${seconds} s: ${describeWait(result)}. Check that the server runs, and that its firewall lets this machine reach that port. Then run again.`,
      );
    if (Date.now() - reportedAt >= PROGRESS_GAP_MS) {
      progress(`Waiting for a login at ${where} (${seconds} s): ${describeWait(result)}`);
      reportedAt = Date.now();
    }
    await pace.sleep(result.cause === "denied" ? pace.scaled(DENIAL_PAUSE_MS) : pace.pollDelay(poll));
  }
}
