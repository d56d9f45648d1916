// What is left to do on a server, and the lines that say so.
import { hasUnknown } from "../../framework/resource/inputs";
import { Note, note, warning } from "../../framework/resource/steps";
import { digestOf } from "../../shared/digest";
import { excerpt } from "../../shared/excerpt";
import { isObject } from "../../shared/json";
import { fingerprintOf, parsePublicKey } from "../../ssh/public-key";
import { Inputs, SetupContext, SetupState } from "./fields";

type File = NonNullable<Inputs["files"]>[number];
export type Done = Pick<SetupState["owned"], "ensuredKeys" | "written" | "ran">;

export const digestOfFile = ({ mode, content }: File) => digestOf(`${mode} ${content}`, 64);

export function workLeft({ authorizedKeys = [], files = [], script }: Partial<Inputs>, done: Done) {
  const unwritten = files.filter((file) => done.written?.[file.path] !== digestOfFile(file));
  const isCurrent = unwritten.length === 0 && done.ran === digestOf(script ?? "", 64);
  return {
    keys: done.ensuredKeys?.toSorted().join() !== authorizedKeys.toSorted().join(),
    files: unwritten,
    script: isCurrent ? undefined : script || undefined,
  };
}

export const droppedPaths = ({ files = [] }: Partial<Inputs>, done: Done): string[] =>
  Object.keys(done.written ?? {}).filter((path) => !files.some((file) => file.path === path));

export const leaving = (path: string): string => `Leaves ${path} on the server, and no longer manages it.`;

function describeKeys({ inputs, state }: SetupContext, done: Done): Note[] {
  const { authorizedKeys: wanted = [] } = inputs;
  const { ensuredKeys: before = [] } = done;
  const named = (line: string) => `${fingerprintOf(parsePublicKey(line))} ${parsePublicKey(line).comment}`.trim();
  const going = before.filter((line) => !wanted.includes(line));
  return [
    ...wanted
      .filter((line) => !before.includes(line))
      .map((line) => note(`Lets this key log in as root: ${named(line)}`)),
    ...going.map((line) =>
      state.owned.addedKeys?.includes(line)
        ? note(`Removes this key from the server: ${named(line)}`)
        : warning(`This key can still log in, as it was on the server before this resource listed it: ${named(line)}`),
    ),
  ];
}

export function describeWork(context: SetupContext, done: Done): Note[] {
  const { inputs, known, given, isSecret } = context;
  const left = workLeft(inputs, done);
  const unknown = (says: string) => note(says, { unknown: true });
  const [first = "", ...rest] = inputs.script?.replace(/^#!.*\s*/, "").split("\n") ?? [];
  const script = isSecret("script") ? "." : `, which ${rest.length > 0 ? "starts with" : "is"}: ${excerpt(first)}`;
  return [
    ...(known("authorizedKeys") ? describeKeys(context, done) : [unknown("The keys are not known yet.")]),
    ...left.files.map(({ path, mode }) => note(`Writes ${path} with the mode ${mode}.`)),
    ...(known("files")
      ? droppedPaths(inputs, done).map((path) => note(leaving(path)))
      : [unknown(`Writes these files if they change, which is not known yet: ${pathsIn(context.partlyKnown.files)}.`)]),
    ...(given("script") && (left.script || !known("script", "files"))
      ? [known("script") ? note(`Runs the script as root${script}`) : unknown("Runs a script that is not known yet.")]
      : []),
  ];
}

const pathsIn = (files: unknown) =>
  [files]
    .flat()
    .map((file) =>
      isObject(file) && typeof file.path === "string" && !hasUnknown(file.path) ? file.path : "(not known yet)",
    )
    .join(", ");
