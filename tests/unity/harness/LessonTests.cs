using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using StandIn;
using UnityEngine;
using VRBridge.Core;
using static VRBridge.Tests.Check;
using static VRBridge.Tests.Stages;

namespace VRBridge.Tests
{
    /// <summary>The sample stages in a class. tests/unity/test_lessons.py answers the cues.</summary>
    static class LessonTests
    {
        static AudioSource Playing(string clip) =>
            The<LessonSound>().gameObject.GetComponentsInChildren<AudioSource>()
                .FirstOrDefault(source => source.isPlaying && source.clip.name == clip);

        public static void ALessonRunsFromItsCountInToItsResult(int port, string name)
        {
            Build("Desktop", port);
            Player.Play(true);
            Session session = The<Spawner>().Session;
            Lesson lesson = session.Lesson;
            Until(() => session.Me != null && Figures.Length == 1, () => Status);
            The<Controls>().ChooseLesson(name);
            Until(() => Figures.Length == 2 && lesson.Music() != null, () => Status);
            Says(lesson.Info.title, Score);
            Equal(lesson.Info.mirrored ? View.Mirror : View.Behind, The<ViewRig>().Viewpoint.View);
            var waiting = lesson.Teacher[Bone.LeftHand];
            Until(() => lesson.Teacher[Bone.LeftHand] != waiting);

            bool kept = false;
            session.Received += message => kept |= message is Wire.Progress progress && progress.attempts.Length > 0;
            Cue("raise_hand");
            Until(() => lesson.IsPlaying, () => Status);
            Cue("follow " + (lesson.Playback.time - lesson.Playback.position).ToString("R"));
            var (shown, drift, clicked) = (new List<string>(), new List<double>(), false);
            Until(() =>
            {
                shown.Add((lesson.Count > 0 ? "count " : "live ") + Score);
                clicked |= Playing("Clicks") != null;
                if (Playing("Music") is AudioSource music)
                {
                    drift.Add(Math.Abs((double)music.timeSamples / music.clip.frequency - lesson.Position));
                }
                return Score.StartsWith("Score");
            }, () => Score);
            That(clicked && shown.Contains("count 2") && shown.Contains("count 1"), string.Join("|", shown.Distinct()));
            That(shown.Any(text => Regex.IsMatch(text, @"^live (100|[6-9]\d)")), string.Join("|", shown.Distinct()));
            Under(0.03, drift.OrderBy(gap => gap).ElementAt(drift.Count / 2));
            That(int.Parse(Regex.Match(Score, @"\d+").Value) > 70, Score);
            Equal(null, Playing("Music"));

            Until(() => kept);
            The<Controls>().Replay();
            Until(() => Figures.Length == 3, () => Status);
            float Gap(Stance stance) => new[] { Bone.LeftHand, Bone.LeftFoot }.Sum(joint =>
                System.Numerics.Vector3.Distance(
                    stance[joint] - stance[Bone.Hips], lesson.Teacher[joint] - lesson.Teacher[Bone.Hips]));
            float asShown = 0, opposite = 0;
            Until(() =>
            {
                asShown += Gap(lesson.Replay);
                lesson.Replay.Mirror();
                opposite += Gap(lesson.Replay);
                return lesson.Position > 2;
            });
            Under(opposite, asShown);
            The<Controls>().Stop();
            The<Controls>().ClapAlong();
            Until(() => !lesson.IsPlaying && Playing("Clicks") != null, () => Status);
        }

