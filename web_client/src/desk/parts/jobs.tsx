/** Slow work on the server, shown in every view until it is done. */

import { api } from "../../link";
import { plural } from "../../words";
import type { Job } from "../bodies";
import { address, attempt, go, outdate, refresh, toast } from "../session";

const POLL_MS = 400;
const READ_MS = 4000;
let jobs: Job[] = [];
let uploads: string[] = [];
let polling = 0;
const started = new Map<string, string>(); // by this page: each job's id, and the view that she was in
const read = new Set<string>(); // of those, the ones whose outcome has been on show for long enough

/** Follows the server's jobs for as long as any is running. */
export async function watchJobs(): Promise<void> {
  const before = jobs;
  jobs = await api<Job[]>("GET", "/api/jobs").catch(() => []);
  for (const { id, phase, outcome } of jobs) {
    if (!outcome || before.find((job) => job.id === id)?.outcome) continue;
    if (outcome.lesson || outcome.take) setTimeout(() => dismiss(id), READ_MS);
    else if (started.has(id)) setTimeout(() => read.add(id), READ_MS);
    if (phase !== "done") continue;
    outdate();
    if (outcome.lesson && started.get(id) === location.hash) go("lessons", outcome.lesson);
    if (outcome.take) toast(outcome.text); // one for a whole folder of files
  }
  refresh();
  clearTimeout(polling);
  if (jobs.some((job) => !job.outcome)) polling = window.setTimeout(watchJobs, POLL_MS);
}

/** Whether the server has taken it on. */
export async function startJob(path: string, body: unknown, what = ""): Promise<boolean> {
  const view = location.hash;
  if (what) uploads = [...uploads, what];
  refresh();
  const taken = await attempt(api<Job>("POST", path, body).then((job) => started.set(job.id, view)));
  if (what) uploads = uploads.toSpliced(uploads.indexOf(what), 1);
  watchJobs();
  return taken;
}

const dismiss = (id: string) => api("DELETE", `/api/jobs/${id}`).then(watchJobs, () => {});

/** How a training went, or why a job failed, stays until she goes to another view. */
export function dismissRead(): void {
  for (const id of read) dismiss(id);
  read.clear();
}

export function JobTray() {
  const waiting = jobs.filter((job) => job.phase === "waiting");
  const shown = jobs.filter((job) => job.phase !== "waiting" && !job.outcome?.take);
  return (
    <>
      {uploads.map((what) => (
        <div class="toast">
          <b>Sending {what}</b>
          <progress />
        </div>
      ))}
      {shown.map(({ id, title, phase, share, outcome }) => (
        <div key={id} class={`toast ${phase === "failed" ? "bad" : ""}`}>
          <b>{title}</b>
          {outcome ? <p>{outcome.text}</p> : share === null ? <progress /> : <progress value={share} />}
          {outcome?.warnings.map((warning) => (
            <p class="warn">{warning}</p>
          ))}
          {outcome?.lesson && <a href={address("lessons", outcome.lesson)}>Open the lesson</a>}
          <button type="button" class="close" aria-label={outcome ? "Dismiss" : "Cancel"} onClick={() => dismiss(id)}>
            ✕
          </button>
        </div>
      ))}
      {waiting.length > 0 && (
        <div class="toast">
          <b>{waiting.length > 1 ? plural(waiting.length, "more job") : waiting[0].title}</b>
          <p>Waiting for a turn.</p>
          <button type="button" class="close" aria-label="Cancel" onClick={() => waiting.map(({ id }) => dismiss(id))}>
            ✕
          </button>
        </div>
      )}
    </>
  );
}
