/** The gestures that the server knows, and teaching another. */

import { useState } from "preact/hooks";
import { secondsLeft } from "../../lesson/clock";
import { spoken } from "../../words";
import { Button, Destroy, Dialog, Field, Form, Heading, Panel, Segments, Switch, Table } from "../parts/controls";
import { pathTo, useFetched } from "../parts/fetched";
import { Prompter, useBody } from "../parts/recorder";
import { ask, change, link, studio } from "../session";

export function GesturesView() {
  const [teaching, teach] = useState(false);
  const gestures = studio.scene?.gestures ?? [];
  const { data: taught = [] } = useFetched<string[]>("/api/gestures", { edition: gestures.map((g) => g.name).join() });
  const made = [...studio.bodies.values()].flatMap((body) => body.gestures);
  const commands = (name: string) => {
    const bound = Object.values(studio.scene?.states ?? {}).filter((bindings) => Object.hasOwn(bindings, name));
    return [...new Set(bound.map((bindings) => spoken(bindings[name].command)))];
  };
  return (
    <>
      <Heading title="Gestures">
        <Button kind="primary" onClick={() => teach(true)}>
          Teach a gesture
        </Button>
      </Heading>
      <Panel title="What the server knows" about="A gesture lights up here when somebody makes it.">
        <Table headings={["Gesture", "How to do it", "What it can do", ""]}>
          {gestures
            .toSorted((a, b) => Number(taught.includes(b.name)) - Number(taught.includes(a.name)))
            .map(({ name, how, held, on }) => (
              <tr key={name} class={made.some((g) => g.name === name && link.now() - g.time < 2) ? "lit" : ""}>
                <th>
                  <Switch on={on} onChange={(on) => ask({ type: "switch_gestures", on, names: [name] })}>
                    {spoken(name)}
                  </Switch>
                </th>
                <td>
                  {how} {held && <span class="chip">held</span>}
                </td>
                <td class="quiet">{commands(name).join(", ")}</td>
                <td>
                  {taught.includes(name) && (
                    <Destroy label="Remove" what={name} onSure={() => change("DELETE", pathTo(["gestures"], { name }))}>
                      The server forgets it, and it would have to be taught again.
                    </Destroy>
                  )}
                </td>
              </tr>
            ))}
        </Table>
      </Panel>
      {teaching && <Teach taught={taught} onClose={() => teach(false)} />}
    </>
  );
}

function Teach({ taught, onClose }: { taught: string[]; onClose(): void }) {
  const { body, picker } = useBody();
  const [earlier, forget] = useState(studio.teaching);
  const [name, setName] = useState("");
  const [held, setHeld] = useState(false);
  const teaching = studio.teaching === earlier ? undefined : studio.teaching;
  const over = teaching?.phase === "done" || teaching?.phase === "failed";
  const replace = taught.includes(name);
  const close = () => {
    if (teaching && !over) ask({ type: "stop", dancer: teaching.dancer });
    onClose();
  };
  const start = (fields: FormData) =>
    ask({ type: "teach", dancer: body?.id, name, how: `${fields.get("how")}`, held, replace });

  if (!teaching) {
    return (
      <Dialog title="Teach a gesture" onClose={close}>
        <Form onSubmit={start}>
          <Field label="Name">
            <input required maxLength={40} placeholder="bow" onInput={(e) => setName(e.currentTarget.value.trim())} />
          </Field>
          <Field label="How to do it, for the dancers (optional)">
            <input name="how" maxLength={200} placeholder="Bow from the waist." />
          </Field>
          <Segments
            label="Kind"
            value={held}
            options={[
              [false, "A movement"],
              [true, "A held pose"],
            ]}
            onChange={setHeld}
          />
          {picker}
          <p class="quiet">
            {body ? "You make it five times, each after a countdown." : "Nobody is in view of the camera."}
          </p>
          <button type="submit" class="button primary" disabled={!body}>
            {replace ? `Teach ${name} anew` : "Begin"}
          </button>
        </Form>
      </Dialog>
    );
  }
  const left = secondsLeft(teaching, link.now());
  const words = { counting: left, recording: "Go!", learning: "", done: "✓", failed: "" }[teaching.phase];
  return (
    <Dialog title={`Teaching ${teaching.name}`} onClose={close}>
      <Prompter body={body} words={words} />
      {!over && <progress value={teaching.example - 0.5} max={teaching.examples} />}
      <p class={teaching.phase === "failed" ? "bad" : ""} role="status">
        {teaching.text}
      </p>
      {teaching.warnings.map((warning) => (
        <p class="advice">{warning}</p>
      ))}
      <div class="row end">
        {over && <Button onClick={() => forget(teaching)}>Teach again</Button>}
        <Button kind={over ? "primary" : ""} onClick={close}>
          {over ? "Done" : "Give up"}
        </Button>
      </div>
    </Dialog>
  );
}
