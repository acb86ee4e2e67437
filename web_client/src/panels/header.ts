/** The scene's name, and the controls for its state, its gestures and the other scenes. */

import type { FromClient, SceneInfo } from "../protocol";
import { find, make, spoken } from "./elements";

export function showHeader(scene: SceneInfo, send: (request: FromClient) => void): void {
  find("title").textContent = scene.title;
  document.title = `${scene.title} · vr-bridge`;
  document.body.style.setProperty("--accent", scene.stage.accent);
  document.body.style.setProperty("--backdrop", scene.stage.backdrop);

  const states = Object.keys(scene.states).map((state) => {
    const button = make("button", "", spoken(state));
    button.ariaPressed = String(state === scene.state);
    button.onclick = () => send({ type: "set_state", state });
    return button;
  });
  find("states").replaceChildren(...(states.length > 1 ? states : []));

  const on = scene.gestures.some((gesture) => gesture.on);
  find("listening").ariaChecked = String(on);
  find("listening").onclick = () => send({ type: "switch_gestures", on: !on });

  const scenes = find<HTMLSelectElement>("scenes");
  scenes.replaceChildren(...scene.scenes.map((name) => new Option(spoken(name), name)));
  scenes.value = scene.name;
  scenes.onchange = () => {
    send({ type: "set_scene", scene: scenes.value });
    scenes.value = scene.name; // until the server says that it has changed
  };
}
