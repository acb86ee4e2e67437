/** The scene's name, and the controls for its state, its gestures, the sound and the other scenes. */

import type { Her } from "../her";
import type { Link } from "../link";
import { plural, spoken } from "../words";
import type { Dancer } from "../world/dancer";
import { fill, find, make, write } from "./elements";

const BY_HAND = ["menu", "dancing", "paused"]; // a lesson sets the state itself

export class Header {
  /** Whether she wants chimes and speech. */
  sounding = true;

  constructor(
    private readonly her: Her,
    private readonly link: Link,
  ) {
    const scenes = find<HTMLSelectElement>("scenes");
    scenes.onchange = () => {
      link.send({ type: "set_scene", scene: scenes.value });
      scenes.value = her.scene.name; // until the server says that it has changed
    };
    find("listening").onclick = () => link.send({ type: "switch_gestures", on: !this.listening });
    find("sound").onclick = () => {
      this.sounding = !this.sounding;
    };
  }

  private get listening(): boolean {
    return this.her.scene.gestures.some((gesture) => gesture.on);
  }

  refresh(dancers: Dancer[]): void {
    const { her, link } = this;
    const { scene, state } = her;
    fill(find("title"), [scene.title, scene.stage, her.hello.role], () => {
      document.title = `${scene.title} · vr-bridge`;
      document.body.dataset.role = her.hello.role;
      for (const colour of ["accent", "backdrop"] as const)
        document.body.style.setProperty(`--${colour}`, scene.stage[colour]);
      return [scene.title];
    });

    const seen = dancers.filter((dancer) => !dancer.lost);
    const facts = seen.length ? [plural(seen.length, "dancer"), `${Math.round(seen[0].timeline.rate)} fps`] : [];
    const name = her.claimed ? her.latest("profile", "")?.name : "";
    write("link", link.live ? [name || "Live", ...facts].join(" · ") : "Not connected");

    const states = her.lesson ? [] : BY_HAND.filter((name) => name in scene.states);
    const set = (state: string) => link.send({ type: "set_state", state, dancer: her.claimed ? her.id : "" });
    fill(find("states"), [states, state], () =>
      (states.length > 1 ? states : []).map((name) =>
        Object.assign(make("button", "", spoken(name)), {
          ariaPressed: String(name === state),
          onclick: () => set(name),
        }),
      ),
    );
    fill(find("scenes"), [scene.scenes, scene.name], () =>
      scene.scenes.map((name) => new Option(spoken(name), name, name === scene.name, name === scene.name)),
    );
    find("listening").ariaChecked = String(this.listening);
    write("set-up", her.claimed ? "Set up" : "Dance here");
    find("sound").ariaChecked = String(this.sounding);
  }
}
