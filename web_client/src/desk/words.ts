/** Times and titles as the desk says them. */

const ON_TIME = 40; // ms; the camera cannot tell less

/** 75 as "1:15". */
export function clock(seconds: number): string {
  const whole = Math.floor(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

/** The music's beats, counted from 0, as a dancer's counts from 1 to 8. */
export const countOf = (beat: number): number => (((beat % 8) + 8) % 8) + 1;

export function lateness(ms: number | null | undefined): string {
  if (ms == null) return "";
  if (Math.abs(ms) < ON_TIME) return "On time";
  const tens = Math.round(Math.abs(ms) / 10);
  const span = tens < 100 ? `${10 * tens} ms` : `${(Math.round(Math.abs(ms) / 100) / 10).toFixed(1)} s`;
  return `${span} ${ms > 0 ? "late" : "early"}`;
}

/** Lessons' names and titles, to choose from. Two with one title are told apart by their names. */
export function distinct(titles: [string, string][]): [string, string][] {
  const counts = new Map<string, number>();
  for (const [, title] of titles) counts.set(title, (counts.get(title) ?? 0) + 1);
  return titles.map(([name, title]) => [name, counts.get(title) === 1 ? title : `${title} (${name})`]);
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const days = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** From seconds since 1970. */
export const moment = (date: number): string => moments.format(1000 * date);
export const day = (date: number): string => days.format(1000 * date);
