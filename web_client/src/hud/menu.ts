/** A tile for each thing that she can do now. It names the gesture, and gazing at it does the same. */

import { Group, MathUtils, type Ray, Raycaster } from "three";
import type { Choice, Signs } from "../signs";
import { spoken } from "../words";
import { Board } from "./board";
import { Dwell } from "./dwell";
import { paintTile } from "./lettering";

const COLUMNS = 5;
const PITCH = { across: 14, down: 7 }; // degrees from tile to tile
const BELOW = -25;
const OVERHEAD = 33; // while she dances, where she does not look by chance
const LIT_FOR = 1.2; // s

const caster = new Raycaster();
caster.layers.enableAll();

export class Menu {
  readonly group = new Group();
  readonly dwell = new Dwell();
  /** What she is looking at. */
  gazed?: Choice;
  private readonly tiles: Board[] = [];
  private laid = "";

  constructor(private readonly signs: Signs) {}

  /** `shown` is the gesture that is being demonstrated. */
  update(now: number, dt: number, gaze: Ray | undefined, shown: string, accent: string): void {
    const { choices, busy, command } = this.signs;
    this.lay(choices, busy);
    if (gaze) caster.ray.copy(gaze);
    const target = choices.findIndex((_, index) => gaze && caster.intersectObject(this.tiles[index].mesh).length);
    this.gazed = choices[target];
    if (this.dwell.step(this.gazed?.act ? target : -1, dt)) this.gazed?.act?.();
    this.tiles.forEach((tile, index) => {
      const choice: Choice | undefined = choices[index];
      const gesture = choice?.gesture;
      const content = choice && {
        label: choice.label,
        hint: gesture?.on && choice.act ? spoken(gesture.name) : "",
        lit: gesture?.name === command.gesture && now - command.at < LIT_FOR,
        marked: index === target || gesture?.name === shown,
        accent,
      };
      tile.show(content, paintTile);
    });
  }

  private lay(choices: Choice[], busy: boolean): void {
    const layout = JSON.stringify([busy, choices.map((choice) => choice.label)]);
    if (layout === this.laid) return;
    this.laid = layout;
    this.dwell.disarm();
    const columns = Math.ceil(choices.length / Math.ceil(choices.length / COLUMNS));
    choices.forEach((_, index) => {
      this.tiles[index] ??= new Board(232, 104);
      const row = Math.floor(index / columns);
      const inRow = Math.min(columns, choices.length - row * columns);
      const up = busy ? OVERHEAD + row * PITCH.down : BELOW - row * PITCH.down;
      const left = (((inRow - 1) / 2 - (index % columns)) * PITCH.across) / Math.cos(MathUtils.degToRad(up));
      this.group.add(this.tiles[index].hang(left, up).mesh);
    });
    this.group.updateWorldMatrix(true, true);
  }
}
