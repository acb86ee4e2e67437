/** A take written down: its moves, its key poses and a Labanotation staff. */

import { useMemo } from "preact/hooks";
import { percent } from "../../words";
import type { Notation } from "../bodies";
import type { Clip } from "../figure/clip";
import { type Playhead, showAt, spanStyle } from "../figure/player";
import { KeyPoses } from "../figure/poses";
import { Panel } from "../parts/controls";
import { Awaited, pathTo, useFetched } from "../parts/fetched";
import { address } from "../session";

export function TranscriptPanel({ id, clip, playhead }: { id: string; clip?: Clip; playhead: Playhead }) {
  const { data, problem } = useFetched<Notation>(pathTo(["attempts", id, "notation"]), { edition: 0 });
  const staff = useMemo(() => `data:image/svg+xml,${encodeURIComponent(data?.staff ?? "")}`, [data]);
  if (!data) return <Awaited problem={problem} />;
  const save = (
    <a class="button" href={staff} download="staff.svg">
      Download
    </a>
  );
  return (
    <div class="beside broad">
      <div class="stack">
        <Panel title="Moves">
          <div class="timeline">
            {data.moves.map(({ name, start, end }) => (
              <button type="button" style={spanStyle(playhead, start, end)} onClick={() => showAt(playhead, start)}>
                {name}
              </button>
            ))}
          </div>
          {data.named ? (
            <ol class="moves">
              {data.moves.map(({ name, start, end, confidence }) => (
                <li>
                  <button type="button" class="link" onClick={() => showAt(playhead, start)}>
                    {name}
                  </button>{" "}
                  <span class="quiet">
                    {start.toFixed(1)}–{end.toFixed(1)} s, {percent(confidence)} sure
                  </span>
                </li>
              ))}
            </ol>
          ) : (
            <p class="quiet">
              To have your own steps named, label a few takes of each under <a href={address("examples")}>Examples</a>.
            </p>
          )}
          {data.named && !data.moves.length && <p class="quiet">None of your moves was found in this take.</p>}
        </Panel>
        {clip && <KeyPoses clip={clip} times={data.key_poses} playhead={playhead} />}
      </div>
      <Panel title="Labanotation" about="Read it from the bottom up." tools={save}>
        <div class="staff">
          <img src={staff} alt="The Labanotation staff" />
        </div>
      </Panel>
    </div>
  );
}
