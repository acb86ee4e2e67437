/** Reading a lesson's clock, and a drill's. `now` is the server's time; a position is in the lesson's seconds. */

import type { ClapAlong, LessonInfo, Playback, Recording, Teaching } from "../protocol";

export function positionAt({ phase, position, time, speed, end }: Playback, now: number): number {
  return phase === "playing" ? Math.min(position + (now - time) * speed, end) : position;
}

/** The beats of the count-in: the music's own, up to the last one before the dancing starts. */
export function countIn({ cue, counts }: Playback, { tempo, first_beat }: LessonInfo): number[] {
  const beat = 60 / tempo;
  const entry = Math.ceil((cue - first_beat) / beat - 0.01);
  return Array.from({ length: counts }, (_, count) => first_beat + (entry - counts + count) * beat);
}

/** The number to show in a count-in: the beat that has just sounded, and those to come. Empty before the first. */
export function countsLeft(playback: Playback, lesson: LessonInfo, position: number): string {
  const coming = countIn(playback, lesson).filter((beat) => beat > position).length;
  return coming < playback.counts ? String(coming + 1) : "";
}

/** The number to show before a take or an example. */
export const secondsLeft = ({ time, seconds }: Recording | Teaching, now: number): string =>
  String(Math.max(1, Math.ceil(time + seconds - now)));

/** Until a moment after its last click. */
export const isClapping = (clap: ClapAlong | undefined, now: number): boolean =>
  clap?.phase === "playing" && now < clap.time + (clap.beats.at(-1) ?? 0) + 2;
