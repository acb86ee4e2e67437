using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityEngine;
using VRBridge.Core;

namespace VRBridge.Editor
{
    /// <summary>
    /// The server's scene as this project last saw it, so that names and stages are there with no server.
    /// </summary>
    static class KnownScene
    {
        const string Key = "vr-bridge.scene.1";
        static Wire.SceneInfo scene;

        /// <summary>The usual connection's port, so that the window's server is the one that plays.</summary>
        public static int Port
        {
            get
            {
                var usual = Resources.Load<Connection>(Connection.UsualName);
                return usual != null ? usual.port : Wire.Protocol.DefaultPort;
            }
            set
            {
                Connection usual = StageBuilder.AddConnection();
                usual.port = value;
                EditorUtility.SetDirty(usual);
            }
        }

        public static Wire.SceneInfo Scene => scene ??= Load();

        public static string[] Names(NameOf kind) => kind == NameOf.Gesture
            ? BuiltIn.Gestures.Union(Scene.gestures.Select(gesture => gesture.name)).ToArray()
            : Commands.Union(BuiltIn.Commands).ToArray();

        /// <summary>Those that the scene binds.</summary>
        public static string[] Commands => Bindings.Select(binding => binding.command).Distinct().ToArray();

        public static IEnumerable<Wire.Binding> Bindings => Scene.states.Values.SelectMany(state => state.Values);

        public static void Remember(Wire.SceneInfo seen)
        {
            if (seen == null || seen == scene) return;
            scene = seen;
            EditorUserSettings.SetConfigValue(Key, Convert.ToBase64String(Wire.Writer.Encode(seen)));
        }

        /// <summary>Asks the server on this machine, and says whether it answered.</summary>
        public static bool Refresh()
        {
            using var session = new Session();
            session.Connect(new Link(ServerAddress.Local(Port), "watcher"));
            for (; session.Scene == null && !session.Link.HasFailed; Thread.Sleep(10)) session.Update(Clock.Local);
            Remember(session.Scene);
            return session.Scene != null;
        }

        static Wire.SceneInfo Load()
        {
            byte[] saved = Convert.FromBase64String(EditorUserSettings.GetConfigValue(Key) ?? "");
            return saved.Length == 0
                ? new Wire.SceneInfo()
                : new Wire.Reader().Open(saved, saved.Length).Whole(new Wire.SceneInfo());
        }

        [InitializeOnLoadMethod]
        static void WatchPlayMode() => EditorApplication.update += () =>
        {
            if (Connection.Open.Count > 0) Remember(Connection.Open[0].Session.Scene);
        };
    }
}
