/** Decides what she is told: the card, the choices and the notices, in writing, in speech and in chimes. */

import type { Her } from "./her";
import { lessonCard, verdict } from "./lesson/cards";
import { isClapping, secondsLeft } from "./lesson/clock";
import { type Link, seconds } from "./link";
import type { FromServer, LessonResult } from "./protocol";
import type { Card, Choice, Signs } from "./signs";
import type { Herald } from "./sound/herald";
import type { Outlook } from "./view/outlook";
import { spoken } from "./words";

const LEADERS = ["next_lesson", "previous_lesson", "next_section", "loop", "slower", "faster", "menu"]; // commands
const MESSAGE_FOR = 10; // s
const NEWS_WITHIN = 30; // s; an older message was sent again after a reconnection, and is no longer worth saying

export class Prompter {
  private result?: LessonResult;
  private announced = { task: "", lesson: "" };
  private readonly room = { source: "", camera: "" }; // the notices that there is no picture, and nobody in it

  constructor(
    private readonly her: Her,
    private readonly link: Link,
    private readonly signs: Signs,
    private readonly herald: Herald,
    private readonly outlook: Outlook,
  ) {}

  /** For what happens once. */
  hear(message: FromServer): void {
    const { her, signs, herald } = this;
    if (message.type === "hello" && !message.resumed) Object.assign(this.room, { source: "", camera: "" });
    if (message.type === "notice") {
      if (message.topic === "source" || message.topic === "camera") this.room[message.topic] = message.text;
      else signs.notify(message.topic, message.text);
    }
    if (message.type === "error") signs.notify("request", message.text, "advice", MESSAGE_FOR);
    if ((message.dancer && message.dancer !== her.id) || this.link.now() - message.time > NEWS_WITHIN) return;
    switch (message.type) {
      case "hold": {
        const { name, progress } = message;
        if (her.counts(name) && (progress > 0 || name === signs.hold.name))
          signs.hold = { name, progress, at: seconds() };
        break;
      }
      case "gesture":
        if (her.scene.stage.guide) this.confirm(message.name, message.name);
        break;
      case "command":
        if (this.outlook.heeds(message.name)) this.confirm(message.gesture, message.name);
        break;
      case "move":
        signs.command = { gesture: "", name: message.name, at: seconds() };
        break;
      case "said":
        signs.notify("said", ""); // so that the same words are announced again
        signs.notify(
          "said",
          message.instructor ? `Your instructor: ${message.text}` : message.text,
          "message",
          MESSAGE_FOR,
        );
        break;
      case "result": {
        this.result = message;
        const score = message.score === null ? "" : `You scored ${Math.round(message.score)}.`;
        if (her.playback?.phase === "playing") signs.notify("result", score, "message", 4);
        else
          herald.celebrate(
            `${verdict(message, her.latest("progress"))}. ${score} ${message.feedback.slice(0, 2).join(" ")}`,
          );
        break;
      }
      case "playback":
        if (message.phase === "playing" && !message.replay) this.result = undefined;
        break;
      case "clap_along":
      case "recording":
      case "teaching":
        if (/done|saved|failed/.test(message.phase)) signs.notify("said", message.text, "message", MESSAGE_FOR);
    }
  }

  /** For what stands. `extras` are offered after the scene's own choices. */
  refresh(extras: Choice[]): void {
    const { her, signs, link } = this;
    const now = link.now();
    const asking = this.asking(now);
    signs.card = link.live ? (asking ?? lessonCard(her, now, this.result)) : undefined;
    signs.busy = !!asking || her.state === "dancing" || !!her.playback?.replay;
    signs.choices = link.live && !asking ? [...this.choices(), ...(signs.busy ? [] : extras)] : [];
    const [status, state] = her.id ? [her.latest("status"), her.latest("state")] : [];
    const { source, camera } = this.room;
    const unseen = status?.tracking === "lost" || asking;
    signs.notify("source", source);
    signs.notify("camera", source || unseen ? "" : camera); // one cause is told once
    signs.notify("status", link.live && !(source && unseen) ? (status?.text ?? "") : "");
    signs.notify("state", link.live && !(state?.cause === "lost" && status?.text) ? (state?.text ?? "") : "");
    // The title is not said again after a clap-along, where it would cut the outcome short.
    const task = asking?.lines?.[0] ?? "";
    const lesson = her.playback?.phase === "ready" ? (her.lesson?.title ?? "") : "";
    if (task && task !== this.announced.task) this.herald.say(task, true);
    if (!task && lesson && lesson !== this.announced.lesson) this.herald.say(lesson, true);
    this.announced = { task, lesson };
  }

  private confirm(gesture: string, name: string): void {
    this.signs.command = { gesture, name: this.label(name), at: seconds() };
    this.signs.hold.progress = 0;
    this.herald.chime(name);
  }

  private label(command: string): string {
    const { lesson } = this.her;
    if (command === "menu" && lesson) return "Close lesson";
    return /^(next|previous)_lesson$/.test(command) && !lesson ? "Lessons" : spoken(command);
  }

  /** Whether a command would do anything now. */
  private offers(command: string): boolean {
    const { her } = this;
    if (!this.outlook.heeds(command)) return false;
    if (her.latest("classroom", "")?.locked) {
      return command === "pause" || (command === "dance" && /lost|away/.test(her.latest("state")?.cause ?? ""));
    }
    if (her.led) return command === "dance" ? her.playback?.phase === "playing" : !LEADERS.includes(command);
    return command !== "previous_lesson" || !!her.lesson;
  }

  private choices(): Choice[] {
    const { her, link } = this;
    const { bindings, scene } = her;
    const locked = her.latest("classroom", "")?.locked;
    const names = scene.stage.guide ? scene.gestures.map(({ name }) => name) : Object.keys(bindings);
    return names.flatMap((name) => {
      const gesture = scene.gestures.find((other) => other.name === name);
      const command = Object.hasOwn(bindings, name) ? bindings[name].command : "";
      if (!command) return { label: spoken(name), gesture };
      if (!this.offers(command)) return [];
      return {
        label: this.label(command),
        gesture: gesture && locked && command === "pause" ? { ...gesture, on: false } : gesture,
        act: () => link.send({ type: "give_command", gesture: name, dancer: her.id }),
      };
    });
  }

  /** Whatever the server wants of her before she can go on. */
  private asking(now: number): Card | undefined {
    const { her } = this;
    const claim = her.latest("claim", "");
    if (claim?.phase === "prompt")
      return { topic: her.latest("profile", "")?.name ?? "", title: "Which one is you?", lines: [claim.text] };
    if (claim?.phase === "waiting" && claim.text)
      return { topic: "One moment", title: "Finding you", lines: [claim.text] };
    if (isClapping(her.latest("clap_along"), now) || isClapping(her.latest("clap_along", ""), now)) {
      return {
        topic: "Measuring the delay",
        title: "Clap along",
        lines: ["Hear four clicks, then clap on each one.", "Open your hands wide between claps."],
      };
    }
    const task = [her.latest("teaching"), her.latest("recording")].find((task) => /ing$/.test(task?.phase ?? ""));
    if (!task) return undefined;
    const counting = task.phase === "counting";
    const example = task.type === "teaching" && task.example ? ` · ${task.example} of ${task.examples}` : "";
    return {
      topic: task.type === "teaching" ? spoken(task.name) + example : "A new take",
      title: counting ? "Get ready" : spoken(task.phase),
      figure: counting ? secondsLeft(task, now) : "",
      lines: [task.text || (counting ? "Dance when the count ends." : "Dance now.")],
    };
  }
}
