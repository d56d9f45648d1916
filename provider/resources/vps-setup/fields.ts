import { posix } from "node:path";
import * as z from "zod";
import { CONTROL } from "../../dns/records/text-values";
import { PlanContext } from "../../framework/resource/context";
import { field, nested, output } from "../../framework/resource/field";
import { asSet, id, int, parsed, text, textUpTo } from "../../framework/resource/input-types";
import { Step } from "../../framework/resource/steps";
import { parseSshKey } from "../../ssh/private-key";
import { bareKey, keyLine, parsePublicKey } from "../../ssh/public-key";

const MOST_ITEMS = 100;
const MOST_CONTENT = 1_000_000;
const LONGEST_SCRIPT = 100_000;

const VpsSetupFile = nested("VpsSetupFile", "A file on the server. It belongs to root.", {
  path: field(
    text
      .refine(
        (path) => /^\/.*[^/]$/.test(path) && !CONTROL.test(path),
        "must be a file's full path, such as /etc/ssl/site.pem",
      )
      .transform((path) => posix.normalize(path))
      .refine(
        (path) => path !== "/root/.ssh/authorized_keys",
        "would lock this resource out, as its own key is in that file. Give the keys as authorizedKeys",
      ),
    "Its full path. Its folder is made if needed.",
  ),
  content: field(z.string(), "Its text, which is written exactly as it is."),
  mode: field(
    z
      .string({ error: 'must be in quotes, such as "0644"' })
      .trim()
      .regex(/^(0o?)?[0-7]{3,4}$/, 'must be in octal, such as "0644"')
      .transform((mode) => mode.replace("o", "").slice(-4).padStart(4, "0"))
      .default("0600"),
    "Its permissions, in octal and in quotes. By default only root can read it.",
  ),
});

export const inputs = z.object({
  vpsId: field(id, "The server's id. Give the `vpsId` of a `Vps`.", { replaces: true }),
  rootPassword: field(
    z
      .string()
      .max(1000)
      .transform((password) => password.replace(/[\r\n]+$/, ""))
      .optional(),
    "The password for the first login. Give the `currentRootPassword` of the `Vps`. Changing it runs nothing.",
    { secret: true, neverDiffs: true },
  ),
  privateKeyPem: field(
    parsed(parseSshKey, textUpTo(100_000)).optional(),
    "An SSH private key without a passphrase, for a server that has no known password. Changing it runs nothing.",
    { secret: true, neverDiffs: true },
  ),
  port: field(int(1, 65_535).default(22), "The port on which the server takes SSH logins."),
  hostKey: field(
    parsed((line) => bareKey(parsePublicKey(line)), textUpTo(10_000)).optional(),
    "The only host key to accept, also after a reinstall, such as `ssh-ed25519 AAAA...`. If you omit it, the key of the first login is trusted and remembered. Giving another key than that sets the server up anew.",
  ),
  authorizedKeys: field(
    z
      .array(parsed((line) => keyLine(parsePublicKey(line)), textUpTo(10_000)))
      .max(MOST_ITEMS)
      .default([]),
    `Public keys that may log in as root, at most ${MOST_ITEMS}. One that leaves this list is removed only if this resource has added it.`,
    { meaning: asSet },
  ),
  files: field(
    z
      .array(VpsSetupFile)
      .max(MOST_ITEMS)
      .refine((files) => new Set(files.map(({ path }) => path)).size === files.length, "has the same path twice")
      .refine(
        (files) => files.reduce((sum, { content }) => sum + content.length, 0) <= MOST_CONTENT,
        `has more than the limit of ${MOST_CONTENT} characters in all. Let the script download large files`,
      )
      .optional(),
    `Files to write before the script runs: at most ${MOST_ITEMS}, with a million characters in all. One that leaves this list stays on the server.`,
    {
      secret: true,
      // Paths are no secret, and only a script can print a content. `hiderOf` sees to that.
      secretTexts: () => [],
      omissionCounts: true,
      meaning: (files) => asSet(files.map(({ path, mode, content }) => [path, mode, content])),
    },
  ),
  script: field(
    textUpTo(LONGEST_SCRIPT)
      .transform((script) => script.replace(/\r\n?/g, "\n"))
      .optional(),
    `Shell commands to run as root, of at most ${LONGEST_SCRIPT} characters. They run again when they or a file change, and after a reinstall, so they must be safe to repeat. Without a \`#!\` line, \`sh -e\` runs them, which stops at the first command that fails.`,
    { omissionCounts: true },
  ),
});

export const outputs = z.object({
  hostKey: field(
    output,
    "The server's host key, as in `known_hosts`. It is empty after a rehearsal that set nothing up.",
    {
      changesWith: ["hostKey"],
    },
  ),
  privateKeyPem: field(output, "The resource's own key, which logs in as root. It is not the input of this name.", {
    secret: true,
  }),
});

export type Inputs = z.output<typeof inputs>;
export type Outputs = z.output<typeof outputs>;

export interface Owned {
  /** Its own private key. */
  key: string;
  /** The last login. */
  login: { address: string; port: number; hostKey: string };
  /** When it last logged in, or a rehearsal left that out. */
  visitedAt: number;
  /** The time of the last reinstall, as the Vps gave it then; 0 for none. Absent if no Vps was in sight. */
  afterReinstall: number;
  /** The lines that it has added to authorized_keys, or may have. */
  addedKeys: string[];
  /** The lines for which authorized_keys was last brought up to date. */
  ensuredKeys: string[];
  /** By path: the digest of what was written. */
  written: Record<string, string>;
  /** The digest of the script that has succeeded since the last file was written. */
  ran: string;
}

export type SetupContext = PlanContext<Inputs, Outputs, Owned>;
export type SetupState = SetupContext["state"];
export type SetupStep = Step<Owned, Inputs & Outputs>;
