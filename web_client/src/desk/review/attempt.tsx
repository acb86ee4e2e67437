/** One attempt or take. */

import { useEffect, useRef, useState } from "preact/hooks";
import { percent, spoken } from "../../words";
import type { Assessment, Indices, Review, Row } from "../bodies";
import { GradePanel } from "../examples/grade";
import { TakeMobility } from "../examples/mobility";
import { TranscriptPanel } from "../examples/transcript";
import { type Clips, loadClips } from "../figure/clip";
import { type Playhead, showAt, usePlayhead } from "../figure/player";
import { NewLesson } from "../lessons/shelf";
import { Button, Destroy, Entry, Field, Heading, Panel, Score, Segments, Table } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address, change, go, toast } from "../session";
import { lateness, moment } from "../words";
import { Replay } from "./replay";
import { Filing, passageOf, revise } from "./table";

const FORMATS = { bvh: "BVH", glb: "GLB", csv: "CSV", npz: "Joints" };
const STATUSES = { danced: "", missing: "Missed", out_of_order: "Out of order", unseen: "Could not see" };

export function AttemptView({ id }: { id: string }) {
  const review = useFetched<Review>(pathTo(["attempts", id]));
  const clips = useFetched(review.data ? pathTo(["attempts", id, "clips"]) : "", { load: loadClips, edition: 0 });
  if (!review.data || !clips.data) return <Awaited problem={review.problem ?? clips.problem} />;
  return <Attempt {...review.data} clips={clips.data} />;
}

function Attempt({ row, assessment: fetched, clips }: Review & { clips: Clips }) {
  const [assessment] = useState(fetched); // only its scores change, with her marks, and much is worked out from it
  const [tab, setTab] = useState(assessment ? "sections" : "mobility");
  const [making, make] = useState(false);
  const sections = assessment?.sections ?? [];
  const start = sections.length ? Math.min(...sections.map((each) => each.start)) : 0;
  const end = Math.max(
    start + 0.1,
    ...sections.map((each) => each.end),
    sections.length ? 0 : (clips.dancer?.end ?? 0),
  );
  const playhead = usePlayhead(start, end, row.lesson && pathTo(["attempts", row.id, "music"]));
  const back = row.lesson ? ["review", row.lesson] : ["examples"];
  const tabs = { sections: "Sections", mobility: "Range of motion", transcript: "Moves and notation", grade: "Grade" };
  return (
    <>
      <Heading
        title={[row.name, row.title || row.label || "Take"].filter(Boolean).join(" · ")}
        back={[spoken(back[0]), address(...back)]}
      >
        <span class="quiet">
          {moment(row.date)}
          {row.lesson && ` · ${passageOf(row)} · ${row.level}`}
        </span>
        <Destroy
          label="Delete"
          what="this recording"
          onSure={() => change("DELETE", pathTo(["attempts", row.id])).then((done) => done && go(...back))}
        >
          Its skeleton, score, mark and note are deleted for good.
        </Destroy>
        {!row.lesson && <Button onClick={() => make(true)}>Make a lesson of it</Button>}
      </Heading>
      <div class="beside broad">
        <Replay clips={clips} assessment={assessment} playhead={playhead} />
        <aside class="stack">
          {assessment && <Verdict row={row} assessment={assessment} playhead={playhead} />}
          <Notes row={row} />
        </aside>
      </div>
      <div class="row">
        <Segments
          label="Details"
          value={tab}
          options={Object.entries(tabs).slice(assessment ? 0 : 1)}
          onChange={setTab}
        />
        <span class="quiet end">Download as</span>
        {Object.entries(FORMATS).map(([format, name]) => (
          <a class="button" href={pathTo(["attempts", row.id, `take.${format}`])} download>
            {name}
          </a>
        ))}
      </div>
      {tab === "sections" && fetched && <Sections assessment={fetched} playhead={playhead} />}
      {tab === "mobility" && <TakeMobility id={row.id} />}
      {tab === "transcript" && <TranscriptPanel id={row.id} clip={clips.dancer} playhead={playhead} />}
      {tab === "grade" && <GradePanel id={row.id} />}
      {making && <NewLesson take={row.id} onClose={() => make(false)} />}
    </>
  );
}

