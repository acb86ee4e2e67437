using System;
using System.Linq;
using StandIn;
using UnityEngine;
using VRBridge.Core;
using static VRBridge.Tests.Check;
using static VRBridge.Tests.Stages;

namespace VRBridge.Tests
{
    /// <summary>The components against a server. tests/unity/test_stream.py answers the cues.</summary>
    static class StreamTests
    {
        public static void RigsFollowAVideoAndItsWaveFiresOnce(int port, string link)
        {
            Connection connection = To(port);
            Animator[] rigs = { Rigs.Plain(), Rigs.Exported(), Rigs.Cartoon() };
            rigs[1].transform.localRotation = Quaternion.Euler(new Vector3(0, 70, 0));
            rigs[1].transform.localPosition = new Vector3(3, 1, 0);
            foreach (Animator rig in rigs) Add<AvatarDriver>(connection, rig.gameObject);
            int waves = 0, commands = 0;
            Add<GestureEvents>(connection).bindings[0].onMade.AddListener(() => waves++);
            CommandEvents.Binding bound = Add<CommandEvents>(connection).bindings[0];
            bound.command = "change_view";
            bound.onGiven.AddListener(() => commands++);
            Player.Play(true);
            Session session = connection.Session;
            connection.Pair(link);
            Until(() => session.Link.Clock.RoundTrip > 0, () => session.Link.Problem);

            Cue("film");
            Until(() =>
            {
                foreach (Animator rig in rigs)
                {
                    Under(2, session.Me == null ? 0 : Rigs.LimbError(rig, session.Me.Stance.Positions));
                }
                return Cue("filming") == "False";
            });
            float[] sent = Cue("raise").Split(' ').Select(float.Parse).ToArray();
            var joints = Enumerable.Range(0, Standard.Bones)
                .Select(i => new System.Numerics.Vector3(-sent[3 * i], sent[3 * i + 1], sent[3 * i + 2])).ToArray();
            Until(() => rigs.All(rig => Rigs.LimbError(rig, joints) < 2));
            Equal((1, 1), (waves, commands));

            Cue("cut");
            Until(() => !session.Link.IsConnected);
            Cue("mend");
            Until(() => session.Link.IsConnected);
            For(0.3);
            Equal((1, 1), (waves, commands));

            Cue("cut");
            Until(() => !session.Link.IsConnected);
            Cue("old_wave");
            Cue("wave");
            Cue("mend");
            Until(() => waves > 1);
            For(0.3);
            Equal((2, 2), (waves, commands));
        }

        public static void ControlsReachTheServerAndARefusalComesBack(int port)
        {
            var controls = Add<Controls>(To(port));
            string refusal = null;
            controls.onRefused.AddListener(text => refusal = text);
            Player.Play(true);
            Session session = controls.Session;
            controls.SetState("paused"); // before there is a connection
            Until(() => session.State == "paused");
            controls.SwitchOff("wave");
            Until(() =>
                session.Scene.gestures.Single(gesture => !gesture.on || gesture.name == "wave") is { on: false });
            controls.SetScene("playground");
            Until(() => session.Scene.name == "playground");
            controls.SetScene("playgrund");
            Until(() => refusal != null);
            Says("playground", refusal);

            double before = session.Link.Clock.ToServer(Clock.Local), server = double.Parse(Cue("now")),
                after = session.Link.Clock.ToServer(Clock.Local);
            That(before - 0.03 < server && server < after + 0.03, (before, server, after));

            Wire.Teaching teaching = null;
            session.Received += message => teaching ??= message as Wire.Teaching;
            Cue("dance");
            Until(() => session.Me != null);
            controls.Teach("salute");
            Until(() => teaching != null, () => refusal);
            Equal("salute", teaching.name);
        }

        public static void ASilentOrRestartedServerIsRejoined(int port, string link)
        {
            Build("Desktop", port);
            Player.Play(true);
            The<PairingPrompt>().Pair(link);
            Cue("dance");
            Until(() => Figures.Length == 1, () => Status);
            Cue("freeze");
            Until(() => Status.Contains("stopped answering"), () => Status);
            Cue("restart");
            Until(() => The<Spawner>().Session.Link.IsConnected && Figures.Length == 0, () => Status);
            Cue("dance");
            Until(() => Figures.Length == 1 && The<Spawner>().Session.Me != null, () => Status);
        }

        public static void AClaimKeepsItsNameAndItsAbsenceAcrossADrop(int port, string link, int direct)
        {
            using var desk = new Session();
            desk.Connect(new Link(ServerAddress.Local(direct), tab: "desk"));
            Wire.Identity Her()
            {
                desk.Update(Clock.Local);
                return desk.Me?.Identity ?? new Wire.Identity();
            }

            void Drop()
            {
                Cue("cut");
                Until(() => Her().headset == "away" && !The<BodyClaim>().Session.Link.IsConnected);
                Cue("mend");
                Until(() => The<BodyClaim>().Session.Link.IsConnected);
            }

            Player.Headset = new GameObject("Headset").transform;
            Build("OpenXR", port);
            The<BodyClaim>().dancerName = "First";
            Player.Play(true);
            The<PairingPrompt>().Pair(link);
            Until(() => Her() is { name: "First", headset: "connected" }, () => Status);
            desk.Ask(new Wire.NameDancer { dancer = desk.Me.Id, name = "Second" });
            Until(() => Her().name == "Second");
            Drop();
            Until(() => Her().headset == "connected");
            For(0.5, () => Equal("Second", Her().name));

            Player.Flags["UserPresence"] = false;
            Until(() => Her().headset == "away");
            Drop();
            For(0.5);
            Until(() => Her().headset == "away");
            Player.Flags["UserPresence"] = true;
            Until(() => Her().headset == "connected");
        }

