import { Vector3 } from "three";
import { expect, test, vi } from "vitest";
import type { Spot } from "../src/setup/boundary";
import { Guard } from "../src/setup/guard";

// biome-ignore format: a corner a column
const SQUARE: Spot[] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

function guarded(boundary: Spot[]) {
  const told: Record<string, string> = {};
  const pause = vi.fn();
  const guard = new Guard(boundary, { notify: (topic, text) => Object.assign(told, { [topic]: text }) }, pause);
  const stand = (x: number, z: number, { facing = 0, tips = [] as Vector3[], ready = true, dancing = false } = {}) => {
    for (let frame = 0; frame < 30; frame++)
      guard.step(0.1, { place: new Vector3(x, 1, z), facing, tips }, ready, dancing);
    return told.boundary ?? "";
  };
  return { guard, told, pause, stand };
}

test.each([
  [0, 0.9, 0, "in front of you"],
  [0, -0.9, 0, "behind you"],
  [0.9, 0, 0, "on your left"],
  [-0.9, 0, 0, "on your right"],
  [0.9, 0, Math.PI, "on your right"],
])("at %f, %f and facing %f, she is told that the edge is %s", (x, z, facing, side) => {
  expect(guarded(SQUARE).stand(x, z, { facing })).toBe(`Careful: the edge is ${side}.`);
});

test("a hand that nears the wall is warned of, though her hips are well inside", () => {
  const { stand } = guarded(SQUARE);
  expect(stand(0.6, 0, { tips: [new Vector3(1.3, 1.4, 0)] })).toBe("");
  expect(stand(0.6, 0, { tips: [new Vector3(1.6, 1.4, 0)] })).toBe("Careful: the edge is on your left.");
});

test("outside she is told the way back, and each dance that she starts there is paused", () => {
  const { stand, pause } = guarded(SQUARE);
  expect(stand(0, 1.3)).toBe("Stop. You are outside your safe floor. It is behind you.");
  expect(pause).not.toHaveBeenCalled();
  for (const dancing of [true, false, true]) stand(0, 1.3, { dancing });
  expect(pause).toHaveBeenCalledTimes(2);
  expect(stand(0, 0)).toBe("");
});

test("the way back turns with her", () => {
  const { stand } = guarded(SQUARE);
  stand(0, 1.3);
  expect(stand(0, 1.3, { facing: 0.9 })).toContain("behind you");
  expect(stand(0, 1.3, { facing: Math.PI })).toContain("in front of you");
});

test("so does the side that the edge is on", () => {
  const { stand } = guarded(SQUARE);
  expect(stand(0.9, 0)).toContain("on your left");
  expect(stand(0.9, 0, { facing: Math.PI })).toContain("on your right");
});

test("with no floor marked, her spot is where she puts the headset on, and it stays there", () => {
  const { stand } = guarded([]);
  expect([stand(2, 2, { ready: false }), stand(0, 0)]).toEqual(["", ""]);
  stand(1, 0, { ready: false });
  expect(stand(1, 0)).toContain("Stop");
});

test("once she has been seen, she is told to stand still whenever she is not", () => {
  const { guard, told, stand } = guarded(SQUARE);
  guard.step(0.1, undefined, false, false);
  expect(told.blind).toBe("");
  stand(0, 0);
  guard.step(0.1, undefined, true, true);
  expect(told.blind).toContain("Stand still");
  stand(0, 0);
  expect(told.blind).toBe("");
});
