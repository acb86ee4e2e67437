/** What floats over each dancer's head: her name, what is wrong, and the ring that fills while she holds a pose. */

import { MathUtils, Vector3 } from "three";
import type { Her } from "../her";
import type { Hold } from "../protocol";
import type { Viewpoint } from "../view/viewpoint";
import { spoken } from "../words";
import type { Dancer } from "../world/dancer";
import { fill, find, flash, make } from "./elements";

const OVER_HER_EYES = 0.2; // m
const point = new Vector3();

class Tag {
  readonly words = make("div", "");
  readonly label = make("span", "");
  readonly hold = make("p", "hold", make("i", "ring"), this.label);
  readonly element = make("div", "tag", this.hold, this.words);

  constructor(readonly dancer: Dancer) {
    this.element.style.setProperty("--accent", dancer.colour);
    find("tags").append(this.element);
  }
}

export class Tags {
  private readonly tags = new Map<string, Tag>();

  refresh(her: Her, dancers: Map<string, Dancer>): void {
    for (const [id, tag] of this.tags) {
      if (dancers.get(id) === tag.dancer) continue;
      tag.element.remove();
      this.tags.delete(id);
    }
    for (const [id, dancer] of dancers) {
      const tag = this.tags.get(id) ?? new Tag(dancer);
      this.tags.set(id, tag);
      const identity = dancers.size > 1 ? her.latest("identity", id) : undefined;
      const name = identity?.name ? identity.name + (identity.doubtful ? "?" : "") : "";
      const advice = (id !== her.id && her.latest("status", id)?.text) || ""; // her own is a notice
      fill(tag.words, [name, advice], () =>
        [make("p", "status", advice), make("p", "name", name)].filter((line) => line.textContent),
      );
    }
  }

  /** A pose shows only if it `counts` for something. */
  hold({ dancer, name, progress }: Hold, counts: boolean): void {
    const tag = this.tags.get(dancer);
    if (!tag || !counts || (progress === 0 && tag.label.textContent !== spoken(name))) return; // another pose was let go
    tag.label.textContent = spoken(name);
    tag.hold.style.setProperty("--progress", String(progress));
    flash(tag.hold, "shown", progress ? 600 : 0);
  }

  move(viewpoint: Viewpoint): void {
    for (const { dancer, element, words, hold } of this.tags.values()) {
      if (!words.firstChild && !hold.classList.contains("shown")) continue;
      const [x, y] = viewpoint.locate(point.copy(dancer.eyes).setY(dancer.eyes.y + OVER_HER_EYES)) ?? [0.5, 0.2];
      const [across, down] = [MathUtils.clamp(x, 0.1, 0.9), MathUtils.clamp(y, 0.12, 1)].map((share) =>
        (100 * share).toFixed(1),
      );
      element.style.translate = `${across}vw ${down}vh`;
    }
  }
}
