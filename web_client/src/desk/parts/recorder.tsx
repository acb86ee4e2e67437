/** Recording a take from the camera. */

import { useEffect, useState } from "preact/hooks";
import { secondsLeft } from "../../lesson/clock";
import { FigureCanvas } from "../figure/canvas";
import { type Body, nameOf } from "../live/studio";
import { ask, link, studio } from "../session";
import { clock } from "../words";
import { Button, Choice } from "./controls";

const COUNTDOWN = 5; // s, to walk from the keyboard to her place

/** The dancer whom the instructor has picked, or else the first in view; and the control that picks. */
export function useBody() {
  const [picked, pick] = useState("");
  const bodies = studio.inOrder();
  const body: Body | undefined = studio.bodies.get(picked) ?? bodies[0];
  const options = bodies.map((each) => [each.id, nameOf(each)] as const);
  return {
    body,
    picker: bodies.length > 1 && <Choice label="Who" value={body.id} options={options} onChange={pick} />,
  };
}

/** A dancer, live, with words that can be read from across the room. */
export function Prompter({ body, words }: { body?: Body; words: string }) {
  return (
    <div class="picture prompter">
      <FigureCanvas
        label="The dancer, live"
        frame={() => body?.pose}
        draw={(sketch, yaw) => {
          const [x, , z] = body?.pose?.root ?? [0, 0, 0];
          sketch.begin({ yaw, x, z });
          if (body?.pose) sketch.figure(body.pose.positions.flat());
        }}
      />
      {body ? <strong>{words}</strong> : <p>Nobody is in view of the camera.</p>}
      {body?.status?.text && <p class="warn">{body.status.text}</p>}
    </div>
  );
}

function endRecording(): void {
  const { phase, dancer } = studio.recording ?? {};
  if (phase === "counting" || phase === "recording") ask({ type: "stop", dancer });
}

/** With `music`, that plays from the first frame of the take. */
export function Recorder({ music, onSaved }: { music?: File; onSaved(take: string): void }) {
  const { body, picker } = useBody();
  const [earlier] = useState(studio.recording);
  const recording = studio.recording === earlier && earlier?.phase !== "recording" ? undefined : studio.recording;
  const phase = recording?.phase;
  const busy = phase === "counting" || phase === "recording";

  useEffect(() => {
    if (recording?.phase === "saved") onSaved(recording.take);
    if (recording?.phase !== "recording" || !music) return;
    const audio = new Audio(URL.createObjectURL(music));
    audio.onloadedmetadata = () => {
      audio.currentTime = link.now() - recording.time;
      audio.play().catch(() => {});
    };
    audio.onended = endRecording;
    return () => {
      audio.pause();
      URL.revokeObjectURL(audio.src);
    };
  }, [recording]);

  useEffect(() => endRecording, []);

  let words = "";
  if (recording?.phase === "counting") words = secondsLeft(recording, link.now());
  if (recording?.phase === "recording") words = `● ${clock(link.now() - recording.time)}`;
  return (
    <>
      {!busy && picker}
      <Prompter body={body} words={words} />
      {phase === "failed" && <p class="bad">{recording?.text}</p>}
      {busy ? (
        <Button kind="primary" onClick={endRecording}>
          Stop recording
        </Button>
      ) : (
        <Button
          kind="primary"
          disabled={!body}
          onClick={() => ask({ type: "record", dancer: body?.id, countdown: COUNTDOWN })}
        >
          Record, after {COUNTDOWN} seconds
        </Button>
      )}
    </>
  );
}
