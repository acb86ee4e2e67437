/** Everything that is written inside the headset. The signs hang round her head, and come along when she turns. */

import { Group, MathUtils, Ray } from "three";
import type { Signs } from "../signs";
import type { Seat } from "../view/seat";
import { Bearing } from "../view/steady";
import { spoken } from "../words";
import type { Demonstrator } from "../world/demonstrator";
import { LAYER } from "../world/layers";
import { Board } from "./board";
import { Eyelid } from "./eyelid";
import { Fence } from "./fence";
import { paintCaption, paintCard, paintNotices } from "./lettering";
import { Menu } from "./menu";
import { Ring } from "./ring";

const HOLD_FOR = 0.6; // s that a ring stays after its last report
const COMMAND_FOR = 1.5;
const ROUNDS = 2; // of each demonstration

export class Hud {
  /** In room space. */
  readonly group = new Group();
  readonly fence = new Fence();
  /** The way that the signs hang: where she has been looking. */
  readonly bearing = new Bearing(0.6, 4);
  private readonly around = new Group();
  private readonly face = new Group(); // moves with her head
  private readonly card = new Board(620, 690).hang(19, 0);
  private readonly notices = new Board(840, 380).hang(0, 28);
  private readonly how = new Board(470, 200).hang(-28, -11);
  private readonly caption = new Board(480, 60);
  private readonly ring = new Ring();
  private readonly eyelid = new Eyelid();
  private readonly menu: Menu;
  private readonly gaze = new Ray();

  constructor(
    private readonly signs: Signs,
    private readonly demonstrator: Demonstrator,
  ) {
    this.menu = new Menu(signs);
    this.caption.mesh.position.set(0, -0.16, -1.6);
    const { mesh } = demonstrator.figure;
    mesh.layers.set(LAYER.direct);
    mesh.castShadow = false;
    mesh.scale.set(-0.28, 0.28, 0.28); // as in a mirror, so that a swipe to the left goes to her left
    mesh.position.copy(this.how.mesh.position).setY(-0.13);
    mesh.rotation.y = this.how.mesh.rotation.y;
    this.around.add(this.card.mesh, this.notices.mesh, this.how.mesh, this.menu.group, mesh);
    this.face.add(this.ring.mesh, this.caption.mesh, this.eyelid.mesh);
    this.group.add(this.around, this.face, this.fence.mesh).matrixAutoUpdate = false;
  }

  /** Does what she is looking at, if anything. */
  press(): boolean {
    this.menu.dwell.disarm();
    this.menu.gazed?.act?.();
    return !!this.menu.gazed;
  }

  update(now: number, dt: number, seat: Seat, accent: string): void {
    const { signs, face, around, menu, gaze } = this;
    const { head } = seat;
    this.group.matrix.copy(seat.room);
    this.fence.mesh.position.copy(seat.origin.value).negate();
    face.position.copy(around.position.copy(head.position));
    face.quaternion.copy(head.rotation);
    const rise = gaze.direction.set(0, 0, -1).applyQuaternion(head.rotation).y;
    const aiming = signs.busy ? rise > 0.35 : rise < -0.17; // the tiles hold still while she picks one
    if (!(aiming && !signs.busy && this.near(head.yaw))) {
      if (seat.blink === 1) this.bearing.value = head.yaw;
      this.bearing.step(head.yaw, dt, 0.7);
    }
    around.rotation.y = this.bearing.value;
    this.group.updateMatrixWorld(true);
    gaze.origin.copy(head.position);
    gaze.applyMatrix4(seat.room);

    this.card.show(signs.card && { card: signs.card, accent }, paintCard);
    const { notices } = signs;
    this.notices.show(notices.length ? notices : undefined, paintNotices);
    // A phone that is still in her hand points at the tiles on the floor.
    menu.update(now, dt, seat.linedUp || signs.busy ? gaze : undefined, this.demonstrate(dt), accent);

    const holding = signs.hold.progress > 0 && now - signs.hold.at < HOLD_FOR;
    this.ring.show(holding ? signs.hold.progress : menu.dwell.progress, aiming, accent);
    this.ring.mesh.scale.set(holding ? 1 : 0.5, holding ? 1 : 0.5, 1);
    const given = now - signs.command.at < COMMAND_FOR && {
      text: spoken(signs.command.name),
      fill: accent,
      ink: "#101224",
    };
    this.caption.show(given || (holding ? { text: spoken(signs.hold.name) } : undefined), paintCaption);
    this.eyelid.show(seat.blink, seat.tunnel, MathUtils.smoothstep(this.fence.alarm, 0.4, 0.9));
  }

  private near(yaw: number): boolean {
    return Math.cos(yaw - this.bearing.value) > 0.6;
  }

  /** Shows each gesture in turn, or the one whose tile she looks at. Gives its name. */
  private demonstrate(dt: number): string {
    const { demonstrator, signs } = this;
    const gestures = signs.busy ? [] : signs.choices.flatMap(({ gesture }) => (gesture?.on ? gesture : []));
    const index = gestures.findIndex(({ name }) => name === demonstrator.gesture);
    const next = gestures[(index + Number(index < 0 || demonstrator.rounds > ROUNDS)) % gestures.length];
    const gesture = gestures.find((other) => other === this.menu.gazed?.gesture) ?? next;
    demonstrator.show(gesture?.name ?? "");
    demonstrator.update(dt);
    const explained = !signs.card || this.menu.gazed; // beside a lesson's card, the words would hide the teacher
    this.how.show(gesture && explained ? { text: gesture.how } : undefined, paintCaption);
    return demonstrator.gesture;
  }
}
