/** Playing something that was recorded: its clock, its music, and the scrubber. */

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { reach, seconds } from "../../link";
import { percent } from "../../words";
import { Button, Segments } from "../parts/controls";
import { attempt } from "../session";
import { clock } from "../words";

const DRIFT = 0.08; // s that the music may be off before it is moved

export class Playhead {
  speed = 1;
  playing = false;
  private mark = { position: 0, at: 0 };
  private readonly audio = new Audio();
  private music?: Promise<unknown>;

  constructor(
    readonly start: number,
    readonly end: number,
    private readonly musicPath: string,
  ) {
    this.mark.position = start;
  }

  get time(): number {
    const { position, at } = this.mark;
    return Math.min(this.end, position + (this.playing ? (seconds() - at) * this.speed : 0));
  }

  set({ time = this.time, playing = this.playing, speed = this.speed }): void {
    this.mark = { position: Math.min(Math.max(time, this.start), this.end), at: seconds() };
    Object.assign(this, { playing, speed });
    if (playing && this.musicPath) this.music ??= attempt(this.loadMusic());
    this.keepTime();
  }

  /** Call it often while playing. */
  keepTime(): void {
    const { audio } = this;
    if (this.playing && this.time >= this.end) {
      this.set({ playing: false });
    } else if (this.playing && audio.src) {
      if (Math.abs(audio.currentTime - this.time) > (audio.paused ? 0 : 4 * DRIFT)) audio.currentTime = this.time;
      // Sound starts a little late and cannot be nudged without a click, so the picture follows it.
      else if (Math.abs(audio.currentTime - this.time) > DRIFT)
        this.mark = { position: audio.currentTime, at: seconds() };
      audio.playbackRate = this.speed;
      if (audio.paused && this.time < audio.duration - DRIFT) audio.play().catch(() => {});
    } else audio.pause();
  }

  close(): void {
    this.set({ playing: false });
    URL.revokeObjectURL(this.audio.src);
  }

  /** As a blob, in which any browser can seek. */
  private async loadMusic(): Promise<void> {
    const music = await (await reach(this.musicPath)).blob();
    if (music.size) this.audio.src = URL.createObjectURL(music);
  }
}

export function usePlayhead(start: number, end: number, musicPath = ""): Playhead {
  const playhead = useMemo(() => new Playhead(start, end, musicPath), [start, end, musicPath]);
  useEffect(() => () => playhead.close(), [playhead]);
  return playhead;
}

/** Its time, for a part that is drawn again as that moves. */
export function useTime(playhead: Playhead): number {
  const [, show] = useState("");
  useEffect(() => {
    const timer = setInterval(() => show(`${playhead.time} ${playhead.playing} ${playhead.speed}`), 50);
    return () => clearInterval(timer);
  }, [playhead]);
  return playhead.time;
}

/** Shows a moment in the replay, which may have scrolled away. */
export function showAt(playhead: Playhead, time: number, playing = true): void {
  playhead.set({ time, playing });
  scrollTo({ top: 0, behavior: "smooth" });
}

/** A stretch of time as a place along the scrubber. */
export function spanStyle({ start, end }: Playhead, from: number, to: number) {
  return { left: `${(100 * (from - start)) / (end - start)}%`, width: `${(100 * (to - from)) / (end - start)}%` };
}

interface Props {
  playhead: Playhead;
  /** Rows that lie along the scrubber. */
  children?: ComponentChildren;
  tools?: ComponentChildren;
}

export function Scrubber({ playhead, children, tools }: Props) {
  const time = useTime(playhead);
  const { start, end, playing, speed } = playhead;
  useEffect(() => playhead.keepTime());
  return (
    <div class="player">
      <div class="tracks">
        {children}
        <input
          type="range"
          aria-label="Position"
          min={start}
          max={end}
          step="any"
          value={time}
          onInput={(event) => playhead.set({ time: event.currentTarget.valueAsNumber, playing: false })}
        />
        <i class="needle" style={spanStyle(playhead, time, time)} />
      </div>
      <div class="row">
        <Button kind="primary" onClick={() => playhead.set({ playing: !playing, time: time < end ? time : start })}>
          {playing ? "Pause" : "Play"}
        </Button>
        <Segments
          label="Speed"
          value={speed}
          options={[0.25, 0.5, 1].map((each) => [each, percent(each)])}
          onChange={(speed) => playhead.set({ speed })}
        />
        {tools}
        <span class="time end">
          {clock(time)}.{Math.floor((10 * time) % 10)} / {clock(end)}
        </span>
      </div>
    </div>
  );
}