function Verdict({ row, assessment, playhead }: { row: Row; assessment: Assessment; playhead: Playhead }) {
  const part = (name: string, value: number | null) => (
    <div>
      <Score value={value} />
      <span class="quiet">{name}</span>
    </div>
  );
  return (
    <section class="panel" aria-label="Result">
      <div class="verdict">
        <Score value={row.score} large />
        {part("Shape", row.shape)}
        {part("Timing", row.timing)}
        <div>
          <b>{row.score === null ? "Could not see" : lateness(row.late_ms)}</b>
          <span class="quiet">{percent(assessment.seen)} seen</span>
        </div>
      </div>
      <div class="remarks">
        {assessment.feedback.map(({ text, start }) => (
          <button type="button" title="Show me" onClick={() => showAt(playhead, start)}>
            {text}
          </button>
        ))}
      </div>
    </section>
  );
}

function Notes({ row }: { row: Row }) {
  const [note, setNote] = useState<string>();
  const unsaved = useRef<string | undefined>(undefined);
  const save = async () => {
    const note = unsaved.current;
    unsaved.current = undefined;
    if (note !== undefined && !(await revise(row, { note }))) unsaved.current ??= note;
  };
  useEffect(() => () => void save(), []); // the browser's Back button takes the field away without a blur
  const mark = (text: string) => {
    const value = Number(text.replace(",", "."));
    if (value >= 0 && value <= 100) return revise(row, { mark: text ? value : null });
    return toast("A mark is a number from 0 to 100.", true);
  };
  return (
    <Panel title="Your notes">
      <div class="field">
        <span>Danced by</span>
        <Filing row={row} />
      </div>
      <textarea
        aria-label="Note"
        placeholder="A note, for you and for her report"
        rows={2}
        maxLength={4000}
        value={note ?? row.note}
        onInput={({ currentTarget: { value } }) => {
          unsaved.current = value;
          setNote(value);
        }}
        onBlur={save}
      />
      <div class="pair">
        {row.score !== null && (
          <Field label="Your mark, 0–100">
            <Entry label="Your mark" value={`${row.mark ?? ""}`} maxLength={5} onChange={mark} />
          </Field>
        )}
        <Field label="Label, as an example">
          <Entry
            label="Label"
            value={row.label}
            list="labels"
            maxLength={80}
            onChange={(label) => revise(row, { label })}
          />
        </Field>
      </div>
      {row.score !== null && <p class="quiet">Your marks move this lesson's scale toward your own, for everybody.</p>}
    </Panel>
  );
}

function Sections({ assessment, playhead }: { assessment: Assessment; playhead: Playhead }) {
  const signed = (ms: number) => `${ms >= 0.5 ? "+" : ""}${Math.round(ms)} ms`;
  const index = (held: Indices | null, moving: Indices | null, say: (indices: Indices) => string) => (
    <td class="whole">
      {moving ? say(moving) : "–"} <span class="quiet">/ {held ? say(held) : "–"}</span>
    </td>
  );
  return (
    <Panel title="Section by section" about="The last four columns are her distance from the teacher: moving / held.">
      <Table
        headings={["Section", "Score", "Shape", "Timing", "To fix", "Joint angles", "Centre time", "Duration", "Speed"]}
      >
        {assessment.sections.map(({ name, start, status, held, moving, wrong_limbs, ...scores }) => (
          <tr>
            <th>
              <button type="button" class="link" onClick={() => showAt(playhead, start)}>
                {name}
              </button>
            </th>
            {[scores.score, scores.shape, scores.timing].map((value) => (
              <td>
                <Score value={value} />
              </td>
            ))}
            <td>{STATUSES[status] || spoken([...wrong_limbs, lateness(scores.late_ms)].join(", "))}</td>
            {index(held, moving, (each) => `${Math.round(each.angle_degrees)}°`)}
            {index(held, moving, (each) => signed(each.centre_ms))}
            {index(held, moving, (each) => signed(each.duration_ms))}
            {index(held, moving, (each) => `${Math.round(each.velocity_degrees_per_s)}°/s`)}
          </tr>
        ))}
      </Table>
    </Panel>
  );
}
