/** Names and numbers as every page says them. */

/** "zoom_in" as "Zoom in". */
export const spoken = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const plural = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? "" : "s"}`;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** A score; there is none where she could not be seen. */
export const whole = (score: number | null | undefined): string => (score == null ? "–" : String(Math.round(score)));
