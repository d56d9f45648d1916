// The one login of a run: keys, then files, then the script. State notes each before and after it is done.
import { ServerFact } from "../../facts/server";
import { Patch, Sender } from "../../framework/resource/steps";
import { digestOf } from "../../shared/digest";
import { runScript, writeFile } from "../../ssh/shell";
import { Inputs, Outputs, Owned, SetupContext } from "./fields";
import { ensureKeys, ownKeyLine } from "./keys";
import { logIn } from "./login";
import { hiderOf } from "./secrets";
import { digestOfFile, Done, workLeft } from "./work";

export function visitOf({ program, inputs }: SetupContext): Partial<Owned> {
  const server = program.find(ServerFact, inputs.vpsId ?? "");
  return { visitedAt: Date.now(), afterReinstall: server && (server.reinstalledAt ?? 0) };
}

export function setUp(context: SetupContext, address: string, done: Done, reinstalledAt?: number) {
  const inputs = context.inputs as Inputs;
  const { port, authorizedKeys, privateKeyPem, rootPassword, hostKey: pinned, files = [] } = inputs;
  const { owned } = context.state;
  const key = owned.key as string;
  const left = workLeft(inputs, done);
  return async ({ api: { pace }, deadline, progress }: Sender, save: (patch: Patch<Owned, Outputs>) => void) => {
    const login = {
      address,
      port,
      privateKeys: [key, privateKeyPem ?? []].flat(),
      password: rootPassword || undefined,
    };
    const trust = { pinned, remembered: owned.login?.hostKey, reinstalledAt };
    const session = await logIn(login, trust, { pace, deadline, progress });
    const { hostKey } = session;
    const isWiped = reinstalledAt !== undefined && hostKey !== owned.login?.hostKey;
    const addedKeys = isWiped ? [] : (owned.addedKeys ?? []);
    save({ owned: { ...done, addedKeys, login: { address, port, hostKey }, ...visitOf(context) }, seen: { hostKey } });
    try {
      save({ owned: { ensuredKeys: undefined } });
      const noteKeys = (lines: string[]) => save({ owned: { addedKeys: lines } });
      await ensureKeys(session, [ownKeyLine(key), ...authorizedKeys], addedKeys, noteKeys);
      save({ owned: { ensuredKeys: authorizedKeys } });
      const written = { ...done.written };
      for (const file of left.files) {
        save({ owned: { written: { ...written, [file.path]: "" }, ran: undefined } });
        await writeFile(session, file.path, Buffer.from(file.content), file.mode);
        written[file.path] = digestOfFile(file);
        save({ owned: { written: { ...written } } });
      }
      if (!left.script) return;
      save({ owned: { ran: undefined } });
      const texts = [...files.map(({ content }) => content), ...(context.isSecret("script") ? [left.script] : [])];
      const hide = hiderOf(
        [...texts, rootPassword ?? "", key, privateKeyPem ?? ""],
        files.map(({ path }) => path),
      );
      await runScript(session, left.script, { deadline, progress, hide, signal: pace.signal });
      save({ owned: { ran: digestOf(left.script, 64) } });
    } finally {
      session.close();
    }
  };
}
