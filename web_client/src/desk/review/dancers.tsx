/** The dancers who have names, and the progress of each. */

import { useState } from "preact/hooks";
import { api } from "../../link";
import { COLOURS, TEACHER } from "../../palette";
import { plural, spoken } from "../../words";
import type { Pupil, Row } from "../bodies";
import { MobilityHistory } from "../examples/mobility";
import { AllowanceFields } from "../parts/allowance";
import { Chart, Sparkline } from "../parts/chart";
import { Button, Choice, Destroy, Dialog, Empty, Entry, Field, Heading, Panel, Score } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address, attempt, change, go, outdate } from "../session";
import { day, distinct, moment } from "../words";
import { Reports } from "./class";
import { AttemptTable, passageOf } from "./table";

export function DancersView() {
  const { data: pupils, problem } = useFetched<Pupil[]>("/api/dancers");
  if (!pupils) return <Awaited problem={problem} />;
  return (
    <>
      <Heading title="Dancers">{pupils.length > 0 && <Reports query={{}} />}</Heading>
      <div class="tiles">
        {pupils.map(({ id, name, level, attempts, recent }) => {
          const last = recent.findLast((row) => row.ending === "finished" && row.score !== null) ?? recent.at(-1);
          return (
            <a key={id} class="panel" href={address("dancers", id)}>
              <header>
                <div>
                  <h2>{name}</h2>
                  <p class="quiet">
                    {spoken(level)} · {plural(attempts, "attempt")}
                  </p>
                </div>
                {last && <Score value={last.score} large />}
              </header>
              <header>
                <span class="quiet">{last ? `${last.title}, ${day(last.date)}` : "Has not danced a lesson yet"}</span>
                <Sparkline scores={recent.map((row) => row.score)} />
              </header>
            </a>
          );
        })}
      </div>
      {!pupils.length && (
        <Empty title="Nobody has a name yet">
          Type a name on a dancer's card under <a href={address("class")}>Class</a>, and her progress is kept here.
        </Empty>
      )}
    </>
  );
}

export function DancerView({ id }: { id: string }) {
  const pupils = useFetched<Pupil[]>("/api/dancers");
  const { data: all, problem } = useFetched<Row[]>(pupils.data ? pathTo(["attempts"], { person: id }) : "");
  const [picked, pick] = useState<string>();
  const pupil = pupils.data?.find((each) => each.id === id);
  if (pupils.data && !pupil) return <Awaited problem="There is no such dancer." />;
  if (!pupils.data || !pupil || !all) return <Awaited problem={pupils.problem ?? problem} />;

  const danced = all.filter((row) => row.lesson);
  const lesson = picked ?? danced.at(-1)?.lesson ?? "";
  const rows = all.filter((row) => row.lesson === lesson);
  const titles = new Map(all.map((row) => [row.lesson, row.title || "Takes with no lesson"]));
  const path = pathTo(["dancers", id]);
  return (
    <>
      <Heading title={pupil.name} back={["Dancers", address("dancers")]}>
        <Destroy
          label="Delete"
          what={pupil.name}
          onSure={() => change("DELETE", path).then((done) => done && go("dancers"))}
        >
          This deletes her profile, her {plural(all.length, "recording")} with their scores, marks and notes, and any
          attempt that may be hers. It cannot be undone. Lessons and models made from her dancing stay.
        </Destroy>
        <Reports query={{ person: id }} />
      </Heading>
      <div class="beside broad">
        <Panel
          title="Progress"
          tools={
            all.length > 0 && <Choice label="Lesson" value={lesson} options={distinct([...titles])} onChange={pick} />
          }
        >
          {lesson ? <Progress rows={rows} /> : <p class="quiet">Scores come with a lesson.</p>}
        </Panel>
        <Panel title="Profile">
          <Naming pupil={pupil} others={pupils.data} />
          <AllowanceFields value={pupil} onChange={(allowance) => change("PATCH", path, allowance)} />
        </Panel>
      </div>
      {danced.length > 0 && (
        <Panel title="Attempts">
          <AttemptTable rows={danced} about="Lesson" />
        </Panel>
      )}
      {rows.length > 0 && <MobilityHistory title={titles.get(lesson) ?? ""} rows={rows} />}
    </>
  );
}

function Progress({ rows }: { rows: Row[] }) {
  const line = (name: "score" | "shape" | "timing", colour: string) => ({
    name: spoken(name),
    colour,
    points: rows.map((row, x) => ({
      x,
      y: row[name],
      title: `${spoken(name)} ${row[name]?.toFixed(0)} · ${moment(row.date)} · ${passageOf(row)}`,
      href: address("attempts", row.id),
    })),
  });
  const series = [line("score", COLOURS[0]), line("shape", COLOURS[1]), line("timing", TEACHER)];
  return <Chart label={plural(rows.length, "attempt")} series={series} top={100} tick={(x) => day(rows[x].date)} />;
}

function Naming({ pupil, others }: { pupil: Pupil; others: Pupil[] }) {
  const [twin, setTwin] = useState<Pupil>();
  const rename = async (name: string, merge: boolean) => {
    const id = await api<string>("PATCH", pathTo(["dancers", pupil.id]), { name, merge });
    location.replace(address("dancers", id));
    outdate();
  };
  const ask = (name: string) => {
    const other = others.find((each) => each !== pupil && each.name.toLowerCase() === name.toLowerCase());
    return other ? setTwin(other) : attempt(rename(name, false));
  };
  return (
    <>
      <Field label="Name">
        <Entry label="Name" value={pupil.name} maxLength={40} onChange={ask} />
      </Field>
      {twin && (
        <Dialog title={`Are ${pupil.name} and ${twin.name} one dancer?`} onClose={() => setTwin(undefined)}>
          <p>All of their attempts would be kept under {twin.name}. That cannot be undone.</p>
          <div class="row end">
            <Button onClick={() => setTwin(undefined)}>Keep them apart</Button>
            <Button kind="primary" onClick={() => attempt(rename(twin.name, true))}>
              Join them
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
