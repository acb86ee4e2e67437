/** What each camera sees, and how fast each stage runs. */

import { useState } from "preact/hooks";
import { reach } from "../../link";
import type { CameraReport } from "../../protocol";
import { spoken } from "../../words";
import { Panel, Switch, Table } from "../parts/controls";
import { useFetched } from "../parts/fetched";
import { address, link } from "../session";

const PICTURE_MS = 200;

/** A replayed take has none, and a camera has none until its first frame. */
const hasPictures = (camera: CameraReport) => camera.size[0] > 0;

export function Cameras({ brief }: { brief?: boolean }) {
  const { data: cameras = [] } = useFetched<CameraReport[]>("/api/cameras", { every: 1000, edition: 0 });
  const [shown, show] = useState(localStorage.picture !== "off");
  const toggle = (on: boolean) => {
    localStorage.picture = on ? "on" : "off";
    show(on);
  };
  const tools = cameras.some(hasPictures) && (
    <Switch on={shown} onChange={toggle}>
      Picture
    </Switch>
  );
  return (
    <Panel title={cameras.length > 1 ? "Cameras" : "Camera"} tools={tools}>
      {cameras.map((camera) => (
        <div key={camera.number} class={brief ? "stack tight" : "columns"}>
          {shown && hasPictures(camera) && <Picture number={camera.number} />}
          <div class="stack tight">
            {camera.trouble && <p class="warn">{camera.trouble}</p>}
            {brief ? (
              <a class="quiet" href={address("devices")}>
                {cameras.length > 1 && `${camera.name} · `}
                {Math.round(camera.stages.at(-1)?.fps ?? camera.fps)} fps · {Math.round(camera.delay_ms)} ms delay
              </a>
            ) : (
              <Stages camera={camera} />
            )}
          </div>
        </div>
      ))}
      {!cameras.length && <p class="quiet">This server has no camera of its own.</p>}
    </Panel>
  );
}

function Stages({ camera }: { camera: CameraReport }) {
  const line = (name: string, fps: number | undefined, ms: number | undefined) => (
    <tr>
      <th>{name}</th>
      <td>{fps?.toFixed(0)}</td>
      <td>{ms?.toFixed(1)}</td>
    </tr>
  );
  return (
    <>
      <h3>
        {spoken(camera.name)} <span class="quiet">{hasPictures(camera) && camera.size.join(" × ")}</span>
      </h3>
      <Table headings={["Stage", "Frames a second", "Milliseconds"]}>
        {camera.stages.map(({ name, fps, ms }) => line(spoken(name), fps, ms))}
        {line("Camera to server, in all", camera.fps, camera.delay_ms)}
        {line("Server to this desk", undefined, 500 * link.roundTrip)}
      </Table>
    </>
  );
}

/** As a data URL, which needs no freeing. The server makes a picture only when one is asked for. */
async function loadPicture(path: string): Promise<string> {
  if (document.hidden) return "";
  const picture = await (await reach(path)).blob();
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.readAsDataURL(picture);
  });
}

function Picture({ number }: { number: number }) {
  const { data } = useFetched(`/api/cameras/${number}/picture`, { every: PICTURE_MS, edition: 0, load: loadPicture });
  return (
    <div class="camera">{data ? <img src={data} alt="What the camera sees, with keypoints" /> : "No picture"}</div>
  );
}
