/** A card for each gesture that commands now, or for every gesture where the scene is a guide. */

import type { Gesture, GestureInfo, SceneInfo } from "../protocol";
import type { Choice } from "../signs";
import { percent, spoken } from "../words";
import type { Demonstrator } from "../world/demonstrator";
import { fill, find, flash, make } from "./elements";

const ROUNDS = 3; // of each demonstration in a guide's tour

export class Cues {
  private cards = new Map<string, { element: HTMLElement; gesture: GestureInfo }>();
  private touring = false; // through a guide's gestures, until someone picks one
  private sceneName = "";

  constructor(private readonly demonstrator: Demonstrator) {}

  show(choices: Choice[], scene: SceneInfo): void {
    const { guide } = scene.stage;
    fill(find("cues"), [choices, scene.name, guide], () => {
      this.cards = new Map(
        choices.flatMap(({ gesture, ...choice }) =>
          gesture ? [[gesture.name, { element: this.card(gesture, choice, guide), gesture }]] : [],
        ),
      );
      document.body.classList.toggle("guide", guide);
      const stays = scene.name === this.sceneName && this.cards.has(this.demonstrator.gesture);
      if (!stays) this.touring = guide;
      this.sceneName = scene.name;
      this.choose(stays ? this.demonstrator.gesture : "");
      return [...this.cards.values()].map((card) => card.element);
    });
    if (this.demonstrator.rounds > ROUNDS || !this.demonstrator.gesture) this.tour();
  }

  light({ name, side, confidence }: Gesture): void {
    const card = this.cards.get(name)?.element;
    if (!card) return;
    flash(card, "lit", 1500);
    card.dataset.made = `${side === "both" ? "" : `${spoken(side)} · `}${percent(confidence)}`;
    if (name === this.demonstrator.gesture) this.tour();
  }

  /** Moves on to the next gesture, unless someone has picked one. */
  private tour(): void {
    const names = [...this.cards.keys()];
    if (this.touring) this.choose(names[(names.indexOf(this.demonstrator.gesture) + 1) % names.length] ?? "");
  }

  private card(gesture: GestureInfo, { label, act }: Choice, guide: boolean): HTMLElement {
    const marks = [gesture.held ? "hold" : "", guide && act ? label : "", gesture.on ? "" : "off"].filter(Boolean);
    const title = make("b", "", spoken(gesture.name), ...marks.map((mark) => make("em", "", mark)));
    const how = Object.assign(make("button", "show", title, make("span", "", guide ? gesture.how : label)), {
      title: "Show me how",
    });
    how.onclick = () => {
      this.touring = false;
      this.choose(this.demonstrator.gesture === gesture.name ? "" : gesture.name);
    };
    const element = make("div", gesture.on ? "cue" : "cue off", how);
    if (act) element.append(Object.assign(make("button", "do"), { ariaLabel: label, title: label, onclick: act }));
    element.dataset.gesture = gesture.name;
    return element;
  }

  private choose(name: string): void {
    for (const [other, { element }] of this.cards) element.classList.toggle("chosen", other === name);
    const card = this.cards.get(name);
    card?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
    find("how").replaceChildren(...(card ? [make("b", "", spoken(name)), card.gesture.how] : []));
    this.demonstrator.show(name);
  }
}
