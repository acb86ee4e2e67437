import { expect, test } from "vitest";
import { verdict } from "../src/lesson/cards";
import { countsLeft } from "../src/lesson/clock";
import { GOOD, scoreColour, WARN } from "../src/palette";
import type { LessonInfo, LessonResult, Playback } from "../src/protocol";

test("a score is coloured and judged as the number that is shown", () => {
  expect([74.4, 74.6].map(scoreColour)).toEqual([WARN, GOOD]);
  expect([74.4, 74.6].map((score) => verdict({ score } as LessonResult))).toEqual(["Getting there", "Well danced"]);
});

test("the count-in shows a number from its first click on, and changes on the music's beats", () => {
  const [playback, lesson] = [{ cue: 0, counts: 4 } as Playback, { tempo: 120, first_beat: 0.2 } as LessonInfo];
  expect([-2.1, -1.7, -1.4, -1.2, -0.1].map((at) => countsLeft(playback, lesson, at))).toEqual([
    "",
    "4",
    "4",
    "3",
    "1",
  ]);
});
