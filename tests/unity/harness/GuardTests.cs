using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using System.Numerics;
using VRBridge.Core;
using static VRBridge.Tests.Check;

namespace VRBridge.Tests
{
    /// <summary>Places are in Unity's axes: she faces +Z unless she has turned, and her right is +X.</summary>
    static class GuardTests
    {
        sealed class Floor
        {
            const float Frame = 1 / 30f;

            public readonly Session Session = new Session();
            public readonly Guard Guard = new Guard();
            public readonly List<string> Warnings = new List<string>();
            public (Bone, Vector3, float)[] Turns = { };
            public int Pauses; // with no server, each comes back refused
            public Vector3 At = new Vector3(1, 0, -1);
            double now;

            public Floor(bool marked = true)
            {
                Session.Received += message => Pauses += message is Wire.Error ? 1 : 0;
                Move(0, 0, 1);
                if (marked) That(Guard.Mark());
            }

            public void Set(string state) => Session.Receive(new Wire.State { dancer = "a", state = state }, now);

            public void Move(float x, float z, float seconds, bool heard = true)
            {
                int frames = (int)MathF.Round(seconds / Frame);
                for (int frame = 0; frame < frames; frame++)
                {
                    (now, At) = (now + Frame, At + new Vector3(x, 0, z) / frames);
                    if (heard) Session.Receive(Poses.Make(now, new Vector3(-At.X, 0.93f, At.Z), Turns), now);
                    string before = Guard.Warning;
                    Session.Update(now);
                    Guard.Step(Session, now, 0.8f, Frame);
                    if (Guard.Warning != before) Warnings.Add(Guard.Warning);
                }
            }
        }

        public static void TheWayToHerSpotIsFreeAndHerFirstDanceMarksIt()
        {
            var floor = new Floor(marked: false);
            floor.Move(-2, 0, 2);
            floor.Set("dancing");
            floor.Move(0, 0, 1);
            Under(0.01, Vector3.Distance(floor.At, floor.Guard.Spot.Value));
            Equal(0, floor.Warnings.Count);
        }

        public static void OneWhoWalksInOnADanceIsCentredWhereSheStops()
        {
            var floor = new Floor(marked: false);
            floor.Move(0, 0, 1, heard: false);
            floor.Set("dancing");
            floor.Move(-2, 0, 3);
            Equal(null, floor.Guard.Spot);
            floor.Move(0, 0, 2);
            Under(0.01, Vector3.Distance(floor.At, floor.Guard.Spot.Value));
        }

        public static void ALessonIsGuardedInASceneWithNoDancingState()
        {
            var floor = new Floor(marked: false);
            floor.Session.Receive(new Wire.Scene { scene = new Wire.SceneInfo { state = "menu" } }, 0);
            floor.Session.Receive(new Wire.Playback { lesson = "a", phase = "playing" }, 0);
            floor.Move(0, 1.2f, 3);
            Equal(1, floor.Pauses);
        }

        public static void AnotherServersFloorMustBeMarkedAgain()
        {
            var floor = new Floor();
            var silent = new TcpListener(IPAddress.Loopback, 0);
            silent.Start();
            int port = ((IPEndPoint)silent.LocalEndpoint).Port;
            using (floor.Session)
            {
                floor.Session.Connect(new Link(new ServerAddress(new[] { "127.0.0.1" }, port, "another pin", "")));
                floor.Move(2, 0, 1);
            }
            silent.Stop();
            Equal((null, 0), (floor.Guard.Spot, floor.Warnings.Count));
        }

        public static void TheEdgeTurnsWithHer()
        {
            var floor = new Floor();
            floor.Move(0.7f, 0, 5);
            floor.Turns = new[] { (Bone.Hips, Vector3.UnitY, MathF.PI) };
            floor.Move(0, 0, 0.1f);
            Says("on your left", floor.Guard.Warning);
        }

        public static void TheEdgeIsNamedByHerOwnSidesEvenInAMirror()
        {
            foreach (var (x, z, left, side) in new[]
            {
                (1, 0, 0, "on your right"), (-1, 0, 0, "on your left"), (0, -1, 0, "behind you"),
                (0, 1, 0, "in front of you"), (0, 1, 90, "on your right"), (1, 0, 90, "behind you"),
            })
            {
                var floor = new Floor { Turns = new[] { (Bone.Hips, Vector3.UnitY, left * MathF.PI / 180) } };
                floor.Session.Mirrored = true;
                floor.Move(0.7f * x, 0.7f * z, 5);
                Equal($"Careful: the edge is {side}.", string.Join("|", floor.Warnings));
            }
        }

        public static void AQuickStepIsWarnedSoonerThanASlowOne()
        {
            Floor quick = new Floor(), slow = new Floor();
            quick.Move(0.45f, 0, 0.4f);
            slow.Move(0.45f, 0, 4);
            Equal((1, 0), (quick.Warnings.Count, slow.Warnings.Count));
        }

        public static void AKickThatReachesTooFarIsWarnedThoughHerHipsAreSafe()
        {
            var floor = new Floor();
            floor.Move(0, 0.55f, 6);
            Equal(0, floor.Warnings.Count);
            floor.Turns = new[] { (Bone.LeftUpperLeg, Vector3.UnitX, -MathF.PI / 2) };
            floor.Move(0, 0, 0.1f);
            Says("in front of you", floor.Guard.Warning);
        }

        public static void OutsideEachDanceIsPausedOnceAndSheIsLedBack()
        {
            var floor = new Floor();
            floor.Set("dancing");
            floor.Move(0, -1.2f, 3);
            Says("outside your safe floor.\nIt is in front of you", floor.Guard.Warning);
            Equal(1, floor.Pauses);
            foreach (string state in new[] { "paused", "dancing" })
            {
                floor.Set(state);
                floor.Move(0, 0, 1);
            }
            Equal(2, floor.Pauses);
            floor.Move(0, 1.2f, 3);
            Equal(4, floor.Warnings.Count);
            Says("One more step", floor.Warnings[2]);
            Equal("", floor.Guard.Warning);
        }

        public static void TheWayBackTurnsWithHer()
        {
            var floor = new Floor();
            floor.Move(0, 1.2f, 3);
            foreach (var (left, side) in new[] { (50, "behind you"), (180, "in front of you") })
            {
                floor.Turns = new[] { (Bone.Hips, Vector3.UnitY, left * MathF.PI / 180) };
                floor.Move(0, 0, 0.1f);
                Says(side, floor.Guard.Warning);
            }
        }

        public static void NoiseAtTheEdgeWarnsOnce()
        {
            var floor = new Floor();
            floor.Move(0.62f, 0, 6);
            for (int frame = 0; frame < 100; frame++) floor.Move(frame % 2 == 0 ? -0.04f : 0.04f, 0, 1 / 30f);
            Equal(1, floor.Warnings.Count);
        }

        public static void SheIsToldToStandStillWhenPosesStopOrSheIsLostAndCannotMarkThen()
        {
            var floor = new Floor();
            floor.Move(0.4f, 0, 0.6f, heard: false);
            Equal(0, floor.Warnings.Count);
            floor.Move(0, 0, 0.4f, heard: false);
            Says("Stand still", floor.Guard.Warning);
            That(!floor.Guard.Mark());
            floor.Move(0, 0, 0.1f);
            Equal("", floor.Guard.Warning); // her jump back into view is no rush at the edge
            floor.Session.Receive(new Wire.Status { dancer = "a", tracking = "lost" }, 0);
            floor.Move(0, 0, 0.1f);
            Says("Stand still", floor.Guard.Warning);
        }
    }
}
