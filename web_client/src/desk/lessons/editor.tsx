/** One lesson: watching it, and editing its tempo, sections and mirroring. */

import { useRef, useState } from "preact/hooks";
import { api, seconds } from "../../link";
import { plural } from "../../words";
import type { LessonSheet, Plan } from "../bodies";
import { type Clip, loadClips } from "../figure/clip";
import { type Playhead, Scrubber, spanStyle, usePlayhead, useTime } from "../figure/player";
import { ClipCanvas, KeyPoses } from "../figure/poses";
import { Button, Destroy, Field, Heading, Panel, Segments } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address, attempt, change, go, outdate, toast } from "../session";
import { countAt, join, moveEdge, split, tempoOf } from "./plan";
import { teachLesson } from "./shelf";

const drafts = new Map<string, Plan | undefined>(); // unsaved changes outlast a look at another view

export function LessonView({ name }: { name: string }) {
  const sheet = useFetched<LessonSheet>(pathTo(["lessons", name]));
  const clips = useFetched(pathTo(["lessons", name, "clips"]), { load: loadClips, edition: 0 });
  if (!sheet.data || !clips.data?.teacher) return <Awaited problem={sheet.problem ?? clips.problem} />;
  return <Editor name={name} sheet={sheet.data} teacher={clips.data.teacher} />;
}

function Editor({ name, sheet, teacher }: { name: string; sheet: LessonSheet; teacher: Clip }) {
  const [draft, setDraft] = useState(drafts.get(name));
  const edit = (plan?: Plan) => {
    drafts.set(name, JSON.stringify(plan) === JSON.stringify(sheet.plan) ? undefined : plan);
    setDraft(plan);
  };
  const save = async () => {
    if (!(await change("PUT", path, plan))) return;
    drafts.delete(name);
    toast("Saved.");
  };
  const plan = draft ?? sheet.plan;
  const unsaved = JSON.stringify(plan) !== JSON.stringify(sheet.plan);
  const playhead = usePlayhead(0, sheet.duration, `/lessons/${encodeURIComponent(name)}/music`);
  const path = pathTo(["lessons", name]);
  return (
    <>
      <Heading title={sheet.plan.title} back={["Lessons", address("lessons")]}>
        {unsaved ? (
          <>
            <Button onClick={() => edit(undefined)}>Undo changes</Button>
            <Button kind="primary" onClick={save}>
              Save
            </Button>
          </>
        ) : (
          <>
            {sheet.own && (
              <Destroy
                label={sheet.shipped ? "Reset" : "Delete"}
                what={sheet.plan.title}
                onSure={() => change("DELETE", path).then((done) => done && go("lessons"))}
              >
                {sheet.shipped ? "It goes back to how it came with vr-bridge." : "Its motion and music are deleted."}{" "}
                Attempts at it stay, and can still be replayed.
              </Destroy>
            )}
            <a class="button" href={pathTo(["lessons", name, "file"])} download>
              Download to share
            </a>
            <Button kind="primary" onClick={() => teachLesson(name)}>
              Open in class
            </Button>
          </>
        )}
      </Heading>
      <div class="beside broad">
        <div class="stack">
          <section class="panel">
            <div class="picture tall">
              <ClipCanvas label="The teacher" clip={teacher} time={() => playhead.time} />
              <Counter plan={plan} playhead={playhead} />
            </div>
            <Scrubber playhead={playhead}>
              <div class="track named">
                {plan.sections.map(({ name, start, end }) => (
                  <span style={spanStyle(playhead, start, end)}>{name}</span>
                ))}
              </div>
            </Scrubber>
          </section>
          <KeyPoses clip={teacher} times={sheet.key_poses} playhead={playhead} />
        </div>
        <aside class="stack">
          <Settings plan={plan} edit={edit} playhead={playhead} marks={sheet.marks} />
          <Sections plan={plan} edit={edit} playhead={playhead} />
          {!unsaved && <Cut name={name} plan={plan} duration={sheet.duration} />}
        </aside>
      </div>
    </>
  );
}

interface Editing {
  plan: Plan;
  edit(plan: Plan): void;
  playhead: Playhead;
}

function Counter({ plan, playhead }: Omit<Editing, "edit">) {
  return (
    <div class="tally">
      <b class="score large">{countAt(plan, useTime(playhead))}</b>Count
    </div>
  );
}

