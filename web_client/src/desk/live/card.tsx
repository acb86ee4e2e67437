/** One dancer, live. */

import { useRef, useState } from "preact/hooks";
import { BAD } from "../../palette";
import { spoken } from "../../words";
import { FigureCanvas } from "../figure/canvas";
import { ENDS, SKIN, type Sketch, UNSEEN } from "../figure/sketch";
import { Button, Dialog, Entry, Score } from "../parts/controls";
import { address, ask, link, studio } from "../session";
import { lateness } from "../words";
import { type Body, nameOf, placeOf } from "./studio";

const GESTURE_SHOWN = 8; // s
export const CROWD = 8; // with more dancers than this, cards are small, and figures move 15 times a second
const STATES: Record<string, string> = { menu: "Ready", lesson: "Waiting", result: "Finished" };
const CAUSES = { "": "", lost: "Paused: lost from sight", away: "Paused: headset away", instructor: "Paused by you" };
const HEADSETS = { none: ["quiet", "No headset"], connected: ["good", "Headset on"], away: ["warn", "Headset away"] };

export function Card({ body, onOpen }: { body: Body; onOpen(): void }) {
  const { status, identity, result, gestures } = body;
  const centre = useRef<{ x: number; z: number } | undefined>(undefined);
  const dancing = studio.playbackOf(body)?.phase === "playing";
  const lost = status?.tracking === "lost";
  const [headsetTone, headset] = HEADSETS[identity?.headset ?? "none"];

  const draw = (sketch: Sketch, yaw: number) => {
    if (!body.pose) return;
    const { root, positions, inferred } = body.pose;
    centre.current ??= { x: root[0], z: root[2] };
    const eye = centre.current;
    eye.x = Math.min(Math.max(eye.x + 0.03 * (root[0] - eye.x), root[0] - 0.4), root[0] + 0.4);
    eye.z = root[2];
    sketch.begin({ yaw, ...eye });
    sketch.figure(positions.flat(), (limb) => {
      if (lost || inferred[ENDS[limb]]) return UNSEEN;
      return dancing && body.score?.wrong.includes(limb) ? BAD : SKIN;
    });
  };
  const frame = () => (lost ? "lost" : Math.floor((body.pose?.time ?? 0) * (studio.bodies.size > CROWD ? 15 : 120)));

  return (
    <article class="card" aria-label={nameOf(body)} style={{ "--own": body.colour }}>
      <header>
        <b title="Her number in the camera picture">{body.number}</b>
        <Name body={body} />
        <button type="button" aria-label="Settings and message" title="Settings and message" onClick={onOpen}>
          •••
        </button>
      </header>
      <div class="picture">
        <FigureCanvas label={`${nameOf(body)}, live`} frame={frame} draw={draw} />
        {dancing && body.score ? (
          <div class="tally">
            <Score value={body.score.score} large />
            {body.score.score === null ? "Cannot see" : lateness(body.score.late && 1000 * body.score.late)}
          </div>
        ) : (
          result && (
            <a class="tally" href={address("attempts", result.attempt)}>
              <Score value={result.score} large />
              {result.score === null ? "Could not see" : lateness(result.late && 1000 * result.late)}
              <u>Review</u>
            </a>
          )
        )}
        <ul class="gestures" aria-label="Gestures">
          {gestures
            .filter((gesture) => link.now() - gesture.time < GESTURE_SHOWN)
            .map((gesture) => (
              <li key={gesture.seq}>{spoken(gesture.name)}</li>
            ))}
        </ul>
      </div>
      <footer>
        <span class={`lamp ${lost ? "bad" : status?.text ? "warn" : "good"}`}>{health(body)}</span>
        <span class={`lamp ${headsetTone}`}>{headset}</span>
        <span class="quiet">{[activity(body), body.station].filter(Boolean).join(" · ")}</span>
      </footer>
      {identity?.doubtful && identity.name && (
        <button
          type="button"
          class="doubt"
          onClick={() => ask({ type: "name_dancer", dancer: body.id, name: identity.name })}
        >
          Is this still {identity.name}? <u>Yes</u>
        </button>
      )}
    </article>
  );
}

/** A name leaves the card that had it, so it asks first if that dancer is in plain view. */
function Name({ body }: { body: Body }) {
  const [clash, setClash] = useState<{ name: string; other: Body }>();
  const give = (name: string) => ask({ type: "name_dancer", dancer: body.id, name });
  const check = (name: string) => {
    const has = ({ identity, status }: Body) =>
      identity?.name.toLowerCase() === name.toLowerCase() && !identity.doubtful && status?.tracking !== "lost";
    const other = name && studio.inOrder().find((each) => each !== body && has(each));
    return other ? setClash({ name: nameOf(other), other }) : give(name);
  };
  const close = () => setClash(undefined);
  return (
    <>
      <Entry
        label="Name"
        value={body.identity?.name ?? ""}
        placeholder="Her name…"
        list="names"
        maxLength={40}
        onChange={check}
      />
      {clash && (
        <Dialog title={`Dancer ${placeOf(clash.other)} is ${clash.name} already`} onClose={close}>
          <p>One name is one dancer. If this is another {clash.name}, add something to her name, such as an initial.</p>
          <div class="row end">
            <Button onClick={close}>Use another name</Button>
            <Button kind="primary" onClick={() => give(clash.name).then(close)}>
              Move the name here
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function health({ status }: Body): string {
  if (status?.tracking === "lost") return "Out of sight";
  if (status?.cropped.length) return `${spoken(status.cropped.join(", "))} cut off`;
  return status?.dim ? "Badly lit" : "Seen well";
}

function activity(body: Body): string {
  const own = studio.classroom?.lessons.find((lesson) => lesson.name === body.playback?.lesson);
  const { clapAlong } = body;
  const clapped = clapAlong && clapAlong.phase !== "playing" && link.now() - clapAlong.time < 30;
  if (clapped) return clapAlong.delay === null ? clapAlong.text : `Delay: ${Math.round(1000 * clapAlong.delay)} ms`;
  const name = studio.stateOf(body);
  const state = CAUSES[body.state?.cause ?? ""] || STATES[name] || spoken(name);
  return own ? `${state} · on her own: ${own.title}` : state;
}
