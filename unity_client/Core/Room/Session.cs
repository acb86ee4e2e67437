using System;
using System.Collections.Generic;

namespace VRBridge.Core
{
    /// <summary>
    /// The room as this device knows it. It belongs to the game's thread, which calls <see cref="Update"/> each frame.
    /// </summary>
    public sealed class Session : IDisposable
    {
        readonly List<Dancer> onStage = new List<Dancer>();
        // News of her can come before her first pose.
        readonly Dictionary<string, Dancer> known = new Dictionary<string, Dancer>();
        readonly Dictionary<string, string> notices = new Dictionary<string, string>();
        readonly Dictionary<object, Action<Wire.Error>> asked = new Dictionary<object, Action<Wire.Error>>();
        readonly Action<Wire.ServerMessage, double> receive;
        string claiming; // the name to claim a body under, which may be empty; null while it claims none
        bool named, away;
        Wire.Playback classPlayback;
        long lastId;

        public Session() => (receive, Lesson) = (Receive, new Lesson(this));

        /// <summary>Every message but poses, once the session has taken it in.</summary>
        public event Action<Wire.ServerMessage> Received;

        /// <summary>Null while there is no server to try, as on a phone that has not been paired.</summary>
        public Link Link { get; private set; }

        /// <summary>Those who have a pose, in the order in which they came.</summary>
        public IReadOnlyList<Dancer> Dancers => onStage;

        public Lesson Lesson { get; }

        /// <summary>Null until a server has answered.</summary>
        public Wire.SceneInfo Scene { get; private set; }

        public Wire.Classroom Classroom { get; private set; } = new Wire.Classroom();

        /// <summary>This device's name in the `device` and `music` fields.</summary>
        public string Device { get; private set; } = "";

        /// <summary>How this device's claim to a body stands, or null.</summary>
        public Wire.Claim Claim { get; private set; }

        /// <summary>The room's standing problems.</summary>
        public IEnumerable<string> Notices => notices.Values;

        /// <summary>Whether dancers are shown as in a mirror.</summary>
        public bool Mirrored { get; set; }

        /// <summary>Whether an invitation is being redeemed, for the captions to say.</summary>
        public bool IsPairing { get; set; }

        /// <summary>What she is being asked before a link may take her to another server, or null.</summary>
        public string Question { get; set; }

        /// <summary>The server's clock in this frame.</summary>
        public double Now { get; private set; }

        /// <summary>
        /// The body that this device has claimed or, if it claims none, the first dancer. It may be null.
        /// </summary>
        public Dancer Me => claiming == null ? onStage.Count > 0 ? onStage[0] : null
            : Claim?.phase == "claimed" && known.TryGetValue(Claim.dancer, out Dancer mine) ? mine : null;

        /// <summary>The state of the scene that <see cref="Me"/> is in.</summary>
        public string State => Me?.State?.state ?? Scene?.state ?? "";

        /// <summary>The lesson's clock that <see cref="Me"/> follows, or null.</summary>
        public Wire.Playback Playback => Me?.Playback ?? classPlayback;

        /// <summary>
        /// Whether a message is this device's to act on. A device that claims no body obeys every dancer.
        /// </summary>
        public bool Concerns(Wire.ServerMessage message) =>
            claiming == null || message.dancer == "" || message.dancer == Me?.Id;

        /// <summary>
        /// Leaves the present server, if there is one, for this link or none. The session disposes of the link.
        /// </summary>
        public void Connect(Link link)
        {
            Link?.Dispose();
            Link = link;
            asked.Clear();
            Forget();
        }

        public void Dispose() => Connect(null);

        /// <summary>
        /// Takes in what has arrived, and moves each dancer to this time on <see cref="Clock.Local"/>.
        /// </summary>
        public void Update(double local)
        {
            Link?.Poll(receive);
            Now = Link?.Clock.ToServer(local) ?? local;
            foreach (Dancer dancer in onStage)
            {
                dancer.Timeline.Play(local, dancer.Stance);
                if (Mirrored) dancer.Stance.Mirror();
            }
            Lesson.Update();
        }

