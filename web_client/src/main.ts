/** The stage page: messages in; a picture, sounds and signs out. */

import { NeutralToneMapping, WebGLRenderer } from "three";
import { Link } from "./link";
import { Page } from "./page";
import { find } from "./panels/elements";
import { showNotices } from "./panels/notices";
import type { FromServer } from "./protocol";
import { Signs } from "./signs";

const TICK_MS = 100;

const canvas = find<HTMLCanvasElement>("stage");
const signs = new Signs((notice) => page?.herald.announce(notice));
let page: Page | undefined; // from the first greeting on
const renderer = startRenderer();
const link = new Link({ receive, trouble });

function startRenderer(): WebGLRenderer {
  try {
    const renderer = new WebGLRenderer({ canvas, antialias: true });
    renderer.toneMapping = NeutralToneMapping;
    renderer.shadowMap.enabled = true;
    return renderer;
  } catch (error) {
    signs.notify(
      "webgl",
      "This browser cannot draw the stage. Switch on hardware acceleration, or try another browser.",
    );
    showNotices(signs.notices);
    throw error;
  }
}

function receive(message: FromServer): void {
  if (message.type === "hello") page ??= new Page(message, renderer, link, signs);
  page?.hear(message);
}

function trouble(text: string): void {
  document.body.classList.toggle("live", !text);
  signs.notify("link", text);
}

/** A headset's lenses magnify every pixel, so there the screen gets all of its own. */
function resize(): void {
  const density = Math.min(devicePixelRatio, page?.show.headset ? 3 : 2);
  if (!renderer.xr.isPresenting) renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, density);
}

new ResizeObserver(resize).observe(canvas);
renderer.xr.addEventListener("sessionend", resize);
canvas.addEventListener("webglcontextlost", () =>
  signs.notify("webgl", "The graphics card dropped the stage. If it stays dark, reload the page."),
);
canvas.addEventListener("webglcontextrestored", () => signs.notify("webgl", ""));
renderer.setAnimationLoop((_, frame) => page?.draw(frame));
setInterval(() => {
  page?.refresh();
  showNotices(signs.notices);
}, TICK_MS);
