/** What is wrong, and what has just been commanded. */

import type { Notice, Signs } from "../signs";
import { spoken } from "../words";
import { fill, find, make } from "./elements";

const COMMAND_FOR = 1.8; // s

export function showNotices(notices: Notice[]): void {
  fill(find("notices"), notices, () => notices.map(({ text, tone }) => make("p", `notice ${tone}`, text)));
}

export function showCommand({ gesture, name, at }: Signs["command"], now: number): void {
  const element = find("command");
  const cause = spoken(gesture) === name ? "" : spoken(gesture);
  fill(element, [gesture, name], () => [make("span", "", cause), make("b", "", spoken(name))]);
  element.classList.toggle("shown", now - at < COMMAND_FOR);
}
