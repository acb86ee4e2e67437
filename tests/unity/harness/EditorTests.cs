using System;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEditor;
using static VRBridge.Tests.Check;
using static VRBridge.Tests.Stages;

namespace VRBridge.Tests
{
    /// <summary>The editor's window and build steps. tests/unity/test_editor.py prepares for them.</summary>
    static class EditorTests
    {
        static readonly object Window = Activator.CreateInstance(InEditor("BridgeWindow"), true);

        static string Draw(string pressed = null)
        {
            Player.Drawn.Clear();
            Player.Send(Window, "OnInspectorUpdate");
            Player.Pressed = pressed;
            Player.Send(Window, "OnGUI");
            Equal(null, Player.Pressed);
            return string.Join("\n", Player.Drawn);
        }

        public static void TheWindowFiresAGestureAndItsCommandOnceTheServerHasGone(int port)
        {
            Build("Desktop", port);
            Until(() => Draw().Contains("poses/s") && Draw().Contains("kB/s"), () => Draw());
            Cue("stop");
            Until(() => Draw().Contains("Nothing is listening"), () => Draw());

            int waves = 0, commands = 0;
            The<GestureEvents>().bindings[0].onMade.AddListener(() => waves++);
            The<GestureEvents>().bindings[0].onMade.AddListener(() => throw new Exception("her own mistake"));
            The<CommandEvents>().bindings.Single(bound => bound.command == "change_view").onGiven.AddListener(() =>
                commands++);
            Player.Play(true);
            Draw("wave");
            Equal((1, 1, Core.View.Side), (waves, commands, The<ViewRig>().Viewpoint.View));
            Says("gesture wave", Draw());
            Says("her own mistake", Player.Errors.Single());
            Player.Errors.Clear();
        }

        public static void TheWindowStartsAndStopsAServer(int port, string project, string program)
        {
            Environment.CurrentDirectory = project;
            UsePort(port);
            Equal(program, InEditor("LocalServer").GetProperty("UsualProgram").GetValue(null));
            EditorPrefs.SetString("vr-bridge.program", program + " that is not there");
            Draw("Start the demo");
            Until(() => Draw().Contains("not found"), () => Draw());
            For(0.1);
            EditorPrefs.SetString("vr-bridge.program", program);
            Draw("Start the demo");
            try
            {
                Until(() => Draw().Contains("poses/s"), () => Draw());
            }
            finally
            {
                Draw("Stop");
            }
            Until(() => Draw().Contains("Nothing is listening"), () => Draw());
        }

        public static void TheGuidesScriptsWork(int port)
        {
            Build("Desktop", port);
            var confetti = Add<Confetti>(null);
            var torch = Add<Torch>(null);
            Player.Play(true);
            Until(() => confetti.Session.Me != null, () => Status);
            Cue("clap");
            Until(() => Player.Logged.Count > 0);
            Draw("confetti");
            Equal("gold gold", string.Join(" ", Player.Logged));
            Under(1e-4, System.Numerics.Vector3.Distance(
                torch.Session.Me.Stance[Core.Bone.RightHand], torch.transform.localPosition.ToCore()));
        }

        public static void PrepareProjects(string folder)
        {
            Type builds = InEditor("PhoneBuilds");
            ((UnityEditor.Android.IPostGenerateGradleAndroidProject)Activator.CreateInstance(builds, true))
                .OnPostGenerateGradleAndroidProject(folder + "/unityLibrary");
            builds.GetMethod("OnPostProcessBuild", BindingFlags.Static | BindingFlags.NonPublic)
                .Invoke(null, new object[] { BuildTarget.iOS, folder });
        }
    }
}
