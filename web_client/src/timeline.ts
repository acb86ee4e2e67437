/** Poses between the frames that arrived, for any display rate. */

import { MathUtils, Quaternion, Vector3 } from "three";
import { between } from "./between";
import type * as wire from "./protocol";

export interface Key {
  time: number;
  root: wire.Vector;
  rotations: wire.Quaternion[];
}

export interface Stance {
  root: Vector3;
  rotations: Quaternion[];
}

export const restingStance = (joints: number): Stance => ({
  root: new Vector3(),
  rotations: Array.from({ length: joints }, () => new Quaternion()),
});

export const keysOf = ({ times, roots, rotations }: wire.Demonstration): Key[] =>
  times.map((time, frame) => ({ time, root: roots[frame], rotations: rotations[frame] }));

const point = new Vector3();
const turn = new Quaternion();

/** Sets `stance` from the keys on either side of `time`, and holds the first and the last beyond the ends. */
export function sample(keys: Key[], time: number, stance: Stance): void {
  const [before, after, share] = between(keys.length, (key) => keys[key].time, time);
  const [start, end] = [keys[before], keys[after]];
  stance.root.fromArray(start.root).lerp(point.fromArray(end.root), share);
  stance.rotations.forEach((rotation, joint) => {
    rotation.fromArray(start.rotations[joint]).slerp(turn.fromArray(end.rotations[joint]), share);
  });
}

const KEPT = 12;
const LONGEST_GAP = 0.5; // s; after a longer one she is shown where she is, and does not glide there
const SMOOTHING = 0.08;

/** One dancer's live poses, played just far enough behind their arrival that there is one to move toward. */
export class Timeline {
  private keys: Key[] = [];
  private delay = 0; // from a pose's capture time to the arrival of the next, across the two clocks
  private spread = 0;
  private gap = 1 / 30;

  /** Poses a second. */
  get rate(): number {
    return 1 / this.gap;
  }

  add(key: Key, arrival: number): void {
    const last = this.keys.at(-1);
    if (last && key.time <= last.time) return;
    if (!last || key.time - last.time > LONGEST_GAP) {
      this.keys = [];
      this.delay = arrival - key.time + this.gap;
    } else {
      const surprise = MathUtils.clamp(arrival - last.time - this.delay, -0.1, 0.1);
      this.delay += SMOOTHING * surprise;
      this.spread += SMOOTHING * (Math.abs(surprise) - this.spread);
      this.gap += SMOOTHING * (key.time - last.time - this.gap);
    }
    if (this.keys.push(key) > KEPT) this.keys.shift();
  }

  play(now: number, stance: Stance): void {
    sample(this.keys, now - this.delay - this.spread, stance);
  }
}
