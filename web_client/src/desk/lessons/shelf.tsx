/** The lessons on offer, and making another. */

import { useState } from "preact/hooks";
import { plural } from "../../words";
import { Button, Dialog, Empty, Field, Form, Heading, Segments } from "../parts/controls";
import { pathTo } from "../parts/fetched";
import { startJob } from "../parts/jobs";
import { Recorder } from "../parts/recorder";
import { address, ask, go, studio } from "../session";
import { clock } from "../words";

export async function teachLesson(lesson: string): Promise<void> {
  if (await ask({ type: "choose_lesson", lesson })) go("class");
}

export function LessonsView() {
  const [making, make] = useState(false);
  const lessons = studio.classroom?.lessons ?? [];
  return (
    <>
      <Heading title="Lessons">
        <Button kind="primary" onClick={() => make(true)}>
          New lesson
        </Button>
      </Heading>
      <div class="tiles">
        {lessons.map(({ name, title, duration, tempo, sections, mirrored }) => (
          <article key={name} class="panel" aria-label={title}>
            <div>
              <h2>{title}</h2>
              <p class="quiet">
                {clock(duration)} · {Math.round(tempo)} bpm · {plural(sections.length, "section")}
                {mirrored && " · mirrored"}
              </p>
            </div>
            <p class="clipped">{sections.map((section) => section.name).join(" › ")}</p>
            <div class="row">
              <Button onClick={() => teachLesson(name)}>Open in class</Button>
              <a class="button" href={address("lessons", name)}>
                Edit
              </a>
              <a class="button" href={address("review", name)}>
                Results
              </a>
            </div>
          </article>
        ))}
      </div>
      {!lessons.length && <Empty title="No lessons yet">Make one from a video, a motion file or a live take.</Empty>}
      {making && <NewLesson onClose={() => make(false)} />}
    </>
  );
}

/** From a file or the camera, or from a `take` that is kept already. */
export function NewLesson({ take: kept = "", onClose }: { take?: string; onClose(): void }) {
  const [live, setLive] = useState(false);
  const [file, setFile] = useState<File>();
  const [music, setMusic] = useState<File>();
  const [recorded, setRecorded] = useState("");
  const [title, setTitle] = useState("");
  const take = kept || (live ? recorded : "");
  const source = live ? undefined : file;

  const submit = () => {
    const order = { title: title.trim(), file: source?.name, take, music: music?.name, music_bytes: music?.size };
    startJob(pathTo(["lessons"], order), new Blob([source ?? "", music ?? ""]), source?.name ?? music?.name);
    onClose();
  };
  const choose = (chosen?: File) => {
    setFile(chosen);
    if (!title) setTitle(chosen?.name.replace(/\.\w+$/, "").slice(0, 80) ?? "");
  };
  return (
    <Dialog title="New lesson" onClose={onClose}>
      {!kept && (
        <Segments
          label="Source"
          value={live}
          options={[
            [false, "From a file"],
            [true, "Dance it now"],
          ]}
          onChange={setLive}
        />
      )}
      <Form onSubmit={submit}>
        {!kept && !live && (
          <Field label="A video of one dancer, a motion file (BVH, GLB, CSV, TRC, NPZ) or a shared lesson">
            <input type="file" required onChange={(event) => choose(event.currentTarget.files?.[0])} />
          </Field>
        )}
        <Field label={`Music (optional): ${live ? "it plays while you dance" : "a video brings its own"}`}>
          <input type="file" accept="audio/*,video/*" onChange={(event) => setMusic(event.currentTarget.files?.[0])} />
        </Field>
        {live && !recorded && <Recorder music={music} onSaved={setRecorded} />}
        {live && recorded && (
          <div class="row">
            <span class="lamp good">The take is recorded.</span>
            <Button onClick={() => setRecorded("")}>Dance it again</Button>
          </div>
        )}
        {!(live && !recorded) && (
          <>
            <Field label="Title">
              <input required maxLength={80} value={title} onInput={(event) => setTitle(event.currentTarget.value)} />
            </Field>
            <p class="quiet">Tempo and sections are proposed for you. Only the skeleton and the sound are kept.</p>
            <button type="submit" class="button primary">
              Make the lesson
            </button>
          </>
        )}
      </Form>
    </Dialog>
  );
}
