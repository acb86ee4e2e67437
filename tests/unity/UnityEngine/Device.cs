using System;
using System.Collections.Generic;
using StandIn;

namespace UnityEngine
{
    public class Application
    {
        public static event Events.UnityAction onBeforeRender;
        public static event Action<string> deepLinkActivated;
        public static bool isEditor => !Player.IsPhone;
        public static bool isMobilePlatform => Player.IsPhone;
        public static string absoluteURL { get; private set; } = "";
        public static string temporaryCachePath => Environment.CurrentDirectory;
        public static int targetFrameRate { get; set; }
        public static void Quit() { }
        internal static void Render() => onBeforeRender?.Invoke();
        internal static void Follow(string link) => (deepLinkActivated ?? delegate { })(absoluteURL = link);
    }

    public class Time
    {
        public static int frameCount { get; internal set; }
        public static float unscaledDeltaTime { get; internal set; }
    }

    public class Debug
    {
        public static void Log(object message) => Player.Logged.Add(message.ToString());
        public static void LogWarning(object message) => Player.Warnings.Add(message.ToString());
        public static void LogWarning(object message, Object context) => LogWarning(message);
        public static void LogError(object message, Object context) => Player.Errors.Add(message.ToString());
        public static void LogException(Exception exception, Object context) => Player.Errors.Add(exception.ToString());
    }

    public sealed class SystemInfo
    {
        public static string deviceModel => "Stand-in \"7\"";
        public static string operatingSystem => "Android OS 17 / API-37";
    }

    public sealed class SleepTimeout
    {
        public const int NeverSleep = -1;
    }

    public sealed class Screen
    {
        public static int sleepTimeout { get; set; }
    }

    public class PlayerPrefs
    {
        static readonly Dictionary<string, string> Values = new Dictionary<string, string>();
        public static string GetString(string key, string defaultValue) =>
            Values.TryGetValue(key, out string value) ? value : defaultValue;
        public static void SetString(string key, string value) => Values[key] = value;
        public static void Save() { }
    }

    public enum TouchScreenKeyboardType { ASCIICapable = 1 }

    public class TouchScreenKeyboard
    {
        public enum Status { Visible, Done, Canceled, LostFocus }

        public static bool isSupported => Player.IsPhone;
        public Status status => Ending ?? (Player.Typed == null ? Status.Visible : Status.Done);
        public string text => Player.Typed;
        public bool active { get; set; } = true;
        // These two are the tests' own.
        public Status? Ending;
        public string Hint;

        public static TouchScreenKeyboard Open(string text, TouchScreenKeyboardType keyboardType, bool autocorrection,
            bool multiline, bool secure, bool alert, string textPlaceholder)
        {
            Player.Keyboards++;
            return Player.Keyboard = new TouchScreenKeyboard { Hint = textPlaceholder };
        }
    }
}

namespace UnityEngine.Android
{
    public struct Permission
    {
        public static bool HasUserAuthorizedPermission(string permission) => true;
        public static void RequestUserPermission(string permission) { }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public delegate void UnityAction<T0>(T0 arg0);

    public abstract class UnityEventBase
    {
        internal UnityAction persistent;
    }

    public class UnityEvent : UnityEventBase
    {
        UnityAction calls;
        public void AddListener(UnityAction call) => calls += call;
        public void Invoke() => (persistent + calls)?.Invoke();
    }

    public class UnityEvent<T0> : UnityEventBase
    {
        UnityAction<T0> calls;
        public void AddListener(UnityAction<T0> call) => calls += call;

        public void Invoke(T0 arg0)
        {
            persistent?.Invoke();
            calls?.Invoke(arg0);
        }
    }
}

namespace UnityEngine.XR
{
    public enum XRNode { CenterEye = 2, Head = 3 }

    public struct InputFeatureUsage<T>
    {
        public string name { get; set; }
    }

    public static class CommonUsages
    {
        public static InputFeatureUsage<bool> isTracked = new InputFeatureUsage<bool> { name = "IsTracked" };
        public static InputFeatureUsage<bool> userPresence = new InputFeatureUsage<bool> { name = "UserPresence" };
        public static InputFeatureUsage<Vector3> centerEyePosition;
        public static InputFeatureUsage<Quaternion> centerEyeRotation;
    }

    public struct InputDevice
    {
        public bool isValid => Player.Headset != null;
        public bool TryGetFeatureValue(InputFeatureUsage<bool> usage, out bool value) =>
            Player.Flags.TryGetValue(usage.name, out value);
        public bool TryGetFeatureValue(InputFeatureUsage<Vector3> usage, out Vector3 value) =>
            Give(Player.Headset.position, out value);
        public bool TryGetFeatureValue(InputFeatureUsage<Quaternion> usage, out Quaternion value) =>
            Give(Player.Headset.rotation, out value);

        bool Give<T>(T reading, out T value)
        {
            value = reading;
            return isValid;
        }
    }

    public class InputDevices
    {
        public static InputDevice GetDeviceAtXRNode(XRNode node) => default;
    }
}
