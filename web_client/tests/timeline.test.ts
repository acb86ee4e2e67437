import { expect, test } from "vitest";
import { type Key, restingStance, sample, Timeline } from "../src/timeline";

/** A dancer who walks along X at 1 m/s, and turns at 1 rad/s. */
const key = (time: number, sign = 1): Key => ({
  time,
  root: [time, 0, 0],
  rotations: [[0, sign * Math.sin(time / 2), 0, sign * Math.cos(time / 2)]],
});

test("a pose between two keys turns the short way round", () => {
  const stance = restingStance(1);
  sample([key(0), key(1, -1)], 0.25, stance);
  expect(stance.root.x).toBeCloseTo(0.25);
  expect(stance.rotations[0].angleTo(restingStance(1).rotations[0])).toBeCloseTo(0.25);
});

test("the ends are held", () => {
  const stance = restingStance(1);
  sample([key(1), key(2)], 9, stance);
  expect(stance.root.x).toBe(2);
  sample([key(1), key(2)], 0, stance);
  expect(stance.root.x).toBe(1);
});

test.each([15, 30])("%i uneven arrivals a second play evenly at 120 Hz, about a frame behind", (rate) => {
  const [timeline, stance] = [new Timeline(), restingStance(1)];
  const arrival = (frame: number) => 500 + frame / rate + 0.004 * (frame % 3);
  const shown: number[] = [];
  for (let tick = 0, frame = 0; tick < 600; tick++) {
    const now = 500 + tick / 120;
    for (; arrival(frame) <= now; frame++) timeline.add(key(frame / rate), arrival(frame));
    timeline.play(now, stance);
    shown.push(stance.root.x);
  }
  for (let tick = 400; tick < 600; tick++) {
    expect(Math.abs((shown[tick] - shown[tick - 1]) * 120 - 1)).toBeLessThan(0.25);
    expect(tick / 120 - shown[tick]).toBeLessThan(1 / rate + 0.012);
  }
  expect(timeline.rate).toBeCloseTo(rate, 0);
});

test("after an absence she appears where she is", () => {
  const [timeline, stance] = [new Timeline(), restingStance(1)];
  timeline.add(key(0), 10);
  timeline.add(key(3), 13);
  timeline.play(13, stance);
  expect(stance.root.x).toBe(3);
});