        /// <summary>
        /// Sends a request. <paramref name="answered"/> gets the refusal, or null when it was carried out. On a device
        /// that claims a body, a request that names no dancer is about that body, and never about the whole class.
        /// </summary>
        public void Ask(Wire.Request request, Action<Wire.Error> answered = null)
        {
            request.id = ++lastId;
            if (answered != null) asked[request.id] = answered;
            string refusal = Link == null ? "This device is not paired with a server." : null;
            if (claiming != null && request is Wire.Direction { dancer: "" } direction and not Wire.SetProfile)
            {
                if (Me == null) refusal ??= "This device has no body yet. Step into the camera's view.";
                else direction.dancer = Me.Id;
            }
            if (refusal == null) Link.Send(request);
            else Receive(new Wire.Error { id = request.id, text = refusal }, 0);
        }

        /// <summary>
        /// Claims a body now and on each reconnection. With <paramref name="again"/>, the present one is not hers.
        /// </summary>
        public void ClaimBody(string name, bool again = false)
        {
            (claiming, named) = (name ?? "", false);
            if (Link?.IsConnected == true) SendClaim(again);
        }

        /// <summary>Says that the headset is off, which pauses her, or on again. It outlasts a connection.</summary>
        public void SetAway(bool off)
        {
            away = off;
            if (claiming != null && Link?.IsConnected == true) Ask(new Wire.Away { away = away });
        }

        public void ReleaseBody()
        {
            (claiming, Claim) = (null, null);
            if (Link?.IsConnected == true) Ask(new Wire.ReleaseBody());
        }

        /// <summary>Takes a message as if it had come from the server at this local time.</summary>
        public void Receive(Wire.ServerMessage message, double arrival)
        {
            switch (message)
            {
                case Wire.Pose pose: Move(pose, arrival); return;
                case Wire.Hello hello: Greet(hello); break;
                case Wire.Scene scene: Scene = scene.scene; break;
                case Wire.Classroom classroom: Classroom = classroom; break;
                case Wire.Claim claim when claim.device == Device: Claim = claim; break;
                case Wire.Status { tracking: "gone" }:
                    if (known.Remove(message.dancer, out Dancer gone)) onStage.Remove(gone);
                    break;
                case Wire.Status status: Find(message).Status = status; break;
                case Wire.Identity identity: Find(message).Identity = identity; break;
                case Wire.State state: Find(message).State = state; break;
                case Wire.Hold hold: Find(message).Hold = hold.progress is > 0 and < 1 ? hold : null; break;
                case Wire.Gesture when known.TryGetValue(message.dancer, out Dancer maker): maker.Hold = null; break;
                case Wire.Playback { dancer: "" } playback:
                    classPlayback = playback.lesson == "" ? null : playback;
                    break;
                case Wire.Playback playback: Find(message).Playback = playback.lesson == "" ? null : playback; break;
                case Wire.Notice { text: "" } notice: notices.Remove(notice.topic); break;
                case Wire.Notice notice: notices[notice.topic] = notice.text; break;
                case Wire.Ok ok: Answer(ok.id, null); break;
                case Wire.Error error: Answer(error.id, error); break;
            }
            Received?.Invoke(message);
        }

        void Greet(Wire.Hello hello)
        {
            if (!hello.resumed) Forget();
            (Scene, Device) = (hello.scene, hello.device);
            if (claiming != null) SendClaim(false);
        }

        // The name goes to a server once, or each reconnection would undo the instructor's renaming her. If it is
        // refused, she dances under the one that she had.
        void SendClaim(bool again)
        {
            string name = named ? "" : claiming;
            Ask(new Wire.ClaimBody { name = name, again = again }, refusal =>
            {
                bool unheard = refusal?.time == 0; // only the server's refusals have a time
                if (name == "" || name != claiming || unheard) return;
                named = true;
                if (refusal != null) SendClaim(again);
            });
            if (away) SetAway(true); // a claim says that she is there
        }

        void Forget()
        {
            onStage.Clear();
            known.Clear();
            notices.Clear();
            (Claim, classPlayback, Classroom, named) = (null, null, new Wire.Classroom(), false);
        }

        void Move(Wire.Pose pose, double arrival)
        {
            Dancer dancer = Find(pose);
            if (!onStage.Contains(dancer)) onStage.Add(dancer);
            dancer.Timeline.Add(pose, arrival);
            dancer.Arrival = arrival;
            dancer.Latency = (Link?.Clock.ToServer(arrival) ?? arrival) - pose.time;
        }

        void Answer(object id, Wire.Error error)
        {
            if (id != null && asked.Remove(id, out Action<Wire.Error> answered)) answered(error);
        }

        Dancer Find(Wire.ServerMessage message) =>
            known.TryGetValue(message.dancer, out Dancer dancer)
                ? dancer
                : known[message.dancer] = new Dancer(message.dancer);
    }
}
