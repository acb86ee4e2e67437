using System;
using System.Numerics;

namespace VRBridge.Core
{
    /// <summary>Keeps a dancer who cannot see her room on a circle of clear floor, as the camera measures it.</summary>
    public sealed class Guard
    {
        const float Near = 0.18f, Clear = 0.32f; // m inside the edge at which a warning starts, and ends
        const float Slack = 0.05f; // m to each side of the edge, so that noise does not take her out and in
        const float Arm = 0.7f; // m from her spine to her wrist: how far beyond the edge she has left clear
        const float Foresight = 0.35f; // s; the time that the camera takes, and that she needs to stop
        const float Turned = 1.1f; // radians from the side that she was told, past which it is said anew
        const double Silence = 0.8; // s; Wi-Fi or a camera can stall for seconds before anybody says so
        const float Still = 0.15f, Settling = 1; // m and s; she has arrived once her trail stays this near, this long
        const string Blind = "Stand still, or lift the headset.\nI cannot tell where you are.";

        static readonly string[] Sides = { "in front of you", "on your right", "behind you", "on your left" };
        static readonly Bone[] Tips = { Bone.LeftHand, Bone.RightHand, Bone.LeftFoot, Bone.RightFoot, Bone.Head };

        enum Place { Safe, Near, Outside }

        Stance seen; // null while nothing knows where she is
        Vector3 trail;
        Place place;
        int side; // the last that she was told, in quarter turns to her right
        string edgeWarning = "", server;
        bool found, stopped, waited; // the last: she has been seen before her dance
        float stayed; // s

        /// <summary>The middle of the circle. Unless it is marked first, it is where her first dance starts.</summary>
        public Vector3? Spot { get; private set; }

        public bool SeesHer => seen != null;

        /// <summary>What she must be told now; empty while she is safe.</summary>
        public string Warning => found && !SeesHer ? Blind : edgeWarning;

        /// <summary>Puts the circle round where she stands, and says whether she was there to be seen.</summary>
        public bool Mark()
        {
            if (!SeesHer) return false;
            Spot = trail = Geometry.OnFloor(seen[Bone.Hips]);
            (place, edgeWarning) = (Place.Safe, "");
            return true;
        }

        /// <summary>
        /// Watches the session's own dancer at this time on <see cref="Clock.Local"/>, and pauses a dance that is
        /// outside <paramref name="radius"/> metres.
        /// </summary>
        public void Step(Session session, double now, float radius, float dt)
        {
            // Another server has another camera, and so measures her room from elsewhere.
            string pin = session.Link?.Address.Pin;
            if (pin != server) (server, Spot, edgeWarning, found, waited) = (pin, null, "", false, false);

            Dancer me = session.Me;
            bool returning = !SeesHer, dancing = IsDancing(session);
            stopped &= dancing;
            seen = me?.Status.tracking == "tracked" && now - me.Arrival < Silence ? me.Timeline.Newest : null;
            waited = SeesHer && (waited || !dancing);
            if (!SeesHer) return;
            found = true;
            Vector3 hips = Geometry.OnFloor(seen[Bone.Hips]);
            trail = returning ? hips : Vector3.Lerp(trail, hips, 1 - MathF.Exp(-dt / Foresight));

            // One who walks in on a dance is first seen at the edge of the picture, which is not her spot.
            stayed = returning || Vector3.Distance(hips, trail) > Still ? 0 : stayed + dt;
            if (Spot == null && dancing && (waited || stayed > Settling)) Mark();
            if (!(Spot is Vector3 spot)) return;

            Judge(hips - spot, Farthest(hips, spot), radius);
            bool stop = dancing && place == Place.Outside;
            if (stop && !stopped) session.Ask(new Wire.Pause { dancer = me.Id });
            stopped = stop;
        }

        // A scene need not have the state, and a lesson plays in it all the same.
        static bool IsDancing(Session session) => session.Scene?.states.ContainsKey("dancing") == false
            ? session.Playback is { phase: "playing", replay: "" }
            : session.State == "dancing";

        // From the spot: where she is, where she is going, or where a lean or a kick reaches, less an arm's length.
        Vector3 Farthest(Vector3 hips, Vector3 spot)
        {
            static Vector3 Longer(Vector3 a, Vector3 b) => a.LengthSquared() > b.LengthSquared() ? a : b;

            // A trail that lags by Foresight, turned about her, is where she will be by then.
            Vector3 farthest = Longer(hips - spot, 2 * hips - trail - spot);
            foreach (Bone bone in Tips)
            {
                Vector3 tip = Geometry.OnFloor(seen[bone]) - spot;
                farthest = Longer(farthest, tip - Geometry.Limit(tip, Arm));
            }
            return farthest;
        }

        void Judge(Vector3 here, Vector3 farthest, float radius)
        {
            Place before = place;
            place = here.Length() > radius + (before == Place.Outside ? -Slack : Slack) ? Place.Outside
                : farthest.Length() > radius - (before == Place.Safe ? Near : Clear) ? Place.Near
                : Place.Safe;
            float facing = Geometry.Heading(Vector3.Transform(Vector3.UnitZ, seen.Rotations[(int)Bone.UpperChest]));
            float turn = Geometry.Heading(place == Place.Outside ? -here : farthest) - facing;
            bool misled = place != Place.Safe && MathF.Cos(turn - side * MathF.PI / 2) < MathF.Cos(Turned);
            if (place == before && !misled) return;
            side = (int)MathF.Round(turn / (MathF.PI / 2)) & 3;
            edgeWarning = place switch
            {
                Place.Outside => $"Stop. You are outside your safe floor.\nIt is {Sides[side]}.",
                Place.Near when before == Place.Outside => "You are back at the edge.\nOne more step.",
                Place.Near => $"Careful: the edge is {Sides[side]}.",
                _ => "",
            };
        }
    }
}
