/** What she does before the headset goes on: says who she is, places the camera, and walks round her safe floor. */

import type { Claimant } from "../claimant";
import type { Opener } from "../headset";
import type { Her } from "../her";
import type { Link } from "../link";
import { find, write } from "../panels/elements";
import type { FromServer, Pose } from "../protocol";
import type { Herald } from "../sound/herald";
import { openCardboard } from "../view/cardboard";
import { guessDiagonal, VIEWERS } from "../view/lenses";
import { hasWebXR, openWebXR } from "../view/webxr";
import { area, oneSpot, type Spot, Walk } from "./boundary";
import { drawPlan } from "./plan";
import { ProfileForm } from "./profile";

const STEPS = ["you", "camera", "floor", "go"] as const;
const CORNERS = 256; // the most that a profile keeps
const OVERHEAD_FOR = 1; // s that her hands must stay in the picture, as the server takes a moment to miss them

export class Guide {
  private readonly dialog = find<HTMLDialogElement>("guide");
  private readonly form: ProfileForm;
  private step: (typeof STEPS)[number] = "you";
  private steps = [...STEPS];
  private named?: string; // what the name's field held when she last claimed
  private spot?: Spot;
  private walk?: Walk;
  private loweredAt = Infinity; // when her hands were last not both seen overhead
  private reaches = false;

  constructor(
    private readonly her: Her,
    private readonly link: Link,
    private readonly claimant: Claimant,
    private readonly herald: Herald,
    enter: (open: Opener) => Promise<void>,
  ) {
    this.form = new ProfileForm(her, link, (change) => this.attempt(() => this.claim().then(change)));
    this.form.name.value = claimant.name;
    const onClick = (id: string, act: () => unknown) => {
      find(id).onclick = () => this.attempt(async () => act());
    };
    onClick("set-up", () => this.open());
    onClick("guide-close", () => this.dialog.close());
    onClick("guide-next", () => this.go(this.steps[this.steps.indexOf(this.step) + 1]));
    for (const step of STEPS) onClick(`step-${step}`, () => this.go(step));
    onClick("walk", () => this.startWalk());
    onClick("one-spot", () => this.spot && this.fence(oneSpot(this.spot)));
    onClick("on-screen", () => this.dialog.close());
    onClick("only-watch", () => {
      this.named = undefined;
      claimant.release();
      this.dialog.close();
    });

    const [viewer, diagonal] = [find<HTMLSelectElement>("viewer"), find<HTMLInputElement>("diagonal")];
    viewer.replaceChildren(...VIEWERS.map(({ title }, index) => new Option(title, String(index))));
    for (const [field, usual] of [
      [viewer, 0],
      [diagonal, guessDiagonal()],
    ] as const) {
      field.value = localStorage.getItem(`vr-bridge ${field.id}`) ?? String(usual);
      field.onchange = () => field.reportValidity() && localStorage.setItem(`vr-bridge ${field.id}`, field.value);
    }
    let entering: Promise<void> | undefined; // a second tap must not open a second headset
    const wear = (open: Opener) => {
      entering ??= enter(open)
        .then(() => this.dialog.close())
        .finally(() => {
          entering = undefined;
        });
      return entering;
    };
    onClick("enter-vr", () => wear(openWebXR));
    onClick("enter-cardboard", () => {
      const inches = diagonal.validity.valid ? diagonal.valueAsNumber : guessDiagonal();
      return wear((renderer, wearer) => openCardboard(renderer, wearer, VIEWERS[viewer.selectedIndex], inches));
    });
    hasWebXR().then((has) => {
      find("enter-vr").hidden = !has;
      if (has || navigator.maxTouchPoints) return;
      // This is no headset or phone, and a safe floor is only for somebody who cannot see the room.
      this.dialog.classList.add("screen");
      find("on-screen").classList.add("primary");
      this.steps = STEPS.filter((step) => step !== "floor");
    });
    if (her.hello.role === "dancer") this.attempt(() => this.open());
  }

  get shown(): boolean {
    return this.dialog.open;
  }

  hear(message: FromServer): void {
    if (message.type !== "pose" || !this.shown || message.dancer !== this.her.id) return;
    this.spot = [message.root[0], message.root[2]];
    if (this.step === "camera") this.watchHands(message);
    const outline = this.step === "floor" && this.walk?.step(this.spot);
    if (outline) this.attempt(() => this.fence(outline));
  }

  refresh(): void {
    const { her, step, walk } = this;
    if (!this.shown) return;
    this.dialog.dataset.step = step;
    for (const other of STEPS) find(`step-${other}`).ariaCurrent = other === step ? "step" : null;
    this.form.refresh();
    const [profile, status] = [her.latest("profile", ""), her.id ? her.latest("status") : undefined];
    const seen = status?.tracking === "tracked";
    const checks = {
      seen,
      feet: seen && !status.cropped.includes("feet"),
      hands: seen && this.reaches,
      light: seen && !status.dim,
    };
    for (const [name, passed] of Object.entries(checks)) find(`check-${name}`).classList.toggle("passed", passed);
    find("check-feet").hidden = !!profile?.upper_body;

    const boundary = profile?.boundary ?? [];
    if (step === "floor") drawPlan(find("plan"), walk?.path ?? boundary, !walk, seen ? this.spot : undefined);
    const kept = boundary.length
      ? `Your safe floor is ${area(boundary).toFixed(1)} m². Mark it again if the camera has moved.`
      : "";
    write(
      "floor-state",
      walk
        ? "Keep walking until you are back where you began."
        : kept || "Nothing is marked yet, so you will be kept to one spot.",
    );
    find<HTMLButtonElement>("one-spot").disabled = !seen;
    find("no-floor").hidden = boundary.length > 0;
    find("no-wake").hidden = this.claimant.awake;
    find("no-voice").hidden = this.herald.voice.available;
  }

  private open(): Promise<void> {
    this.dialog.show();
    return this.form.list();
  }

  private async attempt(act: () => Promise<unknown>): Promise<void> {
    write("guide-problem", "");
    await act().catch((error) => write("guide-problem", error.message));
    this.refresh();
  }

  private async claim(): Promise<void> {
    const name = this.form.name.value.trim();
    if (name !== this.named) await this.claimant.claim(name);
    this.named = name;
  }

  private async go(step: (typeof STEPS)[number]): Promise<void> {
    await this.claim();
    [this.step, this.walk] = [step, undefined];
    if (step !== "camera") return;
    this.reaches = false;
    this.herald.say("Stand where you will dance, and raise both hands.");
  }

  private watchHands({ time, positions }: Pose): void {
    const height = (joint: string) => positions[this.her.hello.skeleton.joints.indexOf(joint)][1];
    const raised = Math.min(height("LeftHand"), height("RightHand")) > height("Head") + 0.15;
    if (!raised || this.her.latest("status")?.cropped.includes("hands") || time < this.loweredAt) this.loweredAt = time;
    if (this.reaches || time - this.loweredAt < OVERHEAD_FOR) return;
    this.reaches = true;
    this.herald.celebrate("Good. I can see your hands.");
  }

  private startWalk(): void {
    this.walk = new Walk();
    this.herald.say("Walk round your clear floor, an arm's length from everything, back to where you began.", true);
  }

  private async fence(outline: Spot[]): Promise<void> {
    const every = Math.ceil(outline.length / CORNERS);
    this.walk = undefined;
    await this.link.request({ type: "set_profile", boundary: outline.filter((_, corner) => corner % every === 0) });
    this.herald.celebrate("Your safe floor is marked.");
  }
}
