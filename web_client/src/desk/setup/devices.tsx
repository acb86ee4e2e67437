/** Inviting and revoking headsets, cameras and other desks. */

import { useState } from "preact/hooks";
import type { Invitation, PairedDevice, Role } from "../../protocol";
import { plural, spoken } from "../../words";
import { Button, Destroy, Heading, Panel, Segments } from "../parts/controls";
import { pathTo, useFetched } from "../parts/fetched";
import { change, studio } from "../session";
import { moment } from "../words";
import { Cameras } from "./cameras";

const ROLES: Record<Role, string> = {
  dancer: "A phone or headset to dance in. It sees only its own dancer's results.",
  camera: "A phone or laptop that lends its camera to this server.",
  watcher: "A screen that shows the dancers, and no results or pictures.",
  instructor: "Another desk. It can see, change and delete everything.",
};

export function DevicesView() {
  const stations = studio.attendance?.stations ?? [];
  return (
    <>
      <Heading title="Devices" />
      <div class="columns">
        <Invite />
        <Paired />
      </div>
      <Cameras />
      {stations.length > 1 && (
        <Panel title="Servers in this class">
          {stations.map(({ name, watchers }) => (
            <p class="lamp good">
              {name} <span class="quiet">{plural(watchers, "watcher")}</span>
            </p>
          ))}
        </Panel>
      )}
    </>
  );
}

function Invite() {
  const [role, choose] = useState<Role>("dancer");
  const path = pathTo(["invitations", role]);
  const { data: invitation, problem } = useFetched<Invitation>(path, { every: 5000 });
  return (
    <Panel title="Invite a device">
      <Segments
        label="Role"
        value={role}
        options={(Object.keys(ROLES) as Role[]).map((each) => [each, spoken(each)])}
        onChange={choose}
      />
      <p class={role === "instructor" ? "warn" : "quiet"}>{ROLES[role]}</p>
      {problem && <p class="advice">{problem}</p>}
      {invitation && (
        <div class="row invitation">
          <img src={invitation.qr} alt="A code to scan" />
          <div class="stack tight">
            <p>
              Scan this, or open <b>{new URL(invitation.link).origin}</b> and type:
            </p>
            <strong>{invitation.code}</strong>
            <p class="quiet">The typed code lasts {plural(Math.ceil(invitation.code_seconds / 60), "more minute")}.</p>
            <Button title="Devices that have joined stay paired" onClick={() => change("DELETE", path)}>
              Withdraw, and make a new one
            </Button>
          </div>
        </div>
      )}
    </Panel>
  );
}

function Paired() {
  const { data: devices = [] } = useFetched<PairedDevice[]>("/api/devices", { every: 2000 });
  return (
    <Panel title="Paired devices">
      {devices.map(({ id, name, role, paired, connected }) => (
        <div key={id} class="row">
          <div>
            <p class={`lamp ${connected ? "good" : "quiet"}`}>{name}</p>
            <p class="quiet">
              {spoken(role)} · {connected ? "connected" : "not connected"} · paired {moment(paired)}
            </p>
          </div>
          <div class="end">
            <Destroy label="Revoke" what={name} onSure={() => change("DELETE", pathTo(["devices", id]))}>
              It is cut off at once, and needs an invitation to come back. Its dancer's attempts stay.
            </Destroy>
          </div>
        </div>
      ))}
      {!devices.length && <p class="quiet">None yet. Pages on this computer need no invitation.</p>}
    </Panel>
  );
}
