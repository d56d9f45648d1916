const BY_BOM: Partial<Record<string, string>> = { fffe: "utf-16le", feff: "utf-16be" };

/** Reads UTF-8, or UTF-16 as Notepad and PowerShell write it. */
export const decodeText = (bytes: Buffer): string => new TextDecoder(BY_BOM[bytes.toString("hex", 0, 2)]).decode(bytes);
