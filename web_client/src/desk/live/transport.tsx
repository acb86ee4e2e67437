/** Running the class's lesson. */

import { countsLeft, positionAt } from "../../lesson/clock";
import type { LessonInfo, Playback } from "../../protocol";
import { percent } from "../../words";
import { Button, Choice, Switch } from "../parts/controls";
import { address, ask, link, studio } from "../session";
import { clock, distinct } from "../words";

const SPEEDS = [0.5, 0.6, 0.75, 0.9, 1, 1.25];

export function Transport() {
  const { playback, classroom } = studio;
  const lessons = classroom?.lessons ?? [];
  const lesson = lessons.find((each) => each.name === playback?.lesson);
  const phase = lesson && playback?.phase;
  const speed = playback?.speed ?? 1;
  return (
    <section class="panel transport" aria-label="Lesson">
      <div class="row">
        <Choice
          label="Lesson"
          value={lesson?.name ?? ""}
          options={[["", "None: free dance"], ...distinct(lessons.map((each) => [each.name, each.title]))]}
          onChange={(lesson) => ask({ type: "choose_lesson", lesson })}
        />
        {lesson && playback && (
          <>
            <Choice
              label="Passage"
              value={playback.section}
              options={[[-1, "Whole lesson"], ...lesson.sections.map((each, index) => [index, each.name] as const)]}
              onChange={(section) => ask({ type: "practise", section })}
            />
            <Choice
              label="Speed"
              value={speed}
              options={[...new Set([...SPEEDS, speed])].sort().map((each) => [each, percent(each)])}
              onChange={(speed) => ask({ type: "practise", speed })}
            />
            <Switch on={playback.loop} onChange={(loop) => ask({ type: "practise", loop })}>
              Loop
            </Switch>
          </>
        )}
        <div class="row end">
          {phase === "ended" && (
            <a class="button" href={address("review", playback?.lesson ?? "")}>
              Review the class
            </a>
          )}
          <Button kind="primary" disabled={phase === "playing"} onClick={() => ask({ type: "play" })}>
            {phase === "paused" ? "Go on" : "Start"}
          </Button>
          <Button disabled={phase === "paused"} onClick={() => ask({ type: "pause" })}>
            Pause all
          </Button>
          {(phase === "playing" || phase === "paused") && (
            <Button title="Ends the attempt, and scores it" onClick={() => ask({ type: "stop" })}>
              Stop
            </Button>
          )}
        </div>
      </div>
      {lesson && playback && <Timeline lesson={lesson} playback={playback} />}
    </section>
  );
}

function Timeline({ lesson, playback }: { lesson: LessonInfo; playback: Playback }) {
  const position = positionAt(playback, link.now());
  const counting = playback.phase === "playing" && position < playback.cue;
  const at = Math.max(position, playback.cue);
  const share = (seconds: number) => `${(100 * seconds) / lesson.duration}%`;
  return (
    <div class="row">
      <div class="timeline">
        {lesson.sections.map(({ name, start, end }, section) => (
          <button
            type="button"
            title={`Practise ${name}`}
            aria-pressed={playback.section === section}
            style={{ left: share(start), width: share(end - start) }}
            onClick={() => ask({ type: "practise", section: playback.section === section ? -1 : section })}
          >
            {name}
          </button>
        ))}
        <i style={{ left: share(playback.start), width: share(at - playback.start) }} />
      </div>
      <span class="time">
        {counting ? `Count in: ${countsLeft(playback, lesson, position)}` : `${clock(at)} / ${clock(lesson.duration)}`}
      </span>
    </div>
  );
}
