/** What she is shown at each moment of a lesson. */

import type { Her } from "../her";
import { scoreColour, tone } from "../palette";
import type { LessonInfo, LessonResult, Playback, Progress, Score } from "../protocol";
import type { Card } from "../signs";
import { percent, whole } from "../words";
import { countsLeft, positionAt } from "./clock";

const LISTED = 3;
const ATTEMPTS = 6;
const SCORE_LASTS = 1.5; // s
const NOTICEABLE = 0.12; // s early or late

function practice({ section, speed, loop }: Playback, lesson: LessonInfo): string {
  return [lesson.sections[section]?.name ?? "Whole lesson", `${percent(speed)} speed`, loop && "looping"]
    .filter(Boolean)
    .join(" · ");
}

/** Her latest attempts, each under its date, or its time if that was today. */
function history(progress?: Progress): Pick<Card, "bars" | "barsTitle"> {
  const bars = progress?.attempts.slice(-ATTEMPTS).map(({ date, score }) => {
    const when = new Date(1000 * date);
    const today = when.toDateString() === new Date().toDateString();
    const format: Intl.DateTimeFormatOptions = today
      ? { timeStyle: "short", hourCycle: "h23" }
      : { day: "numeric", month: "short" };
    return { label: when.toLocaleString("en", format), value: score };
  });
  return bars?.length ? { bars, barsTitle: "Your latest scores" } : {};
}

/** With no `lessons` to choose from, it says what is coming. */
function choosing(playback: Playback, lesson: LessonInfo, lessons: LessonInfo[], progress?: Progress): Card {
  const index = lessons.indexOf(lesson);
  const first = Math.max(0, Math.min(index - 1, lessons.length - LISTED));
  const items = lessons.slice(first, first + LISTED).map(({ name, title }) => ({ name, title }));
  const facts = `${Math.round(lesson.duration)} s · ${Math.round(lesson.tempo)} beats a minute · ${lesson.mirrored ? "mirror the teacher" : "follow from behind"}`;
  const lines = [facts, practice(playback, lesson)];
  if (!lessons.length) return { topic: "Your class's lesson", title: lesson.title, lines, ...history(progress) };
  return {
    topic: `Lesson ${index + 1} of ${lessons.length}`,
    title: "Choose a lesson",
    list: { items, chosen: index - first },
    lines,
    ...history(progress),
  };
}

function hint({ score, wrong, late }: Score): string {
  if (score === null) return "I can't see enough of you";
  if (wrong.length) return `Watch your ${wrong[0].replaceAll("_", " ")}`;
  if (late !== null && Math.abs(late) > NOTICEABLE) return late > 0 ? "A little late" : "A little early";
  return "";
}

function dancing(playback: Playback, lesson: LessonInfo, now: number, latest?: Score): Card {
  const { cue, start, end, speed, loop, replay } = playback;
  const position = positionAt(playback, now);
  const section = lesson.sections.findLast((section) => section.start <= Math.max(position, cue));
  const topic = [replay ? "Replay" : lesson.title, speed !== 1 && percent(speed), loop && "loop"]
    .filter(Boolean)
    .join(" · ");
  const progress = Math.round((50 * Math.max(0, Math.max(position, cue) - start)) / (end - start)) / 50;
  if (position < cue) return { topic, title: "Get ready", figure: countsLeft(playback, lesson, position), progress };
  const score = latest && !replay && now - latest.time < SCORE_LASTS ? latest : undefined;
  const card = { topic, title: section?.name ?? lesson.title, progress };
  return score
    ? { ...card, figure: whole(score.score), colour: scoreColour(score.score), lines: [hint(score)].filter(Boolean) }
    : card;
}

export function verdict({ score }: LessonResult, progress?: Progress): string {
  if (score === null) return "I couldn't see enough";
  const scores = progress?.attempts.flatMap((attempt) => attempt.score ?? []) ?? [];
  if (scores.length > 1 && score >= Math.max(...scores) && tone(score) !== "bad") return "Your best yet";
  if (Math.round(score) >= 90) return "Beautiful";
  return tone(score) === "good" ? "Well danced" : tone(score) === "warn" ? "Getting there" : "Keep practising";
}

function outcome(result: LessonResult, lesson: LessonInfo, progress?: Progress): Card {
  const { score, shape, timing, sections, feedback, attempt } = result;
  const earlier = progress?.attempts.filter(({ id }) => id !== attempt).slice(-4) ?? [];
  const parts = score === null ? "" : `Shape ${whole(shape)} · Timing ${whole(timing)}`;
  const before = earlier.length ? `Earlier scores: ${earlier.map((other) => whole(other.score)).join(", ")}` : "";
  return {
    topic: lesson.title,
    title: verdict(result, progress),
    figure: whole(score),
    colour: scoreColour(score),
    bars: sections.length > 1 ? sections.map(({ name, score }) => ({ label: name, value: score })) : [],
    lines: [parts, ...feedback.slice(0, 3), before].filter(Boolean),
  };
}

/** `result` is that of the attempt which she has just ended, once it has come. */
export function lessonCard(her: Her, now: number, result?: LessonResult): Card | undefined {
  const { playback, lesson } = her;
  if (!playback || !lesson) return undefined;
  const progress = her.latest("progress")?.lesson === lesson.name ? her.latest("progress") : undefined;
  if (playback.phase === "playing") return dancing(playback, lesson, now, her.latest("score"));
  if (playback.phase === "paused") return { topic: lesson.title, title: "Paused", lines: [practice(playback, lesson)] };
  if (playback.phase === "ready") return choosing(playback, lesson, her.led ? [] : her.lessons, progress);
  if (result?.lesson === lesson.name) return outcome(result, lesson, progress);
  return { topic: lesson.title, title: "Finished", lines: [practice(playback, lesson)], ...history(progress) };
}
