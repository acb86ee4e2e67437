/** Recorded motion, as serve/desk/clips.py packs it. */

import { decode } from "@msgpack/msgpack";
import { between } from "../../between";
import { reach } from "../../link";
import type { Joints } from "./sketch";

const WIDTH = 22 * 3;
const LONGEST_GAP = 0.4; // s; in a longer one she was not seen

export class Clip {
  private readonly times: Float32Array;
  private readonly joints: Int16Array;

  constructor(packed: { times: Uint8Array; joints: Uint8Array }) {
    this.times = new Float32Array(packed.times.slice().buffer);
    this.joints = new Int16Array(packed.joints.slice().buffer);
  }

  get end(): number {
    return this.times.at(-1) ?? 0;
  }

  /** Nothing where she was not seen. */
  at(time: number): Joints | undefined {
    const { times, joints } = this;
    const [before, after, share] = between(times.length, (frame) => times[frame], time);
    if (!(Math.min(Math.abs(time - times[before]), Math.abs(times[after] - time)) <= LONGEST_GAP / 2)) return;
    return Array.from(
      { length: WIDTH },
      (_, n) => (joints[WIDTH * before + n] * (1 - share) + joints[WIDTH * after + n] * share) / 1000,
    );
  }
}

export interface Clips {
  dancer?: Clip;
  teacher?: Clip;
}

export async function loadClips(path: string): Promise<Clips> {
  const packed = decode(await (await reach(path)).arrayBuffer()) as Record<string, never>;
  return {
    dancer: packed.dancer ? new Clip(packed.dancer) : undefined,
    teacher: packed.teacher ? new Clip(packed.teacher) : undefined,
  };
}
