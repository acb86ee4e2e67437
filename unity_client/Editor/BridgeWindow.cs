using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRBridge.Core;

namespace VRBridge.Editor
{
    /// <summary>Shows the connection, starts a server, and fires gestures by hand.</summary>
    sealed class BridgeWindow : EditorWindow
    {
        const string ProgramKey = "vr-bridge.program";

        [SerializeField] Vector2 scroll;
        [SerializeField] string state = "menu";
        [NonSerialized] string invitation = "";
        [NonSerialized] Session watching; // the window's own, outside play mode
        [NonSerialized] Traffic traffic;

        // A layout must have the same controls in both of its passes, so what may change between them is read here.
        [NonSerialized] string summary = "", output = "";
        [NonSerialized] bool connected, running;

        static Connection Playing => Connection.Open.FirstOrDefault();

        [MenuItem("Window/VR Bridge")]
        static void Reveal() => GetWindow<BridgeWindow>("VR Bridge");

        void OnDisable() => Unwatch();

        void OnInspectorUpdate()
        {
            Session session = Playing != null ? Playing.Session : null;
            if (session != null) Unwatch();
            else
            {
                watching ??= new Session();
                if (watching.Link?.Address.Port != KnownScene.Port)
                {
                    watching.Connect(new Link(ServerAddress.Local(KnownScene.Port), "watcher"));
                }
                watching.Update(Clock.Local);
                session = watching;
            }
            if (traffic?.Session != session)
            {
                traffic?.Stop();
                traffic = new Traffic(session);
            }
            KnownScene.Remember(session.Scene);
            (summary, connected) = (traffic.Summary(), session.Link?.IsConnected == true);
            (output, running) = (LocalServer.Output, LocalServer.IsRunning);
            if (connected && session.State != "") state = session.State;
            Repaint();
        }

        void OnGUI()
        {
            scroll = EditorGUILayout.BeginScrollView(scroll);
            EditorGUILayout.HelpBox(summary, connected ? MessageType.Info : MessageType.Warning);
            DrawServer();
            EditorGUI.BeginDisabledGroup(Playing == null);
            DrawFiring();
            DrawPairing();
            EditorGUI.EndDisabledGroup();
            Heading("Events");
            GUILayout.Label(traffic?.Events ?? "", EditorStyles.wordWrappedLabel);
            EditorGUILayout.EndScrollView();
        }

        static void Heading(string text)
        {
            EditorGUILayout.Space();
            GUILayout.Label(text, EditorStyles.boldLabel);
        }

        void DrawServer()
        {
            Heading("Server on this machine");
            string program = EditorPrefs.GetString(ProgramKey, LocalServer.UsualProgram),
                typed = EditorGUILayout.DelayedTextField("Program", program);
            if (typed != program) EditorPrefs.SetString(ProgramKey, typed);
            int port = Math.Clamp(EditorGUILayout.DelayedIntField("Port", KnownScene.Port), 1, 65535);
            if (port != KnownScene.Port) KnownScene.Port = port;

            string[] choices = running ? new[] { "Stop" } : new[] { "Start the demo", "Start with a camera" };
            int chosen = GUILayout.SelectionGrid(-1, choices, choices.Length);
            if (chosen >= 0 && running) LocalServer.Stop();
            else if (chosen >= 0)
            {
                LocalServer.Start(typed, $"{(chosen == 0 ? "demo --no-browser" : "serve")} --port {port}");
            }
            GUILayout.Label(output, EditorStyles.wordWrappedMiniLabel);
        }

        void DrawFiring()
        {
            Heading("Fire a gesture (in play mode; needs no server)");
            string[] states = KnownScene.Scene.states.Keys.DefaultIfEmpty("menu").ToArray(),
                gestures = KnownScene.Names(NameOf.Gesture);
            state = states[EditorGUILayout.Popup("As if in the state", Math.Max(0, Array.IndexOf(states, state)),
                states)];
            int gesture = GUILayout.SelectionGrid(-1, gestures, 3);
            if (gesture >= 0) Pretend.Gesture(gestures[gesture], state);

            Heading("Fire a command");
            string[] commands = KnownScene.Names(NameOf.Command);
            int command = GUILayout.SelectionGrid(-1, commands, 3);
            if (command >= 0) Pretend.Command(commands[command]);
        }

        void DrawPairing()
        {
            Heading("Server on another machine (in play mode)");
            invitation = EditorGUILayout.TextField("Code or link", invitation);
            int chosen = GUILayout.SelectionGrid(-1, new[] { "Pair", "Unpair" }, 2);
            if (chosen == 0) Playing.Pair(invitation);
            if (chosen == 1) Playing.Unpair();
        }

        void Unwatch()
        {
            watching?.Dispose();
            watching = null;
        }
    }
}
