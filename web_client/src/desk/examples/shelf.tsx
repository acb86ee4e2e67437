/** Takes with the instructor's labels, and training on them. */

import { useState } from "preact/hooks";
import type { Model, Row } from "../bodies";
import { Button, Destroy, Dialog, Empty, Entry, Field, Form, Heading, Panel, Segments, Table } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { startJob } from "../parts/jobs";
import { Recorder } from "../parts/recorder";
import { Filing, revise, usePaged } from "../review/table";
import { address, change, toast } from "../session";
import { clock, moment } from "../words";

export function ExamplesView() {
  const { data: rows, problem } = useFetched<Row[]>("/api/examples");
  const { data: models = [] } = useFetched<Model[]>("/api/models");
  const [adding, add] = useState<"" | "record" | "import">("");
  const { shown, more } = usePaged(rows ?? []);
  if (!rows) return <Awaited problem={problem} />;
  const counts = new Map<string, number>();
  for (const { label } of rows) if (label) counts.set(label, (counts.get(label) ?? 0) + 1);
  return (
    <>
      <Heading title="Examples">
        <Button onClick={() => add("import")}>Import files</Button>
        <Button kind="primary" onClick={() => add("record")}>
          Record takes
        </Button>
      </Heading>
      <div class="beside broad">
        {rows.length ? (
          <Panel title="Takes" about="Attempts at lessons are here too, once you give them a label.">
            <Table headings={["When", "Length", "Danced by", "Label", ""]}>
              {shown.map((row) => (
                <Take key={row.id} row={row} />
              ))}
            </Table>
            {more}
          </Panel>
        ) : (
          <Empty title="Show it what you look for">
            Record a few takes and label them: correct and incorrect to grade technique, or with the names of your own
            steps to have those named.
          </Empty>
        )}
        <aside class="stack">
          <Train counts={counts} models={models} />
          <Models models={models} />
        </aside>
      </div>
      {adding === "record" && <RecordTakes onClose={() => add("")} />}
      {adding === "import" && <ImportTakes onClose={() => add("")} />}
    </>
  );
}

function Take({ row }: { row: Row }) {
  return (
    <tr>
      <td title={row.note}>
        <span class="whole">{moment(row.date)}</span>
        <p class="quiet clipped">{row.note}</p>
      </td>
      <td>{clock(row.duration + 0.5)}</td>
      <td>
        <Filing row={row} />
      </td>
      <td>
        <Entry
          label="Label"
          value={row.label}
          placeholder="Type a label"
          list="labels"
          maxLength={80}
          onChange={(label) => revise(row, { label })}
        />
      </td>
      <td>
        <a class="button" href={address("attempts", row.id)}>
          Open
        </a>
      </td>
    </tr>
  );
}

function RecordTakes({ onClose }: { onClose(): void }) {
  const [label, setLabel] = useState("");
  const keep = async (take: string) => {
    if (await change("PATCH", pathTo(["attempts", take]), { label: label.trim() })) toast("The take is kept.");
  };
  return (
    <Dialog title="Record takes" onClose={onClose}>
      <Field label="Label for the next takes (optional)">
        <input list="labels" maxLength={80} value={label} onInput={(event) => setLabel(event.currentTarget.value)} />
      </Field>
      <Recorder onSaved={keep} />
    </Dialog>
  );
}

function ImportTakes({ onClose }: { onClose(): void }) {
  const submit = async (fields: FormData) => {
    const [label, name] = ["label", "name"].map((key) => `${fields.get(key)}`.trim());
    onClose();
    for (const file of fields.getAll("files") as File[]) {
      if (!(await startJob(pathTo(["examples"], { file: file.name, label, name }), file, file.name))) break;
    }
  };
  return (
    <Dialog title="Import files" onClose={onClose}>
      <Form onSubmit={submit}>
        <Field label="Videos or motion files, a take each. Only the skeleton is kept.">
          <input name="files" type="file" multiple required />
        </Field>
        <div class="pair">
          <Field label="Label (optional)">
            <input name="label" list="labels" maxLength={80} />
          </Field>
          <Field label="Danced by (optional)">
            <input name="name" list="names" maxLength={40} />
          </Field>
        </div>
        <button type="submit" class="button primary">
          Import
        </button>
      </Form>
    </Dialog>
  );
}

function Train({ counts, models }: { counts: Map<string, number>; models: Model[] }) {
  const [grading, setGrading] = useState(true);
  const [ticks, tick] = useState(new Map<string, boolean>());
  // A grader's "correct" is no step to name, and a step is no grade.
  const ofOtherKind = models.filter(({ name }) => Boolean(name) !== grading).flatMap((model) => model.labels);
  const labels = [...counts]
    .filter(([label, count]) => count > 1 && (ticks.get(label) ?? !ofOtherKind.includes(label)))
    .map(([label]) => label);
  const train = (fields: FormData) => startJob("/api/models", { labels, grader: `${fields.get("name") ?? ""}`.trim() });
  return (
    <Panel title="Train">
      <Segments
        label="What to train"
        value={grading}
        options={[
          [true, "A grader"],
          [false, "Names of moves"],
        ]}
        onChange={(grading) => {
          setGrading(grading);
          tick(new Map());
        }}
      />
      <p class="quiet">
        {grading
          ? "Sorts takes of one exercise by your labels, and says which body parts told. Give each exercise labels of its own."
          : "Names your steps as they are danced, and in a take's timeline. It replaces the earlier moves."}
      </p>
      <Form onSubmit={train}>
        <div class="stack tight">
          {[...counts].sort().map(([label, count]) => (
            <label key={label} class="row">
              <input
                type="checkbox"
                disabled={count < 2}
                checked={labels.includes(label)}
                onChange={(event) => tick(new Map(ticks).set(label, event.currentTarget.checked))}
              />
              {label} <span class="quiet end">{count}</span>
            </label>
          ))}
        </div>
        {grading && (
          <Field label="Name of the exercise">
            <input name="name" required maxLength={40} pattern=".*\S.*" placeholder="Squat" />
          </Field>
        )}
        <button type="submit" class="button primary" disabled={labels.length < 2}>
          Train
        </button>
        {labels.length < 2 && <p class="quiet">Tick two labels with two takes each. Ten each is better.</p>}
      </Form>
    </Panel>
  );
}

function Models({ models }: { models: Model[] }) {
  if (!models.length) return null;
  return (
    <Panel title="Trained" about="Open any take or attempt to see its grade and its moves.">
      {models.map(({ name, date }) => (
        <div key={name} class="row">
          <div>
            <a href={pathTo(["model"], { name })} download title="Download">
              {name ? `Grader: ${name}` : "Names of moves"}
            </a>
            <p class="quiet">{moment(date)}</p>
          </div>
          <div class="end">
            <Destroy
              label="Delete"
              what={name || "the moves"}
              onSure={() => change("DELETE", pathTo(["model"], { name }))}
            >
              Your takes and labels stay, so it can be trained again.
            </Destroy>
          </div>
        </div>
      ))}
    </Panel>
  );
}
