/** One live dancer: her figure, the marks under her planted feet, and the tag over her head. */

import { Group, MathUtils, Mesh, MeshBasicMaterial, RingGeometry, Vector3 } from "three";
import { Figure } from "./figure/figure";
import { Tag } from "./panels/tag";
import type { Pose, Skeleton } from "./protocol";
import { Timeline } from "./timeline";
import type { Viewpoint } from "./viewpoint";

const MARK = new RingGeometry(0.135, 0.15, 40).rotateX(-Math.PI / 2);
const point = new Vector3();

export class Dancer {
  readonly group = new Group();
  readonly timeline = new Timeline();
  readonly tag: Tag;
  lost = false;
  private readonly figure: Figure;
  private readonly marks;
  private readonly seenAt: number[]; // for each bone, the joint at its far end, by which the camera sees it

  constructor(
    skeleton: Skeleton,
    readonly colour: string,
    private latest: Pose,
  ) {
    this.figure = new Figure(skeleton, colour);
    this.tag = new Tag(colour);
    this.marks = ["Left", "Right"].map((side) => ({
      mesh: new Mesh(MARK, new MeshBasicMaterial({ transparent: true, opacity: 0, depthWrite: false })),
      ends: [this.figure.rig.joint(`${side}Foot`), this.figure.rig.joint(`${side}Toes`)],
    }));
    this.seenAt = skeleton.joints.map((name, joint) =>
      /(Arm|Leg)$/.test(name) ? skeleton.parents.indexOf(joint) : joint,
    );
    this.group.add(this.figure.mesh, ...this.marks.map((mark) => mark.mesh));
  }

  get place(): Vector3 {
    return this.figure.rig.stance.root;
  }

  add(pose: Pose, arrival: number): void {
    this.latest = pose;
    this.timeline.add(pose, arrival);
    this.figure.fit(pose);
  }

  update(now: number, dt: number, viewpoint: Viewpoint): void {
    const { figure, latest, lost } = this;
    const { positions } = figure.rig;
    this.timeline.play(now, figure.rig.stance);
    figure.update();
    this.seenAt.forEach((end, joint) => {
      figure.guessed[joint] = MathUtils.damp(figure.guessed[joint], Number(lost || latest.inferred[end]), 6, dt);
    });
    this.marks.forEach(({ mesh, ends: [ankle, toes] }, foot) => {
      const planted = latest.contacts[foot] && !lost;
      if (planted) mesh.position.lerpVectors(positions[ankle], positions[toes], 0.5).setY(0.004);
      mesh.material.opacity = MathUtils.damp(mesh.material.opacity, planted ? 0.55 : 0, 18, dt);
    });
    point.copy(positions[figure.rig.joint("Head")]);
    this.tag.move(viewpoint.locate(point.setY(point.y + 0.27)));
  }

  dispose(): void {
    this.group.removeFromParent();
    this.figure.dispose();
    this.tag.remove();
    for (const { mesh } of this.marks) mesh.material.dispose();
  }
}
