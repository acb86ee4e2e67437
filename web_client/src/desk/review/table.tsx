/** A list of attempts, newest first. */

import { useState } from "preact/hooks";
import { percent } from "../../words";
import type { Row } from "../bodies";
import { Button, Entry, Score, Table } from "../parts/controls";
import { pathTo } from "../parts/fetched";
import { address, change } from "../session";
import { lateness, moment } from "../words";

const PAGE = 25;

export const revise = (row: Row, changes: Partial<Row>) => change("PATCH", pathTo(["attempts", row.id]), changes);

export function passageOf({ passage, speed, ending }: Row): string {
  return [passage || "Whole lesson", speed !== 1 && `at ${percent(speed)}`, ending !== "finished" && `(${ending})`]
    .filter(Boolean)
    .join(" ");
}

/** The newest few, and a button for more. */
export function usePaged(rows: Row[]) {
  const [count, setCount] = useState(PAGE);
  const more = rows.length > count && (
    <Button onClick={() => setCount(2 * count)}>Show more ({rows.length - count} older)</Button>
  );
  return { shown: rows.slice(-count).reverse(), more };
}

/** Says whose an attempt is. */
export function Filing({ row }: { row: Row }) {
  return (
    <div class="row">
      {row.guess && !row.name && <Button onClick={() => revise(row, { name: row.guess })}>It was {row.guess}</Button>}
      <Entry
        label="Danced by"
        value={row.name}
        placeholder={row.guess ? "Somebody else" : "Type a name"}
        list="names"
        maxLength={40}
        onChange={(name) => revise(row, { name })}
      />
    </div>
  );
}

export function AttemptTable({ rows, about }: { rows: Row[]; about: "Dancer" | "Lesson" }) {
  const { shown, more } = usePaged(rows);
  return (
    <>
      <Table headings={[about, "When", "Danced", "Score", "Timing", "Your mark", "Note", ""]}>
        {shown.map((row) => (
          <tr key={row.id}>
            <th class="clipped">{about === "Lesson" ? row.title : <Dancer row={row} />}</th>
            <td class="whole">{moment(row.date)}</td>
            <td>{passageOf(row)}</td>
            <td>
              <Score value={row.score} />
            </td>
            <td class="whole">{row.score === null ? "Could not see" : lateness(row.late_ms)}</td>
            <td>{row.mark}</td>
            <td class="quiet clipped">{row.note}</td>
            <td>
              <a class="button" href={address("attempts", row.id)}>
                Replay
              </a>
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

function Dancer({ row }: { row: Row }) {
  return row.name ? <a href={address("dancers", row.person)}>{row.name}</a> : <span class="quiet">Not filed</span>;
}
