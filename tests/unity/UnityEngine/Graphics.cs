using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum CameraClearFlags { SolidColor = 2 }

    public enum LightType { Directional = 1 }

    public enum LightShadows { Hard = 1, Soft = 2 }

    public enum TextAnchor { UpperCenter = 1, LowerCenter = 7 }

    public enum TextAlignment { Center = 1 }

    public sealed class Camera : Behaviour
    {
        public CameraClearFlags clearFlags { get; set; }
        public Color backgroundColor { get; set; }
        public float fieldOfView { get; set; }
        public float nearClipPlane { get; set; }
        public float farClipPlane { get; set; }
    }

    public sealed class Light : Behaviour
    {
        public LightType type { get; set; }
        public LightShadows shadows { get; set; }
    }

    public sealed class RenderSettings : Object
    {
        public static Rendering.AmbientMode ambientMode { get; set; }
        public static Color ambientLight { get; set; }
    }

    public class Material : Object
    {
        public Material(Material source) { }
        public Color color { get; set; }
    }

    public class Renderer : Component
    {
        public Material material => sharedMaterial;
        public Material sharedMaterial { get; set; }
        public Material[] sharedMaterials { get; set; }
        public Bounds localBounds { get; set; }
    }

    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; }
        public Transform rootBone { get; set; }
        public bool updateWhenOffscreen { get; set; }
    }

    public struct BoneWeight
    {
        public int boneIndex0 { get; set; }
        public float weight0 { get; set; }
    }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices { get; set; }
        public Vector3[] normals { get; set; }
        public BoneWeight[] boneWeights { get; set; }
        public Matrix4x4[] bindposes { get; set; }
        public int subMeshCount { get; set; }
        public void SetTriangles(List<int> triangles, int submesh) { }
    }

    public sealed class Font : Object
    {
        public Material material { get; set; }
    }

    public sealed class TextMesh : Component
    {
        public string text { get; set; } = "";
        public bool richText { get; set; } = true;
        public Font font { get; set; }
        public Color color { get; set; }
        public int fontSize { get; set; }
        public float characterSize { get; set; }
        public TextAnchor anchor { get; set; }
        public TextAlignment alignment { get; set; }
    }

    public sealed class Resources
    {
        public static T Load<T>(string path) where T : Object =>
            (T)StandIn.Player.Assets.FirstOrDefault(asset => asset.Key.EndsWith($"/Resources/{path}.asset")).Value;
        public static T GetBuiltinResource<T>(string path) where T : Object => System.Activator.CreateInstance<T>();
    }

    public class GUIContent { }

    public sealed class GUIStyle { }

    public sealed class GUILayoutOption { }

    public class GUI
    {
        public static void Label(Rect position, string text) { }
        public static string TextField(Rect position, string text) => text;
        public static bool Button(Rect position, string text) => false;
    }

    public class GUILayout
    {
        public static void Label(string text, GUIStyle style, params GUILayoutOption[] options) =>
            StandIn.Player.Drawn.Add(text);
        public static int SelectionGrid(int selected, string[] texts, int xCount, params GUILayoutOption[] options) =>
            StandIn.Player.Press(texts);
    }
}

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Flat = 3 }

    public abstract class RenderPipelineAsset : ScriptableObject
    {
        public virtual Material defaultMaterial => null;
    }

    public sealed class GraphicsSettings : Object
    {
        public static RenderPipelineAsset currentRenderPipeline => null;
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene { }
}
