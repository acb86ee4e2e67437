using System;

namespace UnityEngine
{
    public struct Vector2 { }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Vector3(System.Numerics.Vector3 v) : this(v.X, v.Y, v.Z) { }
        internal System.Numerics.Vector3 Value => new System.Numerics.Vector3(x, y, z);
        public static Vector3 zero => default;
        public static Vector3 forward => new Vector3(0, 0, 1);
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.Value * d);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Quaternion(System.Numerics.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }
        internal System.Numerics.Quaternion Value => new System.Numerics.Quaternion(x, y, z, w);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion rotation) =>
            new Quaternion(System.Numerics.Quaternion.Inverse(rotation.Value));
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => new Quaternion(lhs.Value * rhs.Value);
        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            new Vector3(System.Numerics.Vector3.Transform(point.Value, rotation.Value));

        public static Quaternion Euler(Vector3 euler)
        {
            euler *= MathF.PI / 180;
            return new Quaternion(System.Numerics.Quaternion.CreateFromYawPitchRoll(euler.y, euler.x, euler.z));
        }
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 Translate(Vector3 vector) => default;
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) { }
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height) =>
            (this.x, this.y, this.width, this.height) = (x, y, width, height);
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
    }

    public struct Color
    {
        public float r, g, b;
        public Color(float r, float g, float b) => (this.r, this.g, this.b) = (r, g, b);
        public static Color white => new Color(1, 1, 1);
    }

    public class ColorUtility
    {
        public static bool TryParseHtmlString(string htmlString, out Color color)
        {
            float Part(int at) => Convert.ToInt32(htmlString.Substring(at, 2), 16) / 255f;
            color = new Color(Part(1), Part(3), Part(5));
            return true;
        }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public abstract class PropertyAttribute : Attribute { }

    public sealed class SerializeField : Attribute { }

    public class TooltipAttribute : PropertyAttribute { public TooltipAttribute(string tooltip) { } }

    public sealed class RangeAttribute : PropertyAttribute { public RangeAttribute(float min, float max) { } }

    public sealed class MinAttribute : PropertyAttribute { public MinAttribute(float min) { } }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }

    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0;
        public RequireComponent(Type requiredComponent) => m_Type0 = requiredComponent;
    }

    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;
        public int order { get; }
    }

    public sealed class CreateAssetMenuAttribute : Attribute
    {
        public string menuName { get; set; }
        public string fileName { get; set; }
    }
}
