/** The instructor's desk: one page, with the view chosen by the address after its `#`. */

import { type ComponentChild, render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import icon from "../icon.svg";
import { ExamplesView } from "./examples/shelf";
import { LessonView } from "./lessons/editor";
import { LessonsView } from "./lessons/shelf";
import { ClassView } from "./live/class";
import { playMusic, signal } from "./live/sound";
import { Empty } from "./parts/controls";
import { useFetched } from "./parts/fetched";
import { dismissRead, JobTray, watchJobs } from "./parts/jobs";
import { AttemptView } from "./review/attempt";
import { ReviewView } from "./review/class";
import { DancersView, DancerView } from "./review/dancers";
import { address, desk, link, refresh, studio } from "./session";
import { DevicesView } from "./setup/devices";
import { GesturesView } from "./setup/gestures";

const TICK_MS = 250; // clocks and countdowns move without a message

/** Each view's name in the menu, its icon as a path, and how to show it. */
const VIEWS: Record<string, [string, string, (item?: string) => ComponentChild]> = {
  class: ["Class", "M7 4.5v15l12.5-7.5z", () => <ClassView />],
  lessons: [
    "Lessons",
    "M9 17V6l11-2v11M9 17a3 3 0 1 1-6 0 3 3 0 0 1 6 0m11-2a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
    (name) => (name ? <LessonView name={name} /> : <LessonsView />),
  ],
  review: ["Review", "M4 20h16M7 16v-4m5 4V5m5 11V9", (lesson) => <ReviewView lesson={lesson} />],
  dancers: [
    "Dancers",
    "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20c1-6 14-6 15 0",
    (id) => (id ? <DancerView id={id} /> : <DancersView />),
  ],
  examples: ["Examples", "M4 4h7l9.5 9.5-7 7L4 11zM8 8h.01", () => <ExamplesView />],
  gestures: ["Gestures", "M14 6a2 2 0 1 1-4 0 2 2 0 0 1 4 0M4 4l4 7h8l4 4m-8-4v4l-3 6m3-6 3 6", () => <GesturesView />],
  devices: ["Devices", "M3 7h18v10h-6l-3-3-3 3H3zM7.5 11.5h.01m9 0h.01", () => <DevicesView />],
};

function Desk() {
  const [place, item] = location.hash.slice(2).split("/").map(decodeURIComponent);
  const view = place === "attempts" ? "review" : Object.hasOwn(VIEWS, place) ? place : "class";
  const problems = [desk.trouble, ...studio.notices.values()];
  if (!playMusic()) problems.push("Click anywhere on this page, so that the browser lets it play the music.");
  const welcome = !link.hello || link.hello.role === "instructor";
  return (
    <>
      <nav aria-label="Desk">
        <b class="brand">
          <img src={icon} alt="" /> Desk
        </b>
        {Object.entries(VIEWS).map(([name, [title, path]]) => (
          <a href={address(name)} aria-current={name === view ? "page" : undefined}>
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d={path} />
            </svg>
            {title}
          </a>
        ))}
        <a class="stage" href="/" target="stage">
          Open the stage ↗
        </a>
        <p class={`lamp ${link.live ? "good" : "warn"}`}>{link.live ? "Connected" : "Not connected"}</p>
      </nav>
      <main>
        {problems.filter(Boolean).map((text) => (
          <p class="advice" role="alert">
            {text}
          </p>
        ))}
        <div class="stack" key={location.hash}>
          {!welcome ? (
            <Empty title="The desk is for instructors">
              This device is paired as a {link.hello?.role}. <a href="/">Open the stage</a> instead.
            </Empty>
          ) : place === "attempts" ? (
            <AttemptView id={item} />
          ) : (
            VIEWS[view][2](item)
          )}
        </div>
      </main>
      <Toasts />
      {link.hello?.role === "instructor" && ["names", "labels"].map((list) => <Suggestions list={list} />)}
    </>
  );
}

/** A popover, shown anew with each toast, so that it comes above any open dialog. Safari 16 leaves it below. */
function Toasts() {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    element.current?.togglePopover?.(false);
    element.current?.togglePopover?.(true);
  }, [desk.toasts]);
  return (
    <div ref={element} class="toasts" role="status" popover="manual">
      <JobTray />
      {desk.toasts.map(({ text, bad }) => (
        <p class={`toast ${bad ? "bad" : ""}`}>{text}</p>
      ))}
    </div>
  );
}

/** What has been typed before, for any input with this `list`. */
function Suggestions({ list }: { list: string }) {
  const { data: words = [] } = useFetched<string[]>(`/api/${list}`);
  return (
    <datalist id={list}>
      {words.map((word) => (
        <option value={word} />
      ))}
    </datalist>
  );
}

desk.draw = () => render(<Desk />, document.body);
desk.hear = (message) => {
  if (message.type === "hello" && message.role === "instructor") watchJobs();
  if (message.type === "playback" || message.type === "clap_along") playMusic(); // a hidden tab is seldom drawn
  if ((message.type === "teaching" || message.type === "recording") && message.phase === "recording") signal();
};
addEventListener("hashchange", () => {
  dismissRead();
  desk.draw();
  scrollTo(0, 0);
});
setInterval(refresh, TICK_MS);
desk.draw();
