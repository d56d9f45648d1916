const MOST_NAMES = 5;

/** The first few names of a list, and how many more there are. */
export function someOf(names: string[]): string {
  const more = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
