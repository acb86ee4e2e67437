/** The colours that drawn things share. theme.css has the same for elements. */

/** One for each dancer, in the order in which they arrive. */
export const COLOURS = ["#ff6f4d", "#2ec4b6", "#ffc53d", "#9b7bff", "#ff6fb5", "#4aa8ff", "#8fd14f", "#e8e8f0"];
export const TEACHER = "#8e9bff";
export const DEMONSTRATOR = "#7fd4e8";
export const QUIET = "#b4b8cf";
export const GOOD = "#4ade80";
export const WARN = "#ffc53d";
export const BAD = "#ff5d6c";

/** How good a score from 0 to 100 is, as it is shown. It is also the class that colours it. */
export function tone(score: number | null | undefined): "good" | "warn" | "bad" | "quiet" {
  if (score == null) return "quiet";
  const shown = Math.round(score);
  return shown >= 75 ? "good" : shown >= 45 ? "warn" : "bad";
}

export const scoreColour = (score: number | null): string =>
  ({ good: GOOD, warn: WARN, bad: BAD, quiet: QUIET })[tone(score)];
