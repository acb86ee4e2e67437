/** Range of motion and left-right symmetry: within one take, and from take to take. */

import { COLOURS, TEACHER } from "../../palette";
import { percent, spoken } from "../../words";
import type { Mobility, Row, Visit } from "../bodies";
import { Chart, type Point } from "../parts/chart";
import { Panel } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address } from "../session";
import { clock, day, moment } from "../words";

const TITLE = "Range of motion and symmetry";

interface Curves {
  joint: string;
  left: Point[];
  right: Point[];
  symmetry: Point[];
  tick(x: number): string;
  summary?: string;
}

function JointCharts({ joint, left, right, symmetry, tick, summary }: Curves) {
  const sides = [
    { name: "Left", colour: COLOURS[0], points: left },
    { name: "Right", colour: COLOURS[1], points: right },
  ];
  const even = symmetry.map((point) => ({ ...point, y: point.y && 100 * point.y }));
  return (
    <div class="stack tight">
      <Chart small label={spoken(joint)} series={sides} top={180} unit="°" tick={tick} />
      <Chart
        small
        label="Symmetry"
        series={[{ name: "", colour: TEACHER, points: even }]}
        top={100}
        unit="%"
        tick={tick}
      />
      <p class="quiet">{summary}</p>
    </div>
  );
}

const degrees = (range?: number | null) => (range == null ? "not seen" : `${Math.round(range)}°`);
const summarise = (left?: number | null, right?: number | null, symmetry?: number | null) =>
  `Left ${degrees(left)}, right ${degrees(right)}${symmetry == null ? "" : `, ${percent(symmetry)} even`}`;

export function TakeMobility({ id }: { id: string }) {
  const { data, problem } = useFetched<Mobility>(pathTo(["attempts", id, "mobility"]), { edition: 0 });
  if (!data?.times.length) return <Awaited problem={problem ?? (data && "She is never seen in this take.")} />;
  const points = (values: (number | null)[] = []) => data.times.map((x, n) => ({ x, y: values[n] ?? null }));
  return (
    <Panel title={TITLE} about="How far each joint moves in the four seconds around each moment.">
      <div class="joints">
        {Object.entries(data.joints).map(([joint, { left, right, symmetry, symmetry_over_time }]) => (
          <JointCharts
            joint={joint}
            left={points(left?.over_time)}
            right={points(right?.over_time)}
            symmetry={points(symmetry_over_time)}
            tick={clock}
            summary={summarise(left?.range, right?.range, symmetry)}
          />
        ))}
      </div>
    </Panel>
  );
}

/** Over these takes of hers, which are at one lesson or at none. */
export function MobilityHistory({ rows, title }: { rows: Row[]; title: string }) {
  const { person, lesson } = rows[0];
  const path = `/api/mobility?${new URLSearchParams({ person, lesson })}`;
  const { data: visits, problem } = useFetched<Visit[]>(path, { edition: rows.length });
  if (!visits?.length) return <Awaited problem={problem} />;
  const points = (joint: string, value: "left" | "right" | "symmetry") =>
    visits.map(({ id, date, joints }, x) => ({
      x,
      y: joints[joint][value],
      title: `${moment(date)}: ${summarise(joints[joint].left, joints[joint].right, joints[joint].symmetry)}`,
      href: address("attempts", id),
    }));
  return (
    <Panel title={TITLE} about={`${title}: how far each joint moved, from take to take.`}>
      <div class="joints">
        {Object.entries(visits[visits.length - 1].joints).map(([joint, { left, right, symmetry }]) => (
          <JointCharts
            joint={joint}
            left={points(joint, "left")}
            right={points(joint, "right")}
            symmetry={points(joint, "symmetry")}
            tick={(x) => day(visits[x].date)}
            summary={summarise(left, right, symmetry)}
          />
        ))}
      </div>
    </Panel>
  );
}
