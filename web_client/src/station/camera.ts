/** The camera page: this device's camera becomes the server's. */

import { Link } from "../link";
import { tabName } from "../link/credential";
import { find, write } from "../panels/elements";
import type { FromServer } from "../protocol";
import { plural } from "../words";
import { Shutter } from "./shutter";

const LENS = "vr-bridge lens";
const CAUSES: Record<string, string> = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site's settings, and start again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, and start again.",
};

const video = find<HTMLVideoElement>("picture");
const lenses = find<HTMLSelectElement>("lenses");
const advice = new Map<string, string>(); // by dancer, and under "" for the room
const link = new Link({ receive, trouble });
const shutter = new Shutter(video, link, tabName());
let wanted = false;
let offline = "";
let blind = ""; // why the camera gives no picture
let awake: WakeLockSentinel | undefined;
let stops = 0; // so that a start which was still waiting for the camera knows that it is no longer wanted
let waiting = 0; // the callback for the next frame

function receive(message: FromServer): void {
  if (message.type === "hello" && !message.resumed) advice.clear();
  else if (message.type === "status") advice.set(message.dancer, message.tracking === "tracked" ? message.text : "");
  else if (message.type === "notice" && message.topic === "camera") advice.set("", message.text);
}

function trouble(text: string): void {
  offline = text;
}

function track(): MediaStreamTrack | undefined {
  return (video.srcObject as MediaStream | null)?.getVideoTracks()[0];
}

function stop(): void {
  stops++;
  track()?.stop();
  video.srcObject = null;
  awake?.release();
}

async function start(): Promise<void> {
  stop();
  wanted = true;
  const after = stops;
  const deviceId = localStorage.getItem(LENS);
  const lens = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" }; // so that she sees the screen from her place
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...lens, width: 1280, height: 720, frameRate: 30 },
    });
    if (stops > after) return stream.getVideoTracks()[0].stop();
    video.srcObject = stream;
    await video.play();
    blind = "";
    video.classList.toggle("selfie", track()?.getSettings().facingMode !== "environment"); // on this screen only
    watch();
    await listLenses();
    awake = await navigator.wakeLock?.request("screen").catch(() => undefined);
  } catch (error) {
    if (stops > after) return;
    stop();
    wanted = false;
    localStorage.removeItem(LENS); // it may be gone
    blind = CAUSES[(error as Error).name] ?? `The camera did not start: ${(error as Error).message}`;
  }
}

function watch(): void {
  video.cancelVideoFrameCallback(waiting);
  waiting = video.requestVideoFrameCallback((now, frame) => {
    watch();
    const captured = frame.captureTime ?? now;
    shutter.shoot(Math.abs(now - captured) < 500 ? captured : now); // not every browser has it on the page's clock
  });
}

async function listLenses(): Promise<void> {
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  lenses.replaceChildren(...cameras.map(({ label, deviceId }) => new Option(label, deviceId)));
  lenses.value = track()?.getSettings().deviceId ?? "";
}

function show(): void {
  const rate = wanted ? shutter.rate : 0;
  const seen = `${plural(shutter.dancers, "dancer")} in view`;
  const problem = blind || offline || (wanted ? shutter.problem || [...advice.values()].find(Boolean) : "") || "";
  find("state").textContent = rate ? `Sending ${rate} fps · ${seen}` : wanted ? "Not sending" : "Off";
  find("state").classList.toggle("sending", rate > 0);
  write("advice", problem);
  find("switch").textContent = wanted ? "Stop" : "Start the camera";
  find("welcome").hidden = wanted;
  lenses.hidden = !wanted || lenses.length < 2;
}

find("switch").onclick = () => {
  wanted = !wanted;
  if (wanted) start();
  else stop();
  show();
};
lenses.onchange = () => {
  localStorage.setItem(LENS, lenses.value);
  start();
};
// A phone takes the camera and the wake lock away from a page that it hides, and a webcam can be plugged in again.
document.addEventListener("visibilitychange", () => wanted && !document.hidden && start());
setInterval(() => wanted && !document.hidden && track()?.readyState === "ended" && start(), 2000);
setInterval(show, 250);
link.send({ type: "subscribe", types: ["status", "notice"] });
