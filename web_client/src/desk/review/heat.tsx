/** Where a class goes wrong: by count and limb, and by dancer and section. */

import { tone } from "../../palette";
import { percent, plural, spoken, whole } from "../../words";
import type { Beat, HeatMap, Passage } from "../bodies";
import { Panel, Score } from "../parts/controls";
import { address } from "../session";

const WORST_NAMED = 3;
const STATUSES: Record<string, string> = { missing: "Missed", out_of_order: "Out of order" };

export function Heat({ heat }: { heat: HeatMap }) {
  const { faults, sections, means, lines, outdated } = heat;
  const beats: Beat[][] = sections.map(() => []);
  for (const beat of heat.beats) beats[beat.section].push(beat);
  const worst = troubles(heat, beats);
  return (
    <Panel
      title="Where the class goes wrong"
      about="The redder a count, the more dancers missed it. Each dancer counts once, by her latest try."
    >
      <div class="scroll">
        <table class="heat">
          <thead>
            <tr>
              <td />
              {sections.map(({ name }) => (
                <th>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {faults.map((fault, index) => (
              <tr>
                <th>{spoken(fault)}</th>
                {beats.map((counts) => (
                  <td>
                    <div class="counts">
                      {counts.map(({ count, missed: { [index]: share } }) => (
                        <i
                          class={share === null ? "unseen" : ""}
                          style={{ "--share": percent(share ?? 0) }}
                          title={`Count ${count}: ${share === null ? "not seen" : `${percent(share)} missed it`}`}
                        />
                      ))}
                    </div>
                  </td>
                ))}
              </tr>
            ))}
            <tr class="quiet">
              <th>Count</th>
              {beats.map((counts) => (
                <td>
                  <div class="counts">
                    {counts.map(({ count }) => (
                      <small>{count}</small>
                    ))}
                  </div>
                </td>
              ))}
            </tr>
          </tbody>
          <tbody class="lines">
            {lines.map(({ person, name, passages }) => (
              <tr>
                <th>{name ? <a href={address("dancers", person)}>{name}</a> : <span class="quiet">Not filed</span>}</th>
                {passages.map((passage) => (
                  <td>{passage && <Cell passage={passage} />}</td>
                ))}
              </tr>
            ))}
            {lines.length > 1 && (
              <tr>
                <th>Class</th>
                {means.map((mean) => (
                  <td>
                    <Score value={mean} />
                  </td>
                ))}
              </tr>
            )}
          </tbody>
        </table>
      </div>
      {worst.length > 0 && (
        <p>
          <b>Work on:</b> {worst.join("; ")}.
        </p>
      )}
      {outdated > 0 && <p class="quiet">Left out: {plural(outdated, "attempt")} from before the lesson was edited.</p>}
    </Panel>
  );
}

function Cell({ passage: { attempt, status, score } }: { passage: Passage }) {
  return (
    <a class={`cell ${tone(score)}`} href={address("attempts", attempt)} title="Replay">
      {STATUSES[status] ?? whole(score)}
    </a>
  );
}

/** The sections that went worst, each with its commonest fault. */
function troubles({ sections, faults, means }: HeatMap, beats: Beat[][]): string[] {
  const worst = beats.map((counts, section) => {
    const shares = faults.map((_, n) => counts.reduce((sum, beat) => sum + (beat.missed[n] ?? 0), 0) / counts.length);
    const share = Math.max(...shares);
    const all = Math.min(...shares) === share;
    return {
      share,
      mean: means[section] ?? 100,
      words: `${sections[section].name} (${all ? "all of it" : faults[shares.indexOf(share)]})`,
    };
  });
  return worst
    .filter(({ share }) => share >= 0.2)
    .sort((a, b) => a.mean - b.mean)
    .slice(0, WORST_NAMED)
    .map(({ words }) => words.replaceAll("_", " "));
}
