export const later = (time: string, ms: number) => new Date(Date.parse(time) + ms).toISOString();

export const isPast = (time: string, now: string) => Date.parse(time) <= Date.parse(now);