        public static void AHeadsetClaimsItsBodyAndObeysOnlyThat(int port, string sample)
        {
            Player.Headset = new GameObject("Headset").transform;
            Player.Headset.localRotation = Quaternion.Euler(new Vector3(0, 130, 0));
            Player.Headset.localPosition = new Vector3(4, 1.6f, -2);
            Build(sample, port);
            int waves = 0;
            The<GestureEvents>().bindings[0].onMade.AddListener(() => waves++);
            Player.Play(true);
            var (session, view) = (The<Spawner>().Session, The<ViewRig>());
            Until(() => session.Claim?.phase == "prompt" && Figures.Length == 2, () => Status);
            Says("hand", Status);
            For(0.8); // the server takes no hand that was up before she could have heard
            Cue("answer " + session.Claim.side);
            Until(() => session.Me != null, () => Status);
            Equal(session.Dancers[1], session.Me);

            Transform head = Figures[1].bones[(int)Bone.Head];
            Until(() =>
                System.Numerics.Vector3.Distance(head.position.ToCore(), view.transform.position.ToCore()) < 0.3f);
            Under(0.01, head.localScale.x);
            Under(1e-3, Math.Abs(view.Gaze));
            Player.Headset.localRotation = Quaternion.Euler(new Vector3(0, 160, 0));
            Player.Frame();
            Under(1e-3, Math.Abs(view.Gaze - Math.PI / 6));

            Cue("both_wave");
            Until(() => waves > 0 && view.Viewpoint.View != View.FirstPerson);
            For(0.2);
            Equal((1, View.Orbit, 1f), (waves, view.Viewpoint.View, head.localScale.x));
        }

        public static void TheCardboardStageWarnsSoundsAndPauses(int port)
        {
            Player.Headset = new GameObject("Headset").transform;
            Build("Cardboard", port);
            var (floor, notices) = (The<SafeFloor>(), new List<string>());
            The<StatusDisplay>().onNotice.AddListener(notices.Add);
            Player.Play(true);
            Session session = floor.Session;
            void Expect(string cue, string words, string chime)
            {
                Player.Sounded.Clear();
                Cue(cue);
                Until(() => floor.sign.text.Contains(words) && Player.Sounded.Contains(chime), () => floor.sign.text);
            }

            Until(() => floor.sign.text == floor.prompt, () => Status);
            Cue("raise_hand");
            Until(() => session.State == "dancing" && floor.sign.text == "", () => Status);
            Expect("stand 1.2", "outside your safe floor.\nIt is on your right", "Danger");
            Until(() => session.State == "paused");

            Player.Sounded.Clear();
            Google.XR.Cardboard.Api.IsTriggerHeldPressed = true;
            Player.Send(The<Samples.CardboardViewer>(), "Update"); // in the editor it switches itself off
            Until(() => floor.sign.text == "" && Player.Sounded.Contains("Safe"), () => floor.sign.text);

            Expect("crop", "", "Notice");
            Until(() => notices.Any(text => text.Contains("can't see your feet")), () => Status);
            Expect("vanish", "Stand still", "Danger");
        }

        public static void ACountInFallsOnTheMusicsBeats()
        {
            var session = new Session();
            var info = new Wire.LessonInfo { name = "a", tempo = 120, first_beat = 0.2 };
            session.Receive(new Wire.Classroom { lessons = new[] { info } }, 0);
            var clock = new Wire.Playback { lesson = "a", phase = "playing", position = -3, speed = 1, counts = 4 };
            session.Receive(clock, 0);
            session.Update(1.3);
            Equal("1.2 1.7 2.2 2.7", string.Join(" ", session.Lesson.CountIn().Select(beat => beat.ToString("0.##"))));
            Equal(4, session.Lesson.Count);
            session.Update(1.6);
            Equal(4, session.Lesson.Count);
        }

        public static void MusicKeepsInStepWithASoundCardThatDrifts()
        {
            var sync = new SoundSync();
            double actual = 0.03, worst = 0; // it started late in a frame, and its card runs 0.2% fast
            for (int frame = 0; frame < 60 * 600; frame++)
            {
                double wanted = frame / 60.0 * 0.75;
                double? speed = sync.Step(wanted, actual, 0.75, 1 / 60f);
                That(speed != null, "it had to seek");
                if (frame > 400) worst = Math.Max(worst, Math.Abs(wanted - actual));
                actual += speed.Value * 1.002 / 60;
            }
            Under(0.008, worst);
            Equal(null, sync.Step(10, 9, 1, 1 / 60f));
        }
    }
}
