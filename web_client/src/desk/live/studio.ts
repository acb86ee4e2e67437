/** The class as the stream has told it so far. */

import { COLOURS } from "../../palette";
import type * as wire from "../../protocol";

const GESTURES_KEPT = 3;

/** One body that a camera follows. */
export interface Body {
  id: string;
  /** The end of her id, which the camera picture shows over her head. */
  number: string;
  /** The server whose camera sees her, in a class of several. Each numbers its own dancers. */
  station?: string;
  colour: string;
  pose?: wire.Pose;
  status?: wire.Status;
  identity?: wire.Identity;
  profile?: wire.Profile;
  state?: wire.State;
  playback?: wire.Playback;
  score?: wire.Score;
  result?: wire.LessonResult;
  clapAlong?: wire.ClapAlong;
  gestures: (wire.Gesture | wire.Move)[];
}

export const numberOf = (id: string): string => id.slice(id.lastIndexOf("-") + 1);
export const placeOf = ({ number, station }: Body): string => (station ? `${number} at ${station}` : number);
export const nameOf = (body: Body): string => body.identity?.name || `Dancer ${placeOf(body)}`;

export class Studio {
  readonly bodies = new Map<string, Body>();
  readonly notices = new Map<string, string>();
  scene?: wire.SceneInfo;
  classroom?: wire.Classroom;
  attendance?: wire.Attendance;
  playback?: wire.Playback;
  clapAlong?: wire.ClapAlong;
  recording?: wire.Recording;
  teaching?: wire.Teaching;
  private arrivals = 0;

  /** Whether anything changed that the page shows in words. Figures are drawn straight from `pose`. */
  receive(message: wire.FromServer): boolean {
    if (message.type === "hello" && !message.resumed) this.clear();
    if (message.type === "hello" || message.type === "scene") this.scene = message.scene;
    else if (message.type === "classroom") this.classroom = message;
    else if (message.type === "attendance") this.attend(message);
    else if (message.type === "recording") this.recording = message;
    else if (message.type === "teaching") this.teaching = message;
    else if (message.type === "notice") this.notices.set(message.topic, message.text);
    else if (message.dancer) return this.follow(message);
    else if (message.type === "playback") this.play(message, [...this.bodies.values()]);
    else if (message.type === "clap_along") this.clapAlong = message;
    return true;
  }

  /** By station and number, so that every desk shows them alike. */
  inOrder(): Body[] {
    const byStation = (a: Body, b: Body) => (a.station ?? "").localeCompare(b.station ?? "");
    return [...this.bodies.values()].sort((a, b) => byStation(a, b) || Number(a.number) - Number(b.number));
  }

  stateOf(body: Body): string {
    return body.state?.state ?? this.scene?.state ?? "";
  }

  /** The lesson that she follows: her own, or else the class's. */
  playbackOf(body: Body): wire.Playback | undefined {
    return [body.playback, this.playback].find((playback) => playback?.lesson);
  }

  private clear(): void {
    this.bodies.clear();
    this.notices.clear();
    this.arrivals = 0;
    this.playback = this.clapAlong = this.recording = this.teaching = undefined;
  }

  private attend(attendance: wire.Attendance): void {
    this.attendance = attendance;
    for (const body of this.bodies.values()) body.station = this.stationOf(body.id) ?? body.station;
  }

  private stationOf(id: string): string | undefined {
    const stations = this.attendance?.stations ?? [];
    return stations.length > 1 ? stations.find(({ run }) => id.startsWith(`${run}-`))?.name : undefined;
  }

  private follow(message: wire.FromServer): boolean {
    if (message.type === "status" && message.tracking === "gone") return this.bodies.delete(message.dancer);
    const known = this.bodies.get(message.dancer);
    // A result may come after she has gone, and must not bring her card back.
    if (!known && !["pose", "status", "identity", "profile", "state", "playback"].includes(message.type)) return false;
    const body = known ?? this.welcome(message.dancer);
    switch (message.type) {
      case "pose":
        body.pose = message;
        return !known;
      case "gesture":
      case "move":
        body.gestures = [message, ...body.gestures].slice(0, GESTURES_KEPT);
        break;
      case "playback":
        this.play(message, [body]);
        break;
      case "clap_along":
        body.clapAlong = message;
        if (message.phase !== "playing") this.clapAlong = undefined; // it ends with each dancer's outcome
        break;
      case "status":
      case "identity":
      case "profile":
      case "state":
      case "score":
      case "result":
        Object.assign(body, { [message.type]: message });
        break;
      default:
        return false;
    }
    return true;
  }

  private play(playback: wire.Playback, bodies: Body[]): void {
    const before = playback.dancer ? bodies[0].playback : this.playback;
    for (const body of bodies) {
      body.score = undefined;
      if (playback.lesson !== before?.lesson) body.result = undefined;
    }
    if (playback.dancer) bodies[0].playback = playback;
    else this.playback = playback;
  }

  private welcome(id: string): Body {
    const body = {
      id,
      number: numberOf(id),
      station: this.stationOf(id),
      colour: COLOURS[this.arrivals % COLOURS.length],
      gestures: [],
    };
    this.arrivals++;
    this.bodies.set(id, body);
    return body;
  }
}
