/** A solid dancer, drawn in one call. */

import { Bone, DetachedBindMode, Matrix4, MeshStandardMaterial, Skeleton, SkinnedMesh, Sphere, Vector3 } from "three";
import type * as wire from "../protocol";
import { modelBody } from "./body";
import { Rig } from "./rig";

/** The bones that stretch to her own lengths: each with the joint at its end, and the axis that it lies along. */
const LIMB_BONES = [
  ["UpperArm", "LowerArm", "x"],
  ["LowerArm", "Hand", "x"],
  ["UpperLeg", "LowerLeg", "y"],
  ["LowerLeg", "Foot", "y"],
] as const;

const total = (offsets: Vector3[]) => offsets.slice(1).reduce((sum, offset) => sum + offset.length(), 0);

/** Paints what hangs on a guessed joint as a pale blue ghost, and on a wrong one red. An edge of light lifts the rest. */
function skin(guessed: Float32Array, wrong: Float32Array): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ vertexColors: true, roughness: 0.55 });
  const carried = (name: string) =>
    `${name}[int(skinIndex.x)] * skinWeight.x + ${name}[int(skinIndex.y)] * skinWeight.y`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { guessed: { value: guessed }, wrong: { value: wrong } });
    shader.vertexShader = `uniform float guessed[${guessed.length}], wrong[${wrong.length}];
      varying vec2 vMarks;\n${shader.vertexShader}`.replace(
      "#include <skinbase_vertex>",
      `$&\nvMarks = vec2(${carried("guessed")}, ${carried("wrong")});`,
    );
    shader.fragmentShader = `varying vec2 vMarks;\n${shader.fragmentShader}`.replace(
      "#include <opaque_fragment>",
      `float rim = 1.0 - abs(dot(normal, normalize(vViewPosition)));
      outgoingLight += (diffuseColor.rgb + 0.15) * 0.35 * rim * rim * rim;
      outgoingLight = mix(outgoingLight, vec3(0.35, 0.55, 1.0) * (0.25 + rim * rim), 0.8 * vMarks.x);
      outgoingLight = mix(outgoingLight, vec3(1.0, 0.02, 0.06) * (1.0 - 0.6 * rim), 0.9 * vMarks.y);\n$&`,
    );
  };
  return material;
}

export class Figure {
  readonly rig: Rig;
  readonly mesh;
  /** For each joint, from 0 to 1: how much it is drawn as a guess. */
  readonly guessed: Float32Array;
  /** For each joint, from 0 to 1: how much it is drawn as danced wrongly. */
  readonly wrong: Float32Array;
  private readonly rest: Rig;
  private readonly scales: Vector3[];

  constructor(skeleton: wire.Skeleton, colour: string) {
    this.rig = new Rig(skeleton);
    this.rest = new Rig(skeleton);
    this.guessed = new Float32Array(skeleton.joints.length);
    this.wrong = new Float32Array(skeleton.joints.length);
    this.scales = skeleton.joints.map(() => new Vector3(1, 1, 1));
    this.mesh = new SkinnedMesh(modelBody(this.rest, colour), skin(this.guessed, this.wrong));
    this.mesh.castShadow = true;
    this.mesh.frustumCulled = false;
    this.mesh.boundingSphere = new Sphere(); // or else the first frame skins every vertex to find one
    this.mesh.bindMode = DetachedBindMode; // so that the mesh can be moved and scaled as a whole
    // The bones have no hierarchy, so that one can stretch without skewing the next.
    const bones = skeleton.joints.map(() => new Bone());
    const unplace = this.rest.positions.map(({ x, y, z }) => new Matrix4().makeTranslation(-x, -y, -z));
    this.mesh.bind(new Skeleton(bones, unplace), new Matrix4());
  }

  /** The bones that carry her head. */
  get head(): Bone[] {
    return ["Neck", "Head"].map((name) => this.mesh.skeleton.bones[this.rig.joint(name)]);
  }

  /** Takes on the proportions of the dancer in this pose. */
  fit(pose: wire.Pose): void {
    const { rig, rest, scales } = this;
    rig.measure(pose);
    const size = total(rig.offsets) / total(rest.offsets);
    for (const scale of scales) scale.setScalar(size);
    for (const side of ["Left", "Right"]) {
      for (const [bone, endName, axis] of LIMB_BONES) {
        const end = rig.joint(side + endName);
        scales[rig.joint(side + bone)][axis] = rig.offsets[end].length() / rest.offsets[end].length();
      }
    }
  }

  /** Moves the mesh to the rig's stance. */
  update(): void {
    this.rig.solve();
    this.mesh.skeleton.bones.forEach((bone, joint) => {
      bone.matrixWorld.compose(this.rig.positions[joint], this.rig.world[joint], this.scales[joint]);
    });
  }
}
