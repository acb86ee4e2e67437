/** Changes to a lesson's plan. */

import type { Plan } from "../bodies";
import { countOf } from "../words";

const SHORTEST_SECTION = 0.5; // s

/** The count that has last fallen, from 1 to 8. */
export function countAt(plan: Plan, time: number): number {
  return countOf(Math.floor(((time - plan.first_beat) * plan.tempo) / 60 + 1e-6));
}

/** Cuts the section at the beat nearest to `time`. Nothing, if that would leave too short a piece. */
export function split(plan: Plan, time: number): Plan | undefined {
  const beat = 60 / plan.tempo;
  const cut = plan.first_beat + beat * Math.round((time - plan.first_beat) / beat);
  const index = plan.sections.findIndex(({ start, end }) => Math.min(cut - start, end - cut) >= SHORTEST_SECTION);
  if (index < 0) return;
  const whole = plan.sections[index];
  let number = plan.sections.length + 1;
  while (plan.sections.some(({ name }) => name === `Part ${number}`)) number++;
  const parts = [
    { ...whole, end: cut },
    { name: `Part ${number}`, start: cut, end: whole.end },
  ];
  return { ...plan, sections: plan.sections.toSpliced(index, 1, ...parts) };
}

/** Makes a section part of the one before it. */
export function join(plan: Plan, index: number): Plan {
  const joined = { ...plan.sections[index - 1], end: plan.sections[index].end };
  return { ...plan, sections: plan.sections.toSpliced(index - 1, 2, joined) };
}

/** Moves one edge of a section, and with it the neighbour's edge if the two touch. */
export function moveEdge(plan: Plan, index: number, edge: "start" | "end", time: number): Plan {
  const [other, facing] = edge === "start" ? ([index - 1, "end"] as const) : ([index + 1, "start"] as const);
  const touching = Math.abs(plan.sections[other]?.[facing] - plan.sections[index][edge]) < 0.01;
  const sections = plan.sections.map((section, n) => {
    if (n === index) return { ...section, [edge]: time };
    return n === other && touching ? { ...section, [facing]: time } : section;
  });
  return { ...plan, sections };
}

/** Beats a minute, from the times of taps in a row. */
export function tempoOf(taps: number[]): number | undefined {
  if (taps.length < 4) return;
  return Math.round((600 * (taps.length - 1)) / (taps[taps.length - 1] - taps[0])) / 10;
}
