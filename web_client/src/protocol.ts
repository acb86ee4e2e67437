// Generated from vr_bridge/protocol.py by web_client/generate_protocol.py. Do not edit.

export const VERSION = 1;
export const FRESH_FOR = 2.0;

export type Vector = [number, number, number];

export type Quaternion = [number, number, number, number];

export type View = "above" | "behind" | "front" | "mirror" | "side";

export type Role = "instructor" | "watcher";

/** The standard figure making a gesture: the body of `GET /demonstrations/NAME`. */
export interface Demonstration {
  times: number[];
  roots: Vector[];
  rotations: Quaternion[][];
}

/** The standard figure. A pose's lists are in the order of `joints`. */
export interface Skeleton {
  joints: string[];
  parents: number[];
  offsets: Vector[];
}

/** How a scene looks. Colours are #rrggbb. */
export interface Stage {
  view: View;
  backdrop: string;
  floor: string;
  accent: string;
  guide: boolean;
}

/** The command that a gesture gives in one state. */
export interface Binding {
  command: string;
  args: Record<string, string | boolean | number>;
  cooldown: number;
}

/** A gesture that the server knows. */
export interface GestureInfo {
  name: string;
  how: string;
  held: boolean;
  on: boolean;
}

/** The scene as it stands. */
export interface SceneInfo {
  name: string;
  title: string;
  stage: Stage;
  state: string;
  states: Record<string, Record<string, Binding>>;
  gestures: GestureInfo[];
  scenes: string[];
}

/** The first message. The missed events follow if `resumed`, and otherwise the present state does. */
export interface Hello {
  type: "hello";
  time: number;
  dancer: string;
  protocol: number;
  run: string;
  role: Role;
  skeleton: Skeleton;
  scene: SceneInfo;
  seq: number;
  resumed: boolean;
}

/** One dancer in one frame. A newer pose replaces an unsent one. */
export interface Pose {
  type: "pose";
  time: number;
  dancer: string;
  root: Vector;
  rotations: Quaternion[];
  positions: Vector[];
  confidence: number[];
  inferred: boolean[];
  contacts: [boolean, boolean];
}

/** A held pose on its way to becoming a gesture. Progress 0 says that it was let go. */
export interface Hold {
  type: "hold";
  time: number;
  dancer: string;
  name: string;
  progress: number;
}

/** A gesture that has just been made, whether or not the scene binds it. */
export interface Gesture {
  type: "gesture";
  time: number;
  dancer: string;
  seq: number;
  name: string;
  side: "both" | "left" | "right";
  confidence: number;
}

/** What the scene makes of a gesture. */
export interface Command {
  type: "command";
  time: number;
  dancer: string;
  seq: number;
  name: string;
  args: Record<string, string | boolean | number>;
  gesture: string;
}

/** How well a dancer is seen. A lost dancer may come back; one who is gone is forgotten. */
export interface Status {
  type: "status";
  time: number;
  dancer: string;
  seq: number;
  tracking: "gone" | "lost" | "tracked";
  cropped: string[];
  dim: boolean;
  text: string;
}

/** A problem of the whole room. It stands until a notice with the same topic and no text. */
export interface Notice {
  type: "notice";
  time: number;
  dancer: string;
  seq: number;
  topic: "camera" | "gestures" | "scene";
  text: string;
}

/** The scene, its state or its gestures have changed. */
export interface Scene {
  type: "scene";
  time: number;
  dancer: string;
  seq: number;
  scene: SceneInfo;
}

/** The request was carried out. */
export interface Ok {
  type: "ok";
  time: number;
  dancer: string;
  id: number | string | null;
}

/** The request was refused. */
export interface Error {
  type: "error";
  time: number;
  dancer: string;
  id: number | string | null;
  text: string;
}

export type FromServer = Hello | Pose | Hold | Gesture | Command | Status | Notice | Scene | Ok | Error;

/** Asks for the server's clock, which is the `time` of the `ok`. */
export interface Ping {
  type: "ping";
  id?: number | string | null;
}

/** Narrows the stream to some dancers or types; nil means all. */
export interface Subscribe {
  type: "subscribe";
  id?: number | string | null;
  dancers?: string[] | null;
  types?: string[] | null;
}

/** Opens one of the server's scenes, in its starting state. */
export interface SetScene {
  type: "set_scene";
  id?: number | string | null;
  scene: string;
}

/** Puts the scene in one of its states. */
export interface SetState {
  type: "set_state";
  id?: number | string | null;
  state: string;
}

/** Switches the named gestures on or off; nil means all. */
export interface SwitchGestures {
  type: "switch_gestures";
  id?: number | string | null;
  on: boolean;
  names?: string[] | null;
}

export type FromClient = Ping | Subscribe | SetScene | SetState | SwitchGestures;
