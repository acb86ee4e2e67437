// The part of the editor's API that the package calls, with Unity's signatures and just enough behaviour to run it.
using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum BuildTarget { iOS = 9, Android = 13 }

    public enum MessageType { Info = 1, Warning = 2 }

    public enum UIOrientation { LandscapeLeft = 3 }

    public sealed class MenuItem : Attribute
    {
        public string menuItem;
        public MenuItem(string itemName) => menuItem = itemName;
    }

    public class InitializeOnLoadMethodAttribute : Attribute { }

    public sealed class CustomPropertyDrawer : Attribute { public CustomPropertyDrawer(Type type) { } }

    public class SerializedProperty
    {
        public string stringValue { get; set; }
    }

    public abstract class PropertyDrawer
    {
        public PropertyAttribute attribute => null;
        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) { }
    }

    public class EditorWindow : ScriptableObject
    {
        public static T GetWindow<T>(string title) where T : EditorWindow => null;
        public void Repaint() { }
    }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction update;
        public static event Action quitting { add { } remove { } }
        public static bool isPlaying => Player.IsPlaying;
        public static double timeSinceStartup => Player.Seconds;
    }

    public sealed class EditorUserSettings : Object
    {
        static readonly Dictionary<string, string> Values = new Dictionary<string, string>();
        public static string GetConfigValue(string name) => Values.TryGetValue(name, out string value) ? value : null;
        public static void SetConfigValue(string name, string value) => Values[name] = value;
    }

    public sealed class EditorPrefs
    {
        public static string GetString(string key, string defaultValue) => PlayerPrefs.GetString(key, defaultValue);
        public static void SetString(string key, string value) => PlayerPrefs.SetString(key, value);
    }

    public class SessionState
    {
        public static int GetInt(string key, int defaultValue) =>
            int.Parse(PlayerPrefs.GetString(key, defaultValue.ToString()));
        public static void SetInt(string key, int value) => PlayerPrefs.SetString(key, value.ToString());
    }

    public sealed class AssetDatabase
    {
        public static bool IsValidFolder(string path) => false;
        public static string CreateFolder(string parentFolder, string newFolderName) => "";
        public static string GenerateUniqueAssetPath(string path) => path;
        public static void CreateAsset(Object asset, string path) => Player.Assets[path] = asset;
        public static T GetBuiltinExtraResource<T>(string path) where T : Object => new Material(null) as T;
    }

    public sealed class Selection
    {
        public static GameObject activeGameObject { get; set; }
    }

    public sealed class PlayerSettings : Object
    {
        public static bool runInBackground { get; set; }
        public static UIOrientation defaultInterfaceOrientation { get; set; }
    }

    public class EditorBuildSettingsScene { public EditorBuildSettingsScene(string path, bool enabled) { } }

    public class EditorBuildSettings : Object
    {
        public static EditorBuildSettingsScene[] scenes { get; set; } = { };
    }

    public class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok) => true;
        public static void SetDirty(Object target) { }
    }

    public sealed class EditorStyles
    {
        public static GUIStyle boldLabel => null;
        public static GUIStyle wordWrappedLabel => null;
        public static GUIStyle wordWrappedMiniLabel => null;
    }

    public sealed class EditorGUI
    {
        public static int indentLevel { get; set; }
        public static GUIContent BeginProperty(Rect totalPosition, GUIContent label, SerializedProperty property) =>
            label;
        public static void EndProperty() { }
        public static Rect PrefixLabel(Rect totalPosition, GUIContent label) => totalPosition;
        public static void BeginChangeCheck() { }
        public static bool EndChangeCheck() => false;
        public static void BeginDisabledGroup(bool disabled) { }
        public static void EndDisabledGroup() { }
        public static int Popup(Rect position, int selectedIndex, string[] displayedOptions) => selectedIndex;
        public static string TextField(Rect position, string text) => text;
    }

    public sealed class EditorGUILayout
    {
        public static Vector2 BeginScrollView(Vector2 scrollPosition, params GUILayoutOption[] options) =>
            scrollPosition;
        public static void EndScrollView() { }
        public static void Space() { }
        public static void HelpBox(string message, MessageType type) => Player.Drawn.Add(message);
        public static int Popup(string label, int selectedIndex, string[] displayedOptions,
            params GUILayoutOption[] options) => selectedIndex;
        public static string TextField(string label, string text, params GUILayoutOption[] options) => text;
        public static string DelayedTextField(string label, string text, params GUILayoutOption[] options) => text;
        public static int DelayedIntField(string label, int value, params GUILayoutOption[] options) => value;
    }
}

namespace UnityEditor.SceneManagement
{
    using UnityEngine.SceneManagement;

    public enum NewSceneSetup { EmptyScene }

    public enum NewSceneMode { Single }

    public sealed class EditorSceneManager
    {
        public static bool SaveCurrentModifiedScenesIfUserWantsTo() => true;
        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode) => default;
        public static bool SaveScene(Scene scene, string dstScenePath) => true;
    }
}

namespace UnityEditor.Events
{
    using UnityEngine.Events;

    public static class UnityEventTools
    {
        public static void AddVoidPersistentListener(UnityEventBase unityEvent, UnityAction call) =>
            Player.Bind(unityEvent, call);
    }
}

namespace UnityEditor.Callbacks
{
    public sealed class PostProcessBuildAttribute : Attribute
    {
        public PostProcessBuildAttribute(int callbackOrder) { }
    }
}

namespace UnityEditor.Build
{
    public interface IOrderedCallback
    {
        int callbackOrder { get; }
    }
}

namespace UnityEditor.Android
{
    public interface IPostGenerateGradleAndroidProject : Build.IOrderedCallback
    {
        void OnPostGenerateGradleAndroidProject(string path);
    }
}