        // As in Unity's template for a new script.
        sealed class WithItsOwnUpdate : BridgeBehaviour
        {
            new void Update() { }
        }

        sealed class WithItsOwnOnEnable : BridgeBehaviour
        {
            new void OnEnable() { }
        }

        public static void AScriptThatHidesOurMessagesWorksOrIsToldWhy(int port)
        {
            var script = Add<WithItsOwnUpdate>(To(port));
            Add<WithItsOwnOnEnable>(To(port));
            Player.Play(true);
            Until(() => script.Session.Me != null);
            Says("base.OnEnable()", Player.Errors.Single());
            Player.Errors.Clear();
        }

        public static void ARefusedNameStillGetsABody(int port)
        {
            Build("Desktop", port);
            The<BodyClaim>().dancerName = new string('x', 500);
            Player.Play(true);
            Until(() => The<BodyClaim>().Session.Me != null, () => Status);
        }

        public static void AnAvatarIsMeasuredOnceAndNeverCulled(int port)
        {
            Animator rig = Rigs.Plain();
            var skin = rig.gameObject.AddComponent<SkinnedMeshRenderer>();
            var driver = Add<AvatarDriver>(To(port), rig.gameObject);
            Player.Play(true);
            Until(() => driver.Session.Me != null);
            That(skin.updateWhenOffscreen);
            driver.enabled = false;
            Transform head = Rigs.Find(rig, Bone.Head);
            head.localRotation = Quaternion.Euler(new Vector3(60, 0, 0)); // by an animation of her own
            driver.enabled = true;
            Until(() => driver.Session.Me != null);
            var wanted = driver.Session.Me.Stance.Rotations[(int)Bone.Head];
            Under(1e-3, 1 - Math.Abs(System.Numerics.Quaternion.Dot(wanted, head.rotation.ToCore())));
        }

        public static void AViewIsCentredWhenItsHeadsetFindsItself(int port)
        {
            Player.Headset = new GameObject("Headset").transform;
            Player.Flags["IsTracked"] = false;
            var view = Add<ViewRig>(To(port));
            Player.Play(true);
            Player.Frame();
            var before = view.transform.position.ToCore();
            Player.Headset.localPosition = new Vector3(1, 1.6f, 0);
            Player.Flags["IsTracked"] = true;
            Player.Frame();
            Under(0.01, System.Numerics.Vector3.Distance(before, view.transform.position.ToCore()));
        }

        public static void LeavingPlayModeLeavesNothingAndEnteringStartsAfresh(int port)
        {
            Connection connection = To(port);
            Animator rig = Rigs.Exported();
            Add<AvatarDriver>(connection, rig.gameObject);
            var spawner = Add<Spawner>(connection);
            spawner.dancerPrefab = Rigs.Cartoon();
            spawner.dancerPrefab.gameObject.AddComponent<Model>().Build = Rigs.Cartoon;
            var rest = Rigs.At(rig, Bone.LeftHand);
            Cue("dance_two");
            for (int round = 0; round < 2; round++)
            {
                Player.Play(true);
                Until(() => spawner.gameObject.GetComponentsInChildren<Animator>().Length == 2);
                Under(2, Rigs.LimbError(rig, connection.Session.Me.Stance.Positions));
                Player.Play(false);
                Equal(null, connection.Session);
                Equal(0, spawner.gameObject.GetComponentsInChildren<Animator>().Length);
                Under(1e-4, System.Numerics.Vector3.Distance(rest, Rigs.At(rig, Bone.LeftHand)));
                Until(() => Cue("clients") == "0");
            }
        }

        public static void APlayingStageAllocatesNothingOnEitherThread(int port)
        {
            Build("Desktop", port);
            Player.Play(true);
            Cue("dance");
            Until(() => Figures.Length == 1 && The<Spawner>().Session.Me != null);
            Action[] steps = new[] { "Update", "LateUpdate" }
                .SelectMany(name => Player.Scripts.Select(script =>
                    Player.Find(script, name)?.CreateDelegate(typeof(Action), script)))
                .OfType<Action>().ToArray();

            // The socket's thread cannot be measured from here, so this one does its work on a connection of its own.
            using Channel channel = Channel.Open("127.0.0.1", port, null, default);
            var (socket, inbox) = (new WebSocket(channel, "/ws?role=watcher", null), new Inbox());
            var intake = new Intake(inbox, new Outbox(inbox), new Clock());

            // Pools fill at first, and news allocates, so one quiet stretch will do. Each spans a heartbeat.
            long allocated = -1;
            for (int stretch = 0; stretch < 10 && allocated != 0; stretch++)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int poses = 0; poses < 35;)
                {
                    intake.Read(socket.Receive(out int count), count, 0);
                    if (!inbox.Take(out var message, out _) || !(message is Wire.Pose pose)) continue;
                    inbox.Return(pose);
                    poses++;
                    Player.Tick();
                    foreach (Action step in steps) step();
                }
                allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Equal(0, allocated);
        }

        public static void WhatAStrangerSendsIsExplained(int port, string expected)
        {
            using var link = new Link(ServerAddress.Local(port));
            Until(() => link.Problem.Contains(expected), () => link.Problem);
        }

        public static void WhatANewerServerAddsIsIgnored(int port)
        {
            var events = Add<GestureEvents>(To(port));
            Player.Play(true);
            Until(() => events.Last != null, () => events.Session.Link.Problem);
            Equal(("wave", "left"), (events.Last.name, events.Last.side));
        }
    }
}
