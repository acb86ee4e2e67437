/** Keeps somebody who cannot see the room off its walls. */

import type { Vector3 } from "three";
import type { Signs } from "../signs";
import { shortest } from "../view/steady";
import { Lookout, oneSpot, type Spot } from "./boundary";

const BLIND = "Stand still, or lift the headset: I cannot tell where you are.";
const SIDES = ["in front of you", "on your left", "behind you", "on your right"];
const TURNED = 1.1; // radians from the side that she was told, past which the side is said anew

/** Where she is, as the camera measures her room. */
export interface Whereabouts {
  place: Vector3;
  /** Radians about the vertical from +Z. */
  facing: number;
  /** Her hands, feet and head. */
  tips: Vector3[];
}

export class Guard {
  lookout?: Lookout;
  private found = false;
  private stopped = false;
  private warning = "";
  private told = 0; // quarter turns to her left

  /** With no `boundary`, she is kept to the spot where she is first `ready`. */
  constructor(
    boundary: Spot[],
    private readonly signs: Pick<Signs, "notify">,
    private readonly pause: () => void,
  ) {
    if (boundary.length > 2) this.lookout = new Lookout(boundary);
  }

  /** `dancer` is missing while nothing knows where she is. She is `ready` once she has the headset on. */
  step(dt: number, dancer: Whereabouts | undefined, ready: boolean, dancing: boolean): void {
    this.found ||= !!dancer;
    this.signs.notify("blind", this.found && !dancer ? BLIND : "", "danger");
    if (!dancer) return;
    const { place, facing, tips } = dancer;
    if (ready || dancing) this.lookout ??= new Lookout(oneSpot([place.x, place.z]));
    if (!this.lookout) return;
    const before = this.lookout.state;
    this.lookout.step(place, dt, tips);
    const { state, edge } = this.lookout;
    const turn = shortest(Math.atan2(edge[0] - place.x, edge[1] - place.z) - facing);
    const misled = state !== "safe" && Math.abs(shortest(turn - (this.told * Math.PI) / 2)) > TURNED;
    if (state !== before || misled) {
      this.told = Math.round((2 * turn) / Math.PI);
      const side = SIDES.at(this.told);
      const warnings = {
        safe: "",
        near: before === "outside" ? "You are back at the edge. One more step." : `Careful: the edge is ${side}.`,
        outside: `Stop. You are outside your safe floor. It is ${side}.`,
      };
      this.warning = warnings[state];
    }
    this.signs.notify("boundary", this.warning, "danger");
    const stop = state === "outside" && dancing;
    if (stop && !this.stopped) this.pause();
    this.stopped = stop;
  }

  dismiss(): void {
    for (const topic of ["boundary", "blind"]) this.signs.notify(topic, "");
  }
}
