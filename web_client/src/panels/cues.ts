/** A card for each gesture that commands now, or for every gesture where the scene is a guide. */

import type { Gesture, GestureInfo, SceneInfo } from "../protocol";
import { find, flash, make, spoken } from "./elements";

export class Cues {
  private cards = new Map<string, { element: HTMLElement; gesture: GestureInfo }>();
  private chosen = "";
  private touring = false; // through a guide's gestures, until someone picks one
  private sceneName = "";

  /** `demonstrate` is told each gesture that is picked, and "" for none. */
  constructor(private readonly demonstrate: (name: string) => void) {}

  has(name: string): boolean {
    return this.cards.has(name);
  }

  show(scene: SceneInfo): void {
    const { guide } = scene.stage;
    const bindings = new Map(Object.entries(scene.states[scene.state]));
    const order = guide ? scene.gestures.map((gesture) => gesture.name) : [...bindings.keys()];
    const listed = order.flatMap((name) => scene.gestures.filter((gesture) => gesture.name === name));
    this.cards = new Map(
      listed.map((gesture) => {
        const command = spoken(bindings.get(gesture.name)?.command ?? "");
        const element = this.card(gesture, guide ? gesture.how : command, guide ? command : "");
        return [gesture.name, { element, gesture }];
      }),
    );
    find("cues").replaceChildren(...[...this.cards.values()].map((card) => card.element));
    document.body.classList.toggle("guide", guide);
    const stays = scene.name === this.sceneName && this.cards.has(this.chosen);
    if (!stays) this.touring = guide;
    this.sceneName = scene.name;
    this.choose(stays ? this.chosen : guide ? order[0] : "");
  }

  light({ name, side, confidence }: Gesture): void {
    const card = this.cards.get(name)?.element;
    if (!card) return;
    flash(card, "lit", 1500);
    card.dataset.made = `${side === "both" ? "" : `${spoken(side)} · `}${Math.round(confidence * 100)}%`;
    if (name === this.chosen) this.tour();
  }

  /** Moves on to the next gesture, unless someone has picked one. */
  tour(): void {
    const names = [...this.cards.keys()];
    if (this.touring) this.choose(names[(names.indexOf(this.chosen) + 1) % names.length]);
  }

  private card(gesture: GestureInfo, detail: string, command: string): HTMLElement {
    const marks = [gesture.held ? "hold" : "", command, gesture.on ? "" : "off"].filter(Boolean);
    const title = make("b", "", spoken(gesture.name), ...marks.map((mark) => make("em", "", mark)));
    const element = make("button", gesture.on ? "cue" : "cue off", title, make("span", "", detail));
    element.dataset.gesture = gesture.name;
    element.title = "Show me how";
    element.onclick = () => {
      this.touring = false;
      this.choose(this.chosen === gesture.name ? "" : gesture.name);
    };
    return element;
  }

  private choose(name: string): void {
    for (const [other, { element }] of this.cards) element.ariaPressed = String(other === name);
    const card = this.cards.get(name);
    card?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
    find("how").replaceChildren(...(card ? [make("b", "", spoken(name)), card.gesture.how] : []));
    if (name !== this.chosen) this.demonstrate(name);
    this.chosen = name;
  }
}
