// Generated from vr_bridge/serve/desk/ by web_client/generate_desk.py. Do not edit.

import type { Level, Limb } from "../protocol";

export const WRONG = 0.5;

/** Grade */
export interface Grade {
  label: string;
  probabilities: { [key: string]: number };
  parts: { [key: string]: number };
  familiar: boolean;
}

/** What one grader makes of a take. */
export interface Graded {
  grader: string;
  grade: Grade;
}

/** A named part of a lesson, in seconds on its clock. */
export interface SectionInfo {
  name: string;
  start: number;
  end: number;
}

/** One count of the music. */
export interface Beat {
  section: number;
  count: number;
  start: number;
  missed: (number | null)[];
}

/** One dancer's latest pass through a section. */
export interface Passage {
  attempt: string;
  status: string;
  score: number | null;
}

/** One dancer. She has no name if her attempts are filed under nobody. */
export interface Line {
  person: string;
  name: string;
  passages: (Passage | null)[];
}

/** Each dancer counts once, by her latest whole pass through each section. */
export interface HeatMap {
  faults: string[];
  sections: SectionInfo[];
  means: (number | null)[];
  beats: Beat[];
  lines: Line[];
  outdated: number;
}

/** What a job has made. */
export interface Outcome {
  text: string;
  lesson: string;
  take: string;
  warnings: string[];
}

/** One piece of slow work. */
export interface Job {
  id: string;
  title: string;
  phase: "done" | "failed" | "running" | "waiting";
  share: number | null;
  outcome: Outcome | null;
}

/** What can be edited of a lesson. */
export interface Plan {
  title: string;
  tempo: number;
  first_beat: number;
  sections: SectionInfo[];
  mirrored: boolean;
}

/** A lesson, without its motion and music. */
export interface LessonSheet {
  plan: Plan;
  duration: number;
  key_poses: number[];
  marks: number;
  shipped: boolean;
  own: boolean;
}

/** Degrees from the anatomical zero: a straight elbow or knee, and an arm or a thigh in line with the trunk. */
export interface Range {
  least: number;
  most: number;
  range: number;
  over_time: (number | null)[];
}

/** None stands for what the camera did not see. */
export interface JointMobility {
  left: Range | null;
  right: Range | null;
  symmetry: number | null;
  symmetry_over_time: (number | null)[];
}

/** Mobility */
export interface Mobility {
  times: number[];
  joints: { [key: string]: JointMobility };
}

/** A grader, or with no name the studio's moves. */
export interface Model {
  name: string;
  date: number;
  labels: string[];
}

/** Move */
export interface Move {
  name: string;
  start: number;
  end: number;
  confidence: number;
}

/** A take written down, on the clock of its replay. */
export interface Notation {
  named: boolean;
  moves: Move[];
  key_poses: number[];
  staff: string;
}

/** An attempt, or with no `lesson` a plain take. */
export interface Row {
  id: string;
  date: number;
  dancer: string;
  person: string;
  name: string;
  guess: string;
  lesson: string;
  title: string;
  section: number;
  passage: string;
  speed: number;
  level: string;
  ending: "finished" | "interrupted" | "stopped";
  duration: number;
  score: number | null;
  shape: number | null;
  timing: number | null;
  late_ms: number | null;
  mark: number | null;
  note: string;
  label: string;
}

/** A dancer, and how she has been doing. */
export interface Pupil {
  id: string;
  name: string;
  level: Level;
  left_out: Limb[];
  attempts: number;
  recent: Row[];
}

/** A sentence for the dancer, and the part of the lesson that it is about. */
export interface Remark {
  text: string;
  topic: "limb" | "missing" | "out_of_order" | "praise" | "side" | "size" | "timing" | "unseen";
  start: number;
  end: number;
  limb: "left_arm" | "left_leg" | "right_arm" | "right_leg" | "trunk" | null;
}

/** The four indices of the held or the moving parts of a section. Zero is as the teacher. */
export interface Indices {
  angle_degrees: number;
  centre_ms: number;
  duration_ms: number;
  velocity_degrees_per_s: number;
}

/** One pass through a section. A looped section has one for each pass. */
export interface SectionResult {
  section: number;
  name: string;
  start: number;
  end: number;
  status: "danced" | "missing" | "out_of_order" | "unseen";
  seen: number;
  score: number | null;
  shape: number | null;
  timing: number | null;
  late_ms: number | null;
  held: Indices | null;
  moving: Indices | null;
  wrong_limbs: ("left_arm" | "left_leg" | "right_arm" | "right_leg" | "trunk")[];
}

/** One count of the music, in one pass. */
export interface Count {
  beat: number;
  section: number;
  start: number;
  end: number;
  danced_at: number | null;
  late_ms: number | null;
  errors: { [key: string]: number | null };
}

/** Assessment */
export interface Assessment {
  score: number | null;
  unmarked: number | null;
  shape: number | null;
  timing: number | null;
  late_ms: number | null;
  seen: number;
  mirrored: boolean;
  start: number | null;
  speed: number;
  angle_degrees: number | null;
  missing: string[];
  out_of_order: string[];
  wrong_limbs: ("left_arm" | "left_leg" | "right_arm" | "right_leg" | "trunk")[];
  feedback: Remark[];
  sections: SectionResult[];
  counts: Count[];
}

/** All that is known of one attempt. A plain take has no assessment. */
export interface Review {
  row: Row;
  assessment: Assessment | null;
}

/** How far one pair of joints moved, in degrees, and how evenly, from 0 to 1. */
export interface Ranges {
  left: number | null;
  right: number | null;
  symmetry: number | null;
}

/** One take in a dancer's history. */
export interface Visit {
  id: string;
  date: number;
  joints: { [key: string]: Ranges };
}
