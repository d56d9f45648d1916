// Writes a set of files into a folder, and overwrites nothing.
import { lstatSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MijnHostError } from "../../provider/shared/errors";

/** Contents by path. What is slow to make is given as a function. */
export type Files = Record<string, string | (() => Buffer)>;

export const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

const REMEDY = "Give an empty or new folder.";

/** Pulumi or Node would take these in place of the file that we write. */
const RIVALS: Record<string, string[]> = { "Pulumi.yaml": ["Pulumi.yml", "Pulumi.json"], "index.ts": ["index.js"] };

function refuseFileAsFolder(folder: string): void {
  if (dirname(folder) !== folder) refuseFileAsFolder(dirname(folder));
  const isThere = lstatSync(folder, { throwIfNoEntry: false });
  if (isThere && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new MijnHostError(`Nothing was written: ${folder} is a file. ${REMEDY}`);
}

export function refuseOverwriting(folder: string, files: Files): void {
  const names = Object.keys(files).flatMap((file) => [file, ...(RIVALS[file] ?? [])]);
  for (const parent of new Set(names.map((file) => dirname(resolve(folder, file))))) refuseFileAsFolder(parent);
  const existing = names.filter((file) => lstatSync(join(folder, file), { throwIfNoEntry: false }));
  if (existing.length > 0)
    throw new MijnHostError(`Nothing was written: ${folder} already has ${existing.join(", ")}. ${REMEDY}`);
}

export function writeFiles(folder: string, files: Files): void {
  refuseOverwriting(folder, files);
  const contents = Object.entries(files).map(
    ([file, content]) => [join(folder, file), typeof content === "string" ? content : content()] as const,
  );
  for (const [file, content] of contents) {
    mkdirSync(dirname(file), { recursive: true });
    const isScript = typeof content === "string" && content.startsWith("#!");
    writeFileSync(file, content, { flag: "wx", mode: isScript ? 0o777 : 0o666 });
  }
}
