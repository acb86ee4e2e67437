using System;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine;

namespace VRBridge.Tests
{
    /// <summary>
    /// Sets scenes up as a developer would. Every connection goes to the given port on loopback, and none searches the
    /// network.
    /// </summary>
    static class Stages
    {
        public static Connection To(int port)
        {
            var connection = ScriptableObject.CreateInstance<Connection>();
            (connection.port, connection.searchNetwork) = (port, false);
            return connection;
        }

        public static T Add<T>(Connection connection, GameObject owner = null) where T : BridgeBehaviour
        {
            var component = (owner ?? new GameObject(typeof(T).Name)).AddComponent<T>();
            component.connection = connection;
            return component;
        }

        public static T The<T>() => Player.Scripts.OfType<T>().Single();

        /// <summary>Chooses a sample's menu item.</summary>
        public static void Build(string sample, int port)
        {
            UsePort(port);
            string item = $"Tools/VR Bridge/Build {sample} Stage";
            Assembly.Load($"VRBridge.Samples.{sample}.Editor").GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
                .Single(method => method.GetCustomAttribute<UnityEditor.MenuItem>()?.menuItem == item)
                .Invoke(null, null);
        }

        /// <summary>Types it into the editor's window.</summary>
        public static void UsePort(int port)
        {
            InEditor("KnownScene").GetProperty("Port").SetValue(null, port);
            Connection usual = Player.Assets.Values.OfType<Connection>().Single();
            usual.searchNetwork = false;
            Check.Equal(port, usual.port);
        }

        public static Type InEditor(string name) =>
            typeof(Editor.StageBuilder).Assembly.GetType("VRBridge.Editor." + name);

        public static SkinnedMeshRenderer[] Figures =>
            The<Spawner>().gameObject.GetComponentsInChildren<SkinnedMeshRenderer>();

        public static string Status => The<StatusDisplay>().status.text.Replace('\n', ' ');

        public static string Score => The<StatusDisplay>().score.text.Replace('\n', ' ');
    }
}
