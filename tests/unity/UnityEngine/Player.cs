using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace StandIn
{
    /// <summary>A prefab, which is built anew for each copy.</summary>
    public sealed class Model : Component
    {
        public Func<Animator> Build;
    }

    /// <summary>Not Unity's API: the tests' handle on the player loop and the device.</summary>
    public static class Player
    {
        public static readonly List<MonoBehaviour> Scripts = new List<MonoBehaviour>();
        public static readonly List<string> Errors = new List<string>(), Warnings = new List<string>(),
            Drawn = new List<string>(), Sounded = new List<string>(), Logged = new List<string>();
        public static bool IsPhone;
        public static Transform Headset;
        public static string Typed, Pressed;
        public static int Keyboards;
        public static TouchScreenKeyboard Keyboard;
        // What the headset says of itself, by usage. Cardboard says nothing.
        public static readonly Dictionary<string, bool> Flags = new Dictionary<string, bool>();
        public static readonly Dictionary<string, UnityEngine.Object> Assets =
            new Dictionary<string, UnityEngine.Object>();
        static double lastFrame;

        public static bool IsPlaying { get; private set; }

        public static double Seconds => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

        /// <summary>
        /// Enters or leaves play mode. Leaving and entering again is what a domain reload does to scripts.
        /// </summary>
        public static void Play(bool playing)
        {
            (IsPlaying, lastFrame) = (playing, Seconds);
            foreach (MonoBehaviour script in Scripts.ToArray()) Wake(script);
        }

        public static void Tick()
        {
            (Time.unscaledDeltaTime, lastFrame) = ((float)(Seconds - lastFrame), Seconds);
            Time.frameCount++;
        }

        public static void Frame()
        {
            Tick();
            var ordered = Scripts.OrderBy(script =>
                script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToArray();
            foreach (string message in new[] { "Start", "Update", "LateUpdate", "OnGUI" })
            {
                foreach (MonoBehaviour script in ordered.Where(script =>
                    script.awake && !(message == "Start" && script.started)))
                {
                    script.started = true;
                    Send(script, message);
                }
            }
            Application.Render();
        }

        public static void OpenLink(string link) => Application.Follow(link);

        /// <summary>A scene keeps only a call to a public method of one of its objects.</summary>
        public static void Bind(UnityEngine.Events.UnityEventBase unityEvent, UnityEngine.Events.UnityAction call) =>
            unityEvent.persistent += call.Target is UnityEngine.Object && call.Method.IsPublic
                ? call
                : throw new ArgumentException($"{call.Method.Name} cannot be saved in a scene.");

        public static MethodInfo Find(object target, string message) =>
            target.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

        public static void Send(object target, string message, params object[] arguments) =>
            Find(target, message)?.Invoke(target, arguments);

        internal static int Press(string[] buttons)
        {
            int index = Array.IndexOf(buttons, Pressed);
            if (index >= 0) Pressed = null;
            return index;
        }

        internal static void Add(MonoBehaviour script)
        {
            Scripts.Add(script);
            if (!IsPlaying) Send(script, "Reset");
            Wake(script);
        }

        internal static void Wake(MonoBehaviour script)
        {
            if (script.awake == (IsPlaying && script.enabled)) return;
            script.awake = !script.awake;
            Send(script, script.awake ? "OnEnable" : "OnDisable");
        }

        internal static void Destroy(UnityEngine.Object target)
        {
            if (target == null) return;
            if (target is GameObject whole)
            {
                foreach (Transform child in whole.transform.children.ToArray()) Destroy(child.gameObject);
                foreach (Component part in whole.components.ToArray()) Destroy(part);
                whole.transform.SetParent(null, false);
            }
            if (target is MonoBehaviour script)
            {
                script.enabled = false;
                Scripts.Remove(script);
            }
            if (target is Component component) component.gameObject.components.Remove(component);
            target.destroyed = true;
        }
    }
}
