/** What floats over a dancer's head: what is wrong, and the ring that fills while she holds a pose. */

import type { Hold } from "../protocol";
import { find, flash, make, spoken } from "./elements";

export class Tag {
  private readonly status = make("p", "status");
  private readonly label = make("span", "");
  private readonly hold = make("p", "hold", make("i", "ring"), this.label);
  private readonly element = make("div", "tag", this.hold, this.status);

  constructor(colour: string) {
    this.element.style.setProperty("--accent", colour);
    find("tags").append(this.element);
  }

  say(text: string): void {
    this.status.textContent = text;
  }

  fill({ name, progress }: Hold): void {
    if (progress === 0 && this.label.textContent !== spoken(name)) return; // another pose was let go
    this.label.textContent = spoken(name);
    this.hold.style.setProperty("--progress", String(progress));
    flash(this.hold, "shown", progress ? 600 : 0);
  }

  /** To shares of the screen from its top left. */
  move([x, y]: [number, number]): void {
    this.element.style.translate = `clamp(8rem, ${x * 100}vw, 100vw - 8rem) clamp(6rem, ${y * 100}vh, 100vh)`;
  }

  remove(): void {
    this.element.remove();
  }
}
