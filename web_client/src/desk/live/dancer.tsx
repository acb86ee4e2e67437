/** What the instructor can do for one dancer in the class. */

import { AllowanceFields } from "../parts/allowance";
import { Button, Dialog, Form } from "../parts/controls";
import { address, ask, studio, toast } from "../session";
import { type Body, nameOf } from "./studio";

/** Words for one headset, or with no `dancer` for all. */
export function Say({ dancer, to }: { dancer: string; to: string }) {
  const say = async (fields: FormData) => {
    const sent = await ask({ type: "say", dancer, text: `${fields.get("text")}` });
    if (sent) toast(`Sent to ${to}.`);
    return sent;
  };
  return (
    <Form row onSubmit={say}>
      <input name="text" class="wide" required maxLength={200} autocomplete="off" placeholder={`Message to ${to}`} />
      <button type="submit" class="button">
        Send
      </button>
    </Form>
  );
}

export function DancerDialog({ body, onClose }: { body: Body; onClose(): void }) {
  const { id: dancer, identity, profile } = body;
  const dancing = studio.stateOf(body) === "dancing";
  // In the class's lesson she can only sit out and rejoin, and neither means anything until it plays.
  const waits = !body.playback?.lesson && studio.playback?.lesson && studio.playback.phase !== "playing";
  return (
    <Dialog title={nameOf(body)} onClose={onClose}>
      {identity?.headset === "connected" ? (
        <Say dancer={dancer} to="her headset" />
      ) : (
        <p class="quiet">With a headset on, she could be sent a message from here.</p>
      )}
      {identity?.person && profile ? (
        <AllowanceFields value={profile} onChange={(allowance) => ask({ type: "set_profile", dancer, ...allowance })} />
      ) : (
        <p class="quiet">Type a name on her card to set her level, and to leave limbs out of her score.</p>
      )}
      <div class="row">
        {!waits && (
          <Button onClick={() => ask({ type: dancing ? "pause" : "play", dancer })}>
            {dancing ? "Pause her" : "Let her dance"}
          </Button>
        )}
        <Button onClick={() => ask({ type: "start_clap_along", dancer }).then(onClose)}>Clap-along</Button>
        {identity?.person && (
          <a class="button" href={address("dancers", identity.person)}>
            Her progress
          </a>
        )}
      </div>
    </Dialog>
  );
}
