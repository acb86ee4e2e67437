/** Joins the parts of the page, once the server has said who we are. */

import type { WebGLRenderer } from "three";
import { Claimant } from "./claimant";
import type { Opener } from "./headset";
import { Her } from "./her";
import { type Link, seconds } from "./link";
import { showCard } from "./panels/card";
import { Cues } from "./panels/cues";
import { find, write } from "./panels/elements";
import { Header } from "./panels/header";
import { showCommand } from "./panels/notices";
import { Tags } from "./panels/tags";
import { Prompter } from "./prompter";
import type { FromServer, Hello } from "./protocol";
import { Guide } from "./setup/guide";
import { Invite } from "./setup/invite";
import { Show } from "./show";
import type { Choice, Signs } from "./signs";
import { Herald } from "./sound/herald";
import { Music } from "./sound/music";
import { Speaker } from "./sound/speaker";
import { percent, spoken } from "./words";

const STARTERS = ["dance", "next_lesson", "previous_lesson"]; // the commands that leave the menu

export class Page {
  readonly show: Show;
  readonly herald: Herald;
  private readonly her: Her;
  private readonly speaker: Speaker;
  private readonly music: Music;
  private readonly prompter: Prompter;
  private readonly claimant: Claimant;
  private readonly header: Header;
  private readonly cues: Cues;
  private readonly guide: Guide;
  private readonly invite?: Invite;
  private readonly tags = new Tags();

  constructor(
    hello: Hello,
    renderer: WebGLRenderer,
    private readonly link: Link,
    private readonly signs: Signs,
  ) {
    const her = new Her(hello);
    this.her = her;
    this.speaker = new Speaker(() => link.now());
    this.music = new Music(this.speaker, (text) => signs.notify("request", text, "advice", 15));
    this.herald = new Herald(this.speaker, () => her.audible && this.header.sounding);
    this.claimant = new Claimant(link);
    this.show = new Show(renderer, her, link, signs);
    this.prompter = new Prompter(her, link, signs, this.herald, this.show.outlook);
    this.header = new Header(her, link);
    this.cues = new Cues(this.show.demonstrator);
    this.guide = new Guide(her, link, this.claimant, this.herald, (open) => this.enter(open));
    if (hello.role === "instructor") this.invite = new Invite();
    this.steer(renderer.domElement);
  }

  hear(message: FromServer): void {
    const { her } = this;
    if (message.type === "command" && message.dancer === her.id && STARTERS.includes(message.name)) this.keepToMenu();
    if (message.type === "command" && this.guide.shown) return; // walking the boundary is not asking to zoom in
    if (message.type === "hello" && !message.resumed) this.signs.clear();
    for (const listener of [her, this.show, this.prompter, this.guide]) listener.hear(message);
    if (message.type === "hello") this.claimant.resume();
    if (message.type === "gesture" && (!her.id || message.dancer === her.id)) this.cues.light(message);
    if (message.type === "hold") this.tags.hold(message, her.counts(message.name));
    if (/^(hello|playback|clap_along)$/.test(message.type)) this.refresh();
  }

  /** Brings all that is said and shown in line with what the server has told. It needs no frame to be drawn. */
  refresh(): void {
    const { her, show, signs, link } = this;
    show.refresh();
    this.prompter.refresh(show.headset ? this.headsetChoices() : []);
    this.sound();
    if (show.headset) return;
    this.header.refresh([...show.cast.dancers.values()]);
    this.cues.show(signs.choices, her.scene);
    this.tags.refresh(her, show.cast.dancers);
    this.guide.refresh();
    show.viewpoint.lift = this.guide.shown || this.invite?.shown ? 0.2 : signs.card ? -0.12 : 0;
    showCard(signs.card, (lesson) => link.send({ type: "choose_lesson", lesson, dancer: her.id }));
    showCommand(signs.command, seconds());
    write("view", `${spoken(show.outlook.view)} · ${percent(show.outlook.zoom)}`);
  }

  draw(frame?: XRFrame): void {
    const { show } = this;
    show.draw(frame);
    if (!show.headset) this.tags.move(show.viewpoint);
  }

  /** Getting ready takes raised hands and sweeping arms. They must not leave her paused in a dance that she never began. */
  private keepToMenu(): void {
    const { her, show } = this;
    const readying = this.guide.shown || show.headset?.seat.linedUp === false;
    if (readying && her.claimed && her.state === "menu")
      this.link.send({ type: "set_state", state: "menu", dancer: her.id });
  }

  private sound(): void {
    const { her, link, music } = this;
    const here = (message?: { music: string }) => link.live && message?.music === her.hello.device;
    const playback = [her.playback, her.latest("playback", "")].find(here);
    const clapping = [her.latest("clap_along"), her.latest("clap_along", "")].find(
      (clap) => here(clap) && clap?.phase === "playing",
    );
    music.follow(
      her.lessons.find(({ name }) => name === playback?.lesson),
      playback,
    );
    music.clap(clapping);
    const needed = !!(playback?.lesson || clapping) && !this.speaker.awake;
    this.signs.notify("sound", needed ? "Click or tap anywhere, so that the browser lets the music play." : "");
  }

  /** In a headset there are no buttons, so what the scene does not bind is offered to her gaze. */
  private headsetChoices(): Choice[] {
    const { her, show, link } = this;
    const bound = Object.values(her.bindings).some(({ command }) => command === "change_view");
    const changeView = () => {
      show.outlook.obey("change_view");
      this.herald.chime("change_view");
    };
    return [
      ...(bound ? [] : [{ label: "Change view", act: changeView }]),
      ...(show.cast.dancers.size > 1
        ? [{ label: "That's not me", act: () => link.send({ type: "claim_body", again: true }) }]
        : []),
    ];
  }

  private enter(open: Opener): Promise<void> {
    return this.show.enter(open, () => {
      const display = this.show.headset?.display;
      document.body.classList.toggle("headset", !!display);
      this.claimant.sees(!!display?.shows());
      if (!display) this.claimant.sees(undefined); // taking it off has paused her, and now she has the screen
      this.refresh();
    });
  }

  private steer(canvas: HTMLElement): void {
    const { outlook, viewpoint } = this.show;
    for (const button of find("views").querySelectorAll("button")) {
      button.onclick = () => outlook.obey(button.dataset.command ?? "");
    }
    canvas.onpointermove = (event) => event.buttons && viewpoint.orbit(-event.movementX / 200, event.movementY / 300);
    canvas.onwheel = (event) => outlook.obey("zoom_out", { factor: 1.001 ** event.deltaY });
    find("leave").onclick = () => this.show.headset?.display.close();
  }
}
