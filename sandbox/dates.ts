export const DAY_MS = 86_400_000;

export const isoDate = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const inDays = (days: number): string => isoDate(Date.now() + days * DAY_MS);
