/** What the instructor's graders make of a take. */

import { percent, spoken } from "../../words";
import type { Graded } from "../bodies";
import { Empty, Panel } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address } from "../session";

const MOST_BARS = 5;

export function GradePanel({ id }: { id: string }) {
  const { data: grades, problem } = useFetched<Graded[]>(pathTo(["attempts", id, "grades"]), { edition: 0 });
  if (!grades) return <Awaited problem={problem} />;
  if (!grades.length) {
    return (
      <Empty title="No grader yet">
        Label some takes, such as correct and incorrect, and train one under <a href={address("examples")}>Examples</a>.
      </Empty>
    );
  }
  return (
    <>
      {grades.map(({ grader, grade: { label, probabilities, parts, familiar } }) => (
        <Panel title={`${grader}: ${familiar ? label : "cannot tell"}`}>
          {!familiar && <p class="advice">This take is unlike all the examples that this grader learned from.</p>}
          <div class="columns">
            <Bars title="How likely" shares={probabilities} />
            <Bars title="What weighed most" shares={parts} />
          </div>
        </Panel>
      ))}
    </>
  );
}

function Bars({ title, shares }: { title: string; shares: Record<string, number> }) {
  const largest = Object.entries(shares).sort((a, b) => b[1] - a[1]);
  return (
    <div class="bars">
      <h3>{title}</h3>
      {largest.slice(0, MOST_BARS).map(([name, share]) => (
        <>
          <span>{spoken(name)}</span>
          <progress value={share} />
          <span>{percent(share)}</span>
        </>
      ))}
    </div>
  );
}
