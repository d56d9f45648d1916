// What is done on a server. It needs only a POSIX shell there, and no path or content is ever shell text.
import { randomBytes } from "node:crypto";
import { MijnHostError } from "../shared/errors";
import { PROGRESS_GAP_MS } from "../shared/pace";
import { Session } from "./session";

const STEP_MS = 120_000;
const MOST_BYTES_READ = 2 ** 20;
const TAIL = { bytes: 8192, lines: 20 };
const STOPPING_MS = 3000;

/** The size is compared, since a connection that breaks looks like the end of the input. */
const WRITE_FILE = `
set -eC
IFS= read -r path; read -r mode size
case $path in /*) ;; *) path=$HOME/$path ;; esac
if [ -d "$path" ]; then echo "It is a folder" >&2; exit 1; fi
(umask 022; mkdir -p "\${path%/*}/")
part=\${path%/*}/.mijnhost-$$.part
trap "rm -f \\"\\$part\\"" EXIT
umask 077
cat > "$part"
[ $(wc -c < "$part") -eq "$size" ]
chmod "$mode" "$part"
mv -f "$part" "$path"`;

const READ_KEYS = `keys=$HOME/.ssh/authorized_keys; [ ! -e "$keys" ] || cat "$keys"`;
const APPEND_KEYS = `umask 077; mkdir -p "$HOME/.ssh" && cat >> "$HOME/.ssh/authorized_keys"`;

/** A further line of input stops the script and all that it has started, as sshd gives each command a process group. */
const RUN_SCRIPT = `
IFS= read -r name; script=$HOME/$name
exec 3<&0
(read -r word <&3 && { rm -f "$script"; kill 0; }) >/dev/null 2>&1 &
watcher=$!
"$script" </dev/null 2>&1 3<&-
status=$?
kill $watcher 2>/dev/null; rm -f "$script"
exit $status`;

/** Undefined if `work` takes longer. */
async function within<T>(ms: number, work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  let giveUp = () => {};
  const late = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));
  const timer = setTimeout(giveUp, signal?.aborted ? 0 : ms);
  signal?.addEventListener("abort", giveUp);
  return Promise.race([work, late]).finally(() => (clearTimeout(timer), signal?.removeEventListener("abort", giveUp)));
}

/** The end of some output, in whole lines: redaction would not know a part of a secret. */
class Tail {
  private kept = Buffer.alloc(0);
  private isCut = false;

  add(chunk: Buffer): void {
    const all = Buffer.concat([this.kept, chunk]);
    this.isCut ||= all.length > TAIL.bytes;
    this.kept = all.subarray(-TAIL.bytes);
  }

  /** Without `isOver`, a last line that has no end yet is left out. */
  lines(isOver = true): string[] {
    const lines = this.kept
      .toString()
      .split(/[\r\n]+/)
      .slice(Number(this.isCut), isOver ? undefined : -1);
    return lines.filter((line) => line.trim() !== "").slice(-TAIL.lines);
  }
}

async function run(session: Session, what: string, program: string, given: Buffer = Buffer.alloc(0)): Promise<Buffer> {
  const [output, errors] = [[] as Buffer[], new Tail()];
  let size = 0;
  const work = async () => {
    const { input, ended } = await session.start(program, (chunk, isError) => {
      if (isError) errors.add(chunk);
      else if ((size += chunk.length) <= MOST_BYTES_READ) output.push(chunk);
    });
    input.end(given);
    return ended;
  };
  const status = await within(STEP_MS, work());
  if (status === 0 && size <= MOST_BYTES_READ) return Buffer.concat(output);
  const cause =
    status === undefined ? "The connection broke" : status === 0 ? "It is larger than 1 MB" : errors.lines().join(" ");
  throw new MijnHostError(
    `Cannot ${what} on the server. ${cause || `The exit code is ${status}`}. Correct that, and run again.`,
  );
}

/** It appears whole and with its mode. A path that is not absolute lies in root's home. */
export async function writeFile(session: Session, path: string, content: Buffer, mode: string): Promise<void> {
  const head = Buffer.from(`${path}\n${mode} ${content.length}\n`);
  await run(session, `write ${path}`, WRITE_FILE, Buffer.concat([head, content]));
}

/** As Latin-1, so that every byte of other people's lines goes back as it came. */
export async function readAuthorizedKeys(session: Session): Promise<string[]> {
  // A login script may print something first, and a slow line may cut the end off. Neither must end up in the file.
  const mark = randomBytes(8).toString("hex");
  const output = await run(
    session,
    "read authorized_keys",
    `set -e; printf %s ${mark}; ${READ_KEYS}; printf %s ${mark}`,
  );
  const [, text = "", rest] = output.toString("latin1").split(mark);
  if (rest === undefined) throw new MijnHostError("Only a part of authorized_keys arrived from the server. Run again.");
  return text.split("\n");
}

export async function appendAuthorizedKeys(session: Session, text: string): Promise<void> {
  await run(session, "add to authorized_keys", APPEND_KEYS, Buffer.from(text));
}

export const writeAuthorizedKeys = (session: Session, text: string): Promise<void> =>
  writeFile(session, ".ssh/authorized_keys", Buffer.from(text, "latin1"), "600");

interface Watching {
  deadline: number;
  signal: AbortSignal;
  progress: (message: string) => void;
  /** Takes the secrets out of its output. */
  hide: (output: string) => string;
}

/** Throws unless it ends with the exit code 0. A script without a `#!` line stops at its first failing command. */
export async function runScript(session: Session, script: string, { deadline, signal, progress, hide }: Watching) {
  const name = `.mijnhost-script-${randomBytes(6).toString("hex")}`;
  await writeFile(session, name, Buffer.from(script.startsWith("#!") ? script : `#!/bin/sh -e\n${script}\n`), "700");
  const [tail, startedAt] = [new Tail(), Date.now()];
  const seconds = () => Math.round((Date.now() - startedAt) / 1000);
  const { input, ended } = await session.start(RUN_SCRIPT, (chunk) => tail.add(chunk));
  input.write(`${name}\n`);
  const report = () =>
    progress(`The script has run for ${seconds()} s. ${hide(tail.lines(false).at(-1) ?? "")}`.trim());
  const reports = setInterval(report, PROGRESS_GAP_MS);
  const result = await within(
    deadline - Date.now(),
    ended.then((status) => ({ status })),
    signal,
  );
  clearInterval(reports);
  if (result?.status === 0) return;
  if (!result) input.write("stop\n");
  const { status } = result ?? { status: await within(STOPPING_MS, ended) };
  const ending = typeof status === "number" ? `the exit code ${status}` : `the signal ${status}`;
  const outcome = !result
    ? `The script was stopped after ${seconds()} s${status === undefined ? "" : `, and ended with ${ending}`}. ${signal.aborted ? "The run was cancelled." : "To give it longer, raise customTimeouts."}`
    : status === undefined
      ? "The connection ended before the script did, so that may still be running. Look on the server before you run again. If the script restarts the server, use `mijnhost vps restart` instead."
      : `The script failed with ${ending}.`;
  const lines = hide(tail.lines(result !== undefined).join("\n")).replace(/^(?=.)/gm, "  ");
  throw new MijnHostError(
    [outcome, ...(lines.length > 0 ? ["Its last lines were:", lines] : []), "The next `pulumi up` runs it again."].join(
      "\n",
    ),
  );
}
