/** The class as it dances. */

import { useState } from "preact/hooks";
import { isClapping } from "../../lesson/clock";
import { plural, spoken } from "../../words";
import { Button, Choice, Empty, Heading, Panel, Switch } from "../parts/controls";
import { address, ask, link, studio } from "../session";
import { Cameras } from "../setup/cameras";
import { Card, CROWD } from "./card";
import { DancerDialog, Say } from "./dancer";
import { Transport } from "./transport";

export function ClassView() {
  const [opened, open] = useState("");
  const bodies = studio.inOrder();
  const body = studio.bodies.get(opened);
  return (
    <>
      <Heading title="Class">
        <span class="quiet">{plural(bodies.length, "dancer")}</span>
        <Switch on={studio.classroom?.locked ?? false} onChange={(locked) => ask({ type: "lock_gestures", locked })}>
          Lock gestures
        </Switch>
      </Heading>
      <Transport />
      <div class="beside">
        {bodies.length ? (
          <div class={`cards ${bodies.length > CROWD ? "crowd" : bodies.length < 4 ? "few" : ""}`}>
            {bodies.map((each) => (
              <Card key={each.id} body={each} onOpen={() => open(each.id)} />
            ))}
          </div>
        ) : (
          <Empty title="Nobody is in view">
            Each dancer gets a card here when the camera sees her. She needs no headset, but you can{" "}
            <a href={address("devices")}>invite one</a>.
          </Empty>
        )}
        <aside class="stack">
          <Cameras brief />
          <Sound />
          <Panel title="Message">
            <Say dancer="" to="all headsets" />
          </Panel>
        </aside>
      </div>
      {body && <DancerDialog body={body} onClose={() => open("")} />}
    </>
  );
}

function Sound() {
  const own = link.hello?.device ?? "";
  const chosen = studio.classroom?.music ?? "";
  const others = (studio.attendance?.devices ?? []).filter(({ device, role }) => device !== own && role !== "camera");
  const options: [string, string][] = [
    ["", "Whichever device starts it"],
    [own, "This desk"],
    ...others.map(({ device, label, role }): [string, string] => [device, label || spoken(role)]),
  ];
  if (!options.some(([device]) => device === chosen)) options.push([chosen, "A device that has left"]);
  const { clapAlong } = studio;
  const clapping = isClapping(clapAlong, link.now());
  return (
    <Panel title="Sound">
      <Choice
        label="Music plays from"
        value={chosen}
        options={options}
        onChange={(device) => ask({ type: "set_music", device })}
      />
      <Button disabled={!studio.bodies.size} onClick={() => ask({ type: clapping ? "stop" : "start_clap_along" })}>
        {clapping ? "Stop the clap-along" : "Clap-along"}
      </Button>
      <p class="quiet" role="status">
        {clapping ? clapAlong?.text : outcome()}
      </p>
    </Panel>
  );
}

function outcome(): string {
  const claps = [...studio.bodies.values()].flatMap((body) => body.clapAlong ?? []);
  const delays = claps.flatMap((clap) => clap.delay ?? []).sort((a, b) => a - b);
  if (delays.length)
    return `Delay: about ${Math.round(1000 * delays[delays.length >> 1])} ms, which is now allowed for.`;
  return claps.at(-1)?.text ?? "Measures the delay of camera and loudspeaker, so that nobody is marked late for it.";
}
