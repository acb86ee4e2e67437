using System.Linq;
using UnityEditor;
using UnityEditor.Events;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using VRBridge.Core;

namespace VRBridge.Editor
{
    /// <summary>Builds a whole stage from the server's scene, for the samples' menu items.</summary>
    public static class StageBuilder
    {
        const string Parent = "Assets", Folder = "VR Bridge";

        /// <summary>Makes, saves and opens a new scene, and adds it to the build.</summary>
        /// <param name="title">Names the scene's file.</param>
        /// <param name="headset">Whether it starts in first person, with text that lenses can show, and chimes.</param>
        /// <param name="finish">Adds what the device needs to the stage's root.</param>
        public static void Build(string title, bool headset, System.Action<GameObject> finish = null)
        {
            if (EditorApplication.isPlaying)
            {
                Debug.LogWarning("Leave play mode to build a stage.");
                return;
            }
            if (!EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo()) return;
            if (!KnownScene.Refresh())
            {
                Debug.Log("No vr-bridge server answered, so the stage takes its scene's colours when one does.");
            }
            Scene scene = EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            AddFolder(Parent, Folder);

            Wire.Stage look = KnownScene.Scene.stage;
            var stage = new GameObject(title);
            var view = Child<ViewRig>(stage, "Main Camera", new Vector3(0, 1.4f, 3.6f), new Vector3(7, 180, 0));
            view.sceneChoosesView = !headset;
            view.startingView = headset ? View.FirstPerson : Viewpoint.Named(look.view) ?? View.Front;

            var paint = stage.AddComponent<StageLook>();
            paint.backdrop = AddCamera(view.gameObject, look);
            paint.floor = AddDisc(stage, $"{title} Floor", 9, 0, look.floor);
            paint.accent = AddDisc(stage, $"{title} Rim", 9.4f, -0.02f, look.accent);
            AddLights(stage, headset);

            var spawner = stage.AddComponent<Spawner>();
            spawner.material = paint.floor.sharedMaterial;
            spawner.view = view;
            var display = stage.AddComponent<StatusDisplay>();
            display.status = AddText(
                view.gameObject, "Status", headset ? -0.95f : -1, TextAnchor.LowerCenter, headset ? 0.014f : 0.01f);
            display.score = AddText(view.gameObject, "Score", 1, TextAnchor.UpperCenter, headset ? 0.017f : 0.013f);
            stage.AddComponent<BodyClaim>();
            stage.AddComponent<LessonSound>();
            stage.AddComponent<PairingPrompt>();

            var events = Child<GestureEvents>(stage, "Events", Vector3.zero, Vector3.zero).gameObject;
            events.AddComponent<CommandEvents>().bindings =
                KnownScene.Commands.Select(name => new CommandEvents.Binding { command = name }).ToList();
            events.AddComponent<Controls>();
            if (headset)
            {
                UnityEventTools.AddVoidPersistentListener(display.onNotice, events.AddComponent<Chimes>().Notice);
            }
            finish?.Invoke(stage);

            AddConnection();
            Save(scene, NewPath($"{title}.unity"));
            Selection.activeGameObject = events;
        }

        /// <summary>Gives a headset's stage a safe floor, whose warnings sound, and show before her eyes.</summary>
        public static SafeFloor AddSafeFloor(GameObject stage)
        {
            var chimes = stage.GetComponentInChildren<Chimes>();
            var floor = chimes.gameObject.AddComponent<SafeFloor>();
            floor.sign = AddText(
                stage.GetComponentInChildren<ViewRig>().gameObject, "Warning", 0.1f, TextAnchor.UpperCenter, 0.02f);
            floor.sign.color = new Color(1, 0.77f, 0.24f);
            UnityEventTools.AddVoidPersistentListener(floor.onDanger, chimes.Danger);
            UnityEventTools.AddVoidPersistentListener(floor.onSafe, chimes.Safe);
            return floor;
        }

        static string NewPath(string file) => AssetDatabase.GenerateUniqueAssetPath($"{Parent}/{Folder}/{file}");

        static T Child<T>(GameObject parent, string name, Vector3 position, Vector3 angles) where T : Component
        {
            var child = new GameObject(name);
            child.transform.SetParent(parent.transform, false);
            child.transform.localPosition = position;
            child.transform.localRotation = Quaternion.Euler(angles);
            return child.AddComponent<T>();
        }

        static Camera AddCamera(GameObject owner, Wire.Stage look)
        {
            owner.tag = "MainCamera";
            owner.AddComponent<AudioListener>();
            var camera = owner.AddComponent<Camera>();
            camera.clearFlags = CameraClearFlags.SolidColor;
            camera.backgroundColor = StageLook.Parse(look.backdrop);
            camera.fieldOfView = 50;
            camera.nearClipPlane = 0.08f;
            camera.farClipPlane = 60;
            return camera;
        }

        // A primitive comes with the default material of whichever render pipeline the project has.
        static Renderer AddDisc(GameObject stage, string name, float width, float top, string colour)
        {
            GameObject disc = GameObject.CreatePrimitive(PrimitiveType.Cylinder);
            disc.name = name;
            disc.transform.SetParent(stage.transform, false);
            disc.transform.localScale = new Vector3(width, 0.05f, width);
            disc.transform.localPosition = new Vector3(0, top - 0.05f, 0);
            // Squashed like this, it would be a huge ball.
            Object.DestroyImmediate(disc.GetComponent("CapsuleCollider"));
            var renderer = disc.GetComponent<Renderer>();
            var material = new Material(renderer.sharedMaterial) { color = StageLook.Parse(colour) };
            AssetDatabase.CreateAsset(material, NewPath($"{name}.mat"));
            renderer.sharedMaterial = material;
            return renderer;
        }

        static void AddLights(GameObject stage, bool headset)
        {
            var sun = Child<Light>(stage, "Light", new Vector3(0, 4, 3), new Vector3(50, 160, 0));
            sun.type = LightType.Directional;
            sun.shadows = headset ? LightShadows.Hard : LightShadows.Soft;
            RenderSettings.ambientMode = UnityEngine.Rendering.AmbientMode.Flat;
            RenderSettings.ambientLight = new Color(0.45f, 0.45f, 0.52f);
        }

        static TextMesh AddText(GameObject camera, string name, float height, TextAnchor anchor, float size)
        {
            var text = Child<TextMesh>(camera, name, new Vector3(0, height, 2.4f), Vector3.zero);
            text.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
            text.GetComponent<Renderer>().sharedMaterial = text.font.material;
            text.fontSize = 64;
            text.characterSize = size;
            text.anchor = anchor;
            text.alignment = TextAlignment.Center;
            return text;
        }

        // The usual one, so that a component that is added later shares the stage's pairing and claim.
        internal static Connection AddConnection()
        {
            var connection = Resources.Load<Connection>(Connection.UsualName);
            if (connection != null) return connection;
            connection = ScriptableObject.CreateInstance<Connection>();
            AddFolder(Parent, Folder);
            AddFolder($"{Parent}/{Folder}", "Resources");
            AssetDatabase.CreateAsset(connection, $"{Parent}/{Folder}/Resources/{Connection.UsualName}.asset");
            return connection;
        }

        static void AddFolder(string parent, string name)
        {
            if (!AssetDatabase.IsValidFolder($"{parent}/{name}")) AssetDatabase.CreateFolder(parent, name);
        }

        static void Save(Scene scene, string path)
        {
            EditorSceneManager.SaveScene(scene, path);
            EditorBuildSettings.scenes = EditorBuildSettings.scenes.Append(new EditorBuildSettingsScene(path, true))
                .ToArray();
        }
    }
}
