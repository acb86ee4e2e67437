/** Forward kinematics in one dancer's own proportions. */

import { Quaternion, Vector3 } from "three";
import type { Pose, Skeleton } from "../protocol";
import { restingStance } from "../timeline";

const turn = new Quaternion();
const point = new Vector3();

export class Rig {
  readonly stance;
  readonly offsets: Vector3[];
  readonly positions: Vector3[];
  readonly world: Quaternion[];

  /** The standard figure in its T-pose. */
  constructor(readonly skeleton: Skeleton) {
    this.stance = restingStance(skeleton.joints.length);
    this.offsets = skeleton.offsets.map((offset) => new Vector3(...offset));
    this.positions = skeleton.joints.map(() => new Vector3());
    this.world = skeleton.joints.map(() => new Quaternion());
    this.stance.root.copy(this.offsets[0]);
    this.solve();
  }

  joint(name: string): number {
    return this.skeleton.joints.indexOf(name);
  }

  /** Takes the proportions under which the pose's rotations give its positions. Call `solve` afterwards. */
  measure(pose: Pose): void {
    this.skeleton.parents.forEach((parent, joint) => {
      this.world[joint].fromArray(pose.rotations[joint]);
      if (parent < 0) return;
      this.world[joint].premultiply(this.world[parent]);
      this.offsets[joint]
        .fromArray(pose.positions[joint])
        .sub(point.fromArray(pose.positions[parent]))
        .applyQuaternion(turn.copy(this.world[parent]).invert());
    });
  }

  /** Sets `world` and `positions` from `stance`. */
  solve(): void {
    this.skeleton.parents.forEach((parent, joint) => {
      this.world[joint].copy(this.stance.rotations[joint]);
      if (parent < 0) {
        this.positions[joint].copy(this.stance.root);
        return;
      }
      this.world[joint].premultiply(this.world[parent]);
      this.positions[joint].copy(this.offsets[joint]).applyQuaternion(this.world[parent]).add(this.positions[parent]);
    });
  }
}
