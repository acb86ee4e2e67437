/** Where the stage is seen from. Commands move it, and it glides. */

import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import type { Command, View } from "./protocol";

/** In the order in which `change_view` goes through them; radians round from her front, and above the level. */
const VIEWS: Record<View, { around: number; above: number }> = {
  front: { around: 0, above: 0.12 },
  side: { around: 1.15, above: 0.16 },
  behind: { around: Math.PI, above: 0.2 },
  above: { around: -0.6, above: 0.75 },
  mirror: { around: 0, above: 0.12 },
};
const ORDER = Object.keys(VIEWS) as View[];
const ZOOM_STEP = 1.25;
const DISTANCE = 5; // m
const FOV = 34; // degrees, on a wide screen
const SLACK = 0.4; // m that dancers may move before the view follows, so that tracking noise never moves it

const pull = new Vector3();

export class Viewpoint {
  readonly camera = new PerspectiveCamera(FOV, 1, 0.3, 60);
  readonly target = new Vector3();
  view: View = "front";
  zoom = 1;
  private home: View = "front";
  private aim = { ...VIEWS.front };
  private readonly eased = { ...VIEWS.front, zoom: 1, reach: 0 };
  private readonly anchor = new Vector3();

  /** Starts from this view, which `reset` comes back to. */
  open(view: View): void {
    this.home = view;
    this.obey("reset");
  }

  /** Commands that are not about the view do nothing. */
  obey(name: string, args: Command["args"] = {}): void {
    const factor = Number(args.factor ?? ZOOM_STEP);
    if (name === "change_view") this.show((args.view as View) ?? ORDER[(ORDER.indexOf(this.view) + 1) % ORDER.length]);
    if (name === "zoom_in") this.zoom *= factor;
    if (name === "zoom_out") this.zoom /= factor;
    if (name === "reset") {
      this.show(this.home);
      this.zoom = 1;
    }
    this.zoom = MathUtils.clamp(this.zoom, 0.55, 2.5);
  }

  /** Turns by hand, in radians. */
  orbit(around: number, above: number): void {
    this.aim.around += this.view === "mirror" ? -around : around;
    this.aim.above = MathUtils.clamp(this.aim.above + above, 0, 1.4);
  }

  /** Keeps in sight everyone who stands at these points. */
  update(dt: number, aspect: number, points: Vector3[]): void {
    const { eased, aim, anchor, camera, target } = this;
    if (points.length) {
      pull.set(0, 0, 0);
      for (const point of points) pull.addScaledVector(point, 1 / points.length);
      if (pull.setY(0).distanceTo(anchor) > SLACK) anchor.copy(pull);
    }
    const reach = Math.max(SLACK, ...points.map(({ x, z }) => Math.hypot(x - anchor.x, z - anchor.z)));
    const turn = MathUtils.euclideanModulo(aim.around - eased.around + Math.PI, 2 * Math.PI) - Math.PI;
    eased.around = MathUtils.damp(eased.around, eased.around + turn, 5, dt);
    eased.above = MathUtils.damp(eased.above, aim.above, 5, dt);
    eased.zoom = MathUtils.damp(eased.zoom, this.zoom, 5, dt);
    eased.reach = MathUtils.damp(eased.reach, reach, 1.5, dt);
    target.lerp(anchor, 1 - Math.exp(-1.5 * dt));
    target.y = 0.96 + 0.25 * Math.max(0, eased.zoom - 1); // closer in, her head matters more than her feet

    // A narrow screen or a wide group opens the lens, which keeps the camera inside the room.
    const halfWidth = (eased.reach + 0.5) / DISTANCE;
    camera.fov = MathUtils.clamp(2 * MathUtils.radToDeg(Math.atan(halfWidth / aspect)), FOV, 90);
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
    camera.position.setFromSphericalCoords(DISTANCE / eased.zoom, Math.PI / 2 - eased.above, eased.around).add(target);
    camera.lookAt(target);
    camera.updateMatrixWorld();
  }

  /** Where a point shows, as shares of the screen from its top left. */
  locate(point: Vector3): [number, number] {
    const { x, y } = pull.copy(point).project(this.camera);
    return [(1 + (this.view === "mirror" ? -x : x)) / 2, (1 - y) / 2];
  }

  private show(view: View): void {
    this.view = view;
    this.aim = { ...VIEWS[view] };
  }
}
