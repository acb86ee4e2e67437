/** How a class did at one lesson. */

import { useState } from "preact/hooks";
import type { HeatMap, Row } from "../bodies";
import { numberOf } from "../live/studio";
import { Choice, Empty, Entry, Field, Heading, Panel, Score } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address, go, studio } from "../session";
import { day, distinct, moment } from "../words";
import { Heat } from "./heat";
import { AttemptTable, Filing, passageOf, revise, usePaged } from "./table";

const ALL_TIME = 0;

/** The midnight before a date, or that so many days later. */
function midnight(date: number, later = 0): number {
  return new Date(1000 * date).setHours(24 * later, 0, 0, 0) / 1000;
}

export function Reports({ query }: { query: Record<string, string | number | undefined> }) {
  return (
    <>
      <a class="button" href={pathTo(["report.csv"], query)} download>
        Download CSV
      </a>
      <a class="button primary" href={pathTo(["report.html"], query)} download>
        Download report
      </a>
    </>
  );
}

export function ReviewView({ lesson: asked }: { lesson?: string }) {
  const latest = useFetched<Row[]>("/api/latest");
  const [picked, pick] = useState<number>();
  const lesson = asked || latest.data?.at(-1)?.lesson;
  const attempts = useFetched<Row[]>(lesson ? pathTo(["attempts"], { lesson }) : "");
  const days = [...new Set(attempts.data?.map((row) => midnight(row.date)))].reverse();
  const since = picked ?? days[0];
  const query = since ? { lesson, since, until: midnight(since, 1) } : { lesson };
  const heat = useFetched<HeatMap | undefined>(days.length ? pathTo(["heat"], query) : "", { edition: attempts.data });
  if (!latest.data) return <Awaited {...latest} />;

  const titles = new Map(latest.data.map((row) => [row.lesson, row.title]));
  for (const { name, title } of studio.classroom?.lessons ?? []) titles.set(name, title);
  const rows = attempts.data?.filter((row) => !since || midnight(row.date) === since) ?? [];
  return (
    <>
      <Heading title="Review">
        {lesson && (
          <Choice
            label="Lesson"
            value={lesson}
            options={distinct([...titles])}
            onChange={(name) => go("review", name)}
          />
        )}
        {days.length > 0 && (
          <>
            <Choice
              label="Day"
              value={since}
              options={[...days.map((each) => [each, day(each)] as const), [ALL_TIME, "All days"]]}
              onChange={pick}
            />
            <Reports query={query} />
          </>
        )}
      </Heading>
      <Unfiled rows={rows.filter((row) => !row.name)} />
      {heat.problem && <Awaited {...heat} />}
      {heat.data && <Heat heat={heat.data} />}
      {rows.length > 0 && (
        <Panel title="Attempts">
          <AttemptTable rows={rows} about="Dancer" />
        </Panel>
      )}
      {lesson && !attempts.data && <Awaited {...attempts} />}
      {(!lesson || attempts.data?.length === 0) && (
        <Empty title="Nothing to review yet">
          Every attempt is kept, as a skeleton. Start a lesson under <a href={address("class")}>Class</a>.
        </Empty>
      )}
    </>
  );
}

function Unfiled({ rows }: { rows: Row[] }) {
  const { shown, more } = usePaged(rows);
  const nameless = rows.filter((row) => !row.guess);
  const fileAll = async (name: string) => {
    for (const row of nameless) if (!(await revise(row, { name }))) break;
  };
  if (!rows.length) return null;
  const beside = (row: Row, last: Row) => row.dancer !== last.dancer && row.date < last.date + last.duration;
  const several = nameless.slice(1).some((row, n) => beside(row, nameless[n])); // who danced at the same time
  const tools = nameless.length > 2 && !several && (
    <Field label={`All ${nameless.length} with no name were`}>
      <Entry label="All danced by" value="" placeholder="Type a name" list="names" maxLength={40} onChange={fileAll} />
    </Field>
  );
  return (
    <Panel
      title="Whose are these?"
      about="An attempt is filed under nobody while her name is unknown or in doubt."
      tools={tools}
    >
      {shown.map((row) => (
        <div key={row.id} class="row">
          <Score value={row.score} />
          <span>
            {[row.dancer && `Dancer ${numberOf(row.dancer)}`, moment(row.date), passageOf(row)]
              .filter(Boolean)
              .join(" · ")}
          </span>
          <a href={address("attempts", row.id)}>Replay</a>
          <div class="end">
            <Filing row={row} />
          </div>
        </div>
      ))}
      {more}
    </Panel>
  );
}
