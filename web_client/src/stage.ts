/** The room: a round wooden floor in a ring of lamps, and its lighting. */

import {
  AdditiveBlending,
  BackSide,
  CanvasTexture,
  CircleGeometry,
  Color,
  CylinderGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  RepeatWrapping,
  Scene,
  SpotLight,
  SRGBColorSpace,
  TorusGeometry,
  type Vector3,
} from "three";
import type * as wire from "./protocol";

const RADIUS = 3.2; // m, of the boards
const WALL = 11; // m from the middle; farther than the view ever backs away
const MARGIN = 1; // m of boards beyond the outermost dancer
const LARGEST = 2.5; // times its size
const FLAT = -Math.PI / 2;

function paint(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  draw(canvas.getContext("2d") as CanvasRenderingContext2D);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
}

/** Grey planks, which the scene's floor colour stains. */
function planks(pen: CanvasRenderingContext2D): void {
  const [size, width] = [pen.canvas.width, pen.canvas.width / 40];
  const grey = (low: number, high: number) => `hsl(0 0% ${MathUtils.lerp(low, high, MathUtils.seededRandom())}%)`;
  MathUtils.seededRandom(7);
  pen.fillStyle = "#8d8d8d";
  pen.fillRect(0, 0, size, size);
  for (let x = 0; x < size; x += width) {
    for (let y = -MathUtils.seededRandom() * size * 0.25; y < size; y += size * 0.25) {
      pen.fillStyle = grey(84, 97);
      pen.fillRect(x + 0.5, y + 0.5, width - 1, size * 0.25 - 1);
      for (let grain = 0; grain < 7; grain++) {
        pen.fillStyle = `rgb(0 0 0 / ${MathUtils.seededRandom() * 0.07})`;
        pen.fillRect(x + MathUtils.seededRandom() * (width - 1), y, 1.5, size * 0.25);
      }
    }
  }
}

/** Light that washes up the wall from the floor, between upright lamps, and its reflection in the floor. */
function lamps(pen: CanvasRenderingContext2D): void {
  const [width, height] = [pen.canvas.width, pen.canvas.height / 2];
  const rising = (top: number, strength: number) => {
    const gradient = pen.createLinearGradient(0, height, 0, height * (1 - top));
    for (let step = 0; step <= 8; step++) {
      gradient.addColorStop(step / 8, `rgb(255 255 255 / ${strength * (1 - step / 8) ** 2.2})`);
    }
    return gradient;
  };
  pen.fillRect(0, 0, width, 2 * height);
  pen.fillStyle = rising(0.75, 0.3);
  pen.fillRect(0, 0, width, height);
  for (let half = 40; half > 2; half *= 0.85) {
    pen.fillStyle = rising(0.9, 0.035);
    pen.fillRect(width / 2 - half, 0, 2 * half, height);
  }
  pen.fillStyle = rising(1, 1);
  pen.fillRect(width / 2 - 2, 0, 4, height);
  pen.globalAlpha = 0.6;
  pen.scale(1, -1);
  pen.drawImage(pen.canvas, 0, 0, width, height, 0, -2 * height, width, height);
}

export class Stage {
  readonly scene = new Scene();
  private readonly set = new Group();
  private readonly backdrop = new Color();
  private readonly boards = new MeshStandardMaterial({ map: paint(1024, 1024, planks), roughness: 0.55 });
  private readonly trim = new MeshBasicMaterial({ toneMapped: false });
  private readonly glow = new MeshBasicMaterial({ side: BackSide, blending: AdditiveBlending });
  private readonly rim = new DirectionalLight(0xffffff, 1.5);

  constructor() {
    const floor = new Mesh(new CircleGeometry(RADIUS, 96).rotateX(FLAT), this.boards);
    floor.receiveShadow = true;
    const edge = new Mesh(new TorusGeometry(RADIUS, 0.014, 6, 128).rotateX(FLAT), this.trim);

    const wash = paint(256, 512, lamps);
    wash.wrapS = RepeatWrapping;
    wash.repeat.x = 36;
    this.glow.map = wash;
    const wall = new Mesh(new CylinderGeometry(WALL, WALL, 12, 96, 1, true), this.glow);

    const key = new SpotLight(0xfff3e4, 2.7, 0, 0.52, 0.9, 0);
    key.position.set(2.2, 5.5, 4);
    key.castShadow = true;
    key.shadow.mapSize.setScalar(1024);
    key.shadow.radius = 3;
    key.shadow.camera.near = 2;
    key.shadow.camera.far = 12 * LARGEST;
    this.rim.position.set(-4, 0.6, -3);

    this.set.add(floor, edge, wall, key, key.target);
    this.scene.add(this.set, this.rim, new HemisphereLight(0xc5d0ff, 0x8a7468, 1.15));
    this.scene.background = this.backdrop;
  }

  dress(stage: wire.Stage): void {
    this.backdrop.set(stage.backdrop);
    this.boards.color.set(stage.floor);
    this.trim.color.set(stage.accent);
    this.glow.color.set(stage.accent);
    this.rim.color.set(stage.accent).lerp(new Color(0xffffff), 0.5);
  }

  /** Slides the room along if the middle of the view nears the edge, and grows it to hold a group that spreads. */
  keepUnder(middle: Vector3, dancers: Vector3[], dt: number): void {
    const { position, scale } = this.set;
    const away = ({ x, z }: Vector3) => Math.hypot(x - position.x, z - position.z);
    position.lerp(middle, Math.max(0, 1 - (RADIUS * 0.55) / away(middle))).setY(0);
    const size = Math.max(1, ...dancers.map((dancer) => (away(dancer) + MARGIN) / RADIUS));
    scale.setScalar(MathUtils.damp(scale.x, Math.min(size, LARGEST), 2, dt));
  }
}