function NumberEntry({ label, value, onChange }: { label: string; value: number; onChange(value: number): void }) {
  const [typed, type] = useState<string>();
  return (
    <input
      type="number"
      aria-label={label}
      step="any"
      value={typed ?? Number(value.toFixed(2))}
      onInput={({ currentTarget: { value, valueAsNumber } }) => {
        type(value);
        if (Number.isFinite(valueAsNumber)) onChange(valueAsNumber);
      }}
      onBlur={() => type(undefined)}
    />
  );
}

function Settings({ plan, edit, playhead, marks }: Editing & { marks: number }) {
  const taps = useRef<number[]>([]);
  const tap = () => {
    const now = seconds() * playhead.speed;
    taps.current = [...(now - (taps.current.at(-1) ?? 0) < 2 ? taps.current : []), now];
    edit({ ...plan, tempo: tempoOf(taps.current) ?? plan.tempo });
  };
  return (
    <Panel title="Settings">
      <Field label="Title">
        <input maxLength={80} value={plan.title} onInput={(e) => edit({ ...plan, title: e.currentTarget.value })} />
      </Field>
      <div class="row foot">
        <Field label="Tempo (bpm)">
          <NumberEntry label="Tempo" value={plan.tempo} onChange={(tempo) => edit({ ...plan, tempo })} />
        </Field>
        <Button title="Tap along with the music, four times or more" onClick={tap}>
          Tap
        </Button>
        <Field label="Count 1 at (s)">
          <NumberEntry
            label="Count 1"
            value={plan.first_beat}
            onChange={(first_beat) => edit({ ...plan, first_beat })}
          />
        </Field>
        <Button title="Put count 1 where the scrubber is" onClick={() => edit({ ...plan, first_beat: playhead.time })}>
          Here
        </Button>
      </div>
      <div class="field">
        <span>Dancers follow the teacher</span>
        <Segments
          label="Following"
          value={plan.mirrored}
          options={[
            [false, "From behind"],
            [true, "As in a mirror"],
          ]}
          onChange={(mirrored) => edit({ ...plan, mirrored })}
        />
      </div>
      {marks > 0 && <p class="quiet">Its scale follows {plural(marks, "mark")} of yours.</p>}
    </Panel>
  );
}

function Sections({ plan, edit, playhead }: Editing) {
  const cut = () => {
    const divided = split(plan, playhead.time);
    if (divided) edit(divided);
    else toast("Move the scrubber to the inside of a section first.");
  };
  const rename = (index: number, name: string) =>
    edit({ ...plan, sections: plan.sections.with(index, { ...plan.sections[index], name }) });
  return (
    <Panel title="Sections" tools={<Button onClick={cut}>Split at the scrubber</Button>}>
      <div class="sections">
        <span class="quiet">Name</span>
        <span class="quiet">From (s)</span>
        <span class="quiet">To (s)</span>
        <span />
        {plan.sections.map((section, index) => (
          <>
            <input
              aria-label={`Name of section ${index + 1}`}
              maxLength={80}
              value={section.name}
              onFocus={() => playhead.set({ time: section.start })}
              onInput={(event) => rename(index, event.currentTarget.value)}
            />
            {(["start", "end"] as const).map((edge) => (
              <NumberEntry
                label={`${section.name}: ${edge}`}
                value={section[edge]}
                onChange={(time) => edit(moveEdge(plan, index, edge, time))}
              />
            ))}
            <Button title="Join it to the section above" disabled={!index} onClick={() => edit(join(plan, index))}>
              Join ↑
            </Button>
          </>
        ))}
      </div>
    </Panel>
  );
}

function Cut({ name, plan, duration }: { name: string; plan: Plan; duration: number }) {
  const span = { start: plan.sections[0].start, end: Math.min(duration, plan.sections[plan.sections.length - 1].end) };
  const spare = span.start + duration - span.end;
  const cut = async () => {
    const copy = await api<string>("POST", pathTo(["lessons", name, "cut"]), span);
    outdate();
    go("lessons", copy);
  };
  if (spare < 1) return <p class="quiet">To drop a lead-in or an ending, leave it outside the sections and save.</p>;
  return (
    <Panel title="Lead-in and ending" about={`${spare.toFixed(1)} s outside the sections are played, but not scored.`}>
      <Button onClick={() => attempt(cut())}>Make a copy without them</Button>
    </Panel>
  );
}
