/** The dancer whom this page is about, and the latest that the server has said of her and of everybody. */

import type { Binding, FromServer, Hello, LessonInfo, Playback, SceneInfo } from "./protocol";

type Kind = FromServer["type"];
type Of<K extends Kind> = Extract<FromServer, { type: K }>;

/** What is kept for each dancer, and what is kept only for this device. */
const OF_DANCERS: Kind[] = [
  "status",
  "state",
  "identity",
  "classroom",
  "playback",
  "score",
  "result",
  "progress",
  "clap_along",
  "recording",
  "teaching",
];
const OF_DEVICE: Kind[] = ["claim", "profile"];

export class Her {
  scene: SceneInfo;
  private readonly kept = new Map<string, Map<Kind, FromServer>>(); // by dancer; "" for the room and this device
  private readonly present = new Set<string>();

  constructor(public hello: Hello) {
    this.scene = hello.scene;
  }

  /** Whether this device has a body of its own. */
  get claimed(): boolean {
    return this.latest("claim", "")?.phase === "claimed";
  }

  /** The body that this device has claimed. A page that only watches takes the only dancer; otherwise it is empty. */
  get id(): string {
    const claim = this.latest("claim", "");
    if (claim && claim.phase !== "none") return claim.dancer;
    return this.present.size === 1 && this.hello.role !== "dancer" ? [...this.present][0] : "";
  }

  get state(): string {
    const own = this.latest("state")?.state;
    return own && own in this.scene.states ? own : this.scene.state;
  }

  get bindings(): Record<string, Binding> {
    return this.scene.states[this.state] ?? {};
  }

  /** Her own lesson's clock, or else the class's. */
  get playback(): Playback | undefined {
    return [this.latest("playback"), this.latest("playback", "")].find((playback) => playback?.lesson);
  }

  /** Whether she follows a lesson that her instructor runs. Alone, she runs the class's clock herself. */
  get led(): boolean {
    return this.playback?.dancer === "" && !!this.id && this.present.size > 1;
  }

  get lessons(): LessonInfo[] {
    return this.latest("classroom", "")?.lessons ?? [];
  }

  get lesson(): LessonInfo | undefined {
    return this.lessons.find(({ name }) => name === this.playback?.lesson);
  }

  /** Whether this page should make her sounds: it is hers, or she has no device of her own. */
  get audible(): boolean {
    return this.hello.role === "dancer" || this.claimed || (this.latest("identity")?.headset ?? "none") === "none";
  }

  /** Whether this gesture does or shows anything now. */
  counts(gesture: string): boolean {
    return Object.hasOwn(this.bindings, gesture) || this.scene.stage.guide;
  }

  latest<K extends Kind>(kind: K, dancer = this.id): Of<K> | undefined {
    return this.kept.get(dancer)?.get(kind) as Of<K> | undefined;
  }

  hear(message: FromServer): void {
    if (message.type === "hello") {
      this.hello = message;
      if (!message.resumed) for (const all of [this.kept, this.present]) all.clear();
    }
    if (message.type === "hello" || message.type === "scene") this.scene = message.scene;
    if (message.type === "status" && message.tracking === "gone") {
      for (const all of [this.kept, this.present]) all.delete(message.dancer);
      return;
    }
    if (message.type === "status") this.present.add(message.dancer);
    if (OF_DANCERS.includes(message.type)) this.keep(message.dancer, message);
    else if (OF_DEVICE.includes(message.type) && "device" in message && message.device === this.hello.device)
      this.keep("", message);
  }

  private keep(dancer: string, message: FromServer): void {
    this.kept.set(dancer, (this.kept.get(dancer) ?? new Map()).set(message.type, message));
  }
}
