/** An attempt over its reference, with the wrong limbs coloured. */

import { useMemo, useState } from "preact/hooks";
import { between } from "../../between";
import { BAD, TEACHER } from "../../palette";
import { spoken } from "../../words";
import { type Assessment, type Count, WRONG } from "../bodies";
import { FigureCanvas } from "../figure/canvas";
import type { Clips } from "../figure/clip";
import { type Playhead, Scrubber, spanStyle, useTime } from "../figure/player";
import { LIMBS, type Limb, SKIN, type Sketch, UNSEEN } from "../figure/sketch";
import { Switch } from "../parts/controls";
import { countOf, lateness } from "../words";

const APART = 0.75; // m to each side

const colourOf = (error: number | null | undefined) => (error == null ? UNSEEN : error > WRONG ? BAD : SKIN);

function countAt(counts: Count[], time: number): Count | undefined {
  const count = counts.findLast(({ start }) => start <= time);
  return count && time <= count.end ? count : undefined;
}

/** The moment of her take at which she danced `time` of the lesson. */
function inStep(counts: Count[], speed: number, time: number): number {
  const [before, after, share] = between(counts.length, (count) => counts[count].start, time);
  const late = (counts[before]?.late_ms ?? 0) * (1 - share) + (counts[after]?.late_ms ?? 0) * share;
  return time + (late * speed) / 1000;
}

/** The stretches in which a limb was wrong or unseen. */
function stretches(counts: Count[], limb: Limb) {
  const found: { start: number; end: number; colour: string }[] = [];
  for (const { start, end, errors } of counts) {
    const [colour, last] = [colourOf(errors[limb]), found.at(-1)];
    if (last?.colour === colour && start - last.end < 0.01) last.end = end;
    else if (colour !== SKIN) found.push({ start, end, colour });
  }
  return found;
}

interface Props {
  clips: Clips;
  assessment: Assessment | null;
  playhead: Playhead;
}

export function Replay({ clips: { dancer, teacher }, assessment, playhead }: Props) {
  const [apart, setApart] = useState(false);
  const [stepped, setStepped] = useState(false);
  const counts = useMemo(() => assessment?.counts.toSorted((a, b) => a.start - b.start) ?? [], [assessment]);
  const tracks = useMemo(() => assessment && <Tracks {...{ assessment, counts, playhead }} />, [counts, playhead]);

  const draw = (sketch: Sketch, yaw: number) => {
    const { time } = playhead;
    const count = countAt(counts, time);
    const hers = dancer?.at(stepped ? inStep(counts, assessment?.speed ?? 1, time) : time);
    const teachers = teacher?.at(time);
    const stand = (side: number) => sketch.stand({ yaw, x: side * Math.cos(yaw), z: -side * Math.sin(yaw) });
    sketch.begin({ yaw, x: 0, z: 0 }, apart ? 1.5 : 1);
    if (apart) stand(APART);
    if (teachers && apart) sketch.figure(teachers, () => TEACHER);
    else if (teachers) sketch.ghost(teachers, `${TEACHER}90`);
    if (apart) stand(-APART);
    if (hers) sketch.figure(hers, (limb) => (count ? colourOf(count.errors[limb]) : SKIN));
  };
  const tools = teacher && (
    <>
      <Switch on={apart} onChange={setApart}>
        Side by side
      </Switch>
      <Switch on={stepped} onChange={setStepped}>
        Ignore timing
      </Switch>
    </>
  );
  return (
    <section class="panel" aria-label="Replay">
      <div class="picture tall">
        <FigureCanvas label="The replay" frame={() => `${playhead.time} ${apart} ${stepped}`} draw={draw} />
        <Caption {...{ clips: { dancer }, assessment, counts, playhead }} />
        {teacher && (
          <ul class="legend">
            {Object.entries({ Teacher: TEACHER, Good: SKIN, Wrong: BAD, "Unseen or left out": UNSEEN }).map(
              ([name, colour]) => (
                <li class="lamp" style={{ "--tone": colour }}>
                  {name}
                </li>
              ),
            )}
          </ul>
        )}
      </div>
      <Scrubber playhead={playhead} tools={tools}>
        {tracks}
      </Scrubber>
    </section>
  );
}

function Caption({ clips, assessment, counts, playhead }: Props & { counts: Count[] }) {
  const time = useTime(playhead);
  const count = countAt(counts, time);
  const wrong = LIMBS.filter((limb) => colourOf(count?.errors[limb]) === BAD);
  return (
    <div class="caption">
      {count && (
        <b>
          {assessment?.sections.find((each) => each.section === count.section)?.name}, count {countOf(count.beat)}
        </b>
      )}
      <span>{clips.dancer?.at(time) ? lateness(count?.late_ms) : "She was not seen here"}</span>
      <span class="bad">{spoken(wrong.join(", "))}</span>
    </div>
  );
}

function Tracks({ assessment, counts, playhead }: { assessment: Assessment; counts: Count[]; playhead: Playhead }) {
  return (
    <>
      <div class="track named">
        {assessment.sections.map(({ name, start, end }) => (
          <span style={spanStyle(playhead, start, end)}>{name}</span>
        ))}
      </div>
      {LIMBS.map((limb) => (
        <div class="track" data-name={spoken(limb)}>
          {stretches(counts, limb).map(({ start, end, colour }) => (
            <span style={{ ...spanStyle(playhead, start, end), background: colour }} />
          ))}
        </div>
      ))}
    </>
  );
}
