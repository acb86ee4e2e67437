import { Vector3 } from "three";
import { expect, test } from "vitest";
import { Rig } from "../src/figure/rig";
import type { Pose } from "../src/protocol";

test("the figure takes her proportions, and keeps them in another pose", () => {
  const rig = new Rig({
    joints: ["Hips", "Elbow", "Wrist"],
    parents: [-1, 0, 1],
    offsets: [
      [0, 1, 0],
      [0.3, 0, 0],
      [0.3, 0, 0],
    ],
  });
  const quarterAboutZ = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const positions = [
    [0, 1, 0],
    [0, 1.4, 0],
    [-0.2, 1.4, 0],
  ];
  rig.measure({ positions, rotations: [quarterAboutZ, quarterAboutZ, [0, 0, 0, 1]] } as Pose);
  rig.stance.rotations[1].fromArray(quarterAboutZ);
  rig.solve();
  expect(rig.positions[2].distanceTo(new Vector3(0.4, 1.2, 0))).toBeCloseTo(0);
});
