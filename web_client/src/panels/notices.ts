/** What is wrong, and what has just been commanded. */

import type { Command } from "../protocol";
import { find, flash, make, spoken } from "./elements";

const shown = new Map<string, HTMLElement>();

/** Shows one line for each topic; no text takes it away. */
export function notify(topic: string, text: string): void {
  if (shown.get(topic)?.textContent === text) return;
  shown.get(topic)?.remove();
  shown.delete(topic);
  if (text) shown.set(topic, find("notices").appendChild(make("p", "notice", text)));
}

export function clearNotices(): void {
  shown.clear();
  find("notices").replaceChildren();
}

export function announce(command: Command): void {
  const element = find("command");
  element.replaceChildren(make("span", "", spoken(command.gesture)), make("b", "", spoken(command.name)));
  flash(element, "shown", 1800);
}
