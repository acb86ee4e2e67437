// The part of Unity's API that the package calls, with Unity's signatures and just enough behaviour to run it.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public enum HideFlags { DontUnloadUnusedAsset = 32 }

    public enum PrimitiveType { Cylinder = 2 }

    public class Object
    {
        internal bool destroyed;
        public string name { get; set; } = "";
        public HideFlags hideFlags { get; set; }
        public static bool operator ==(Object x, Object y) =>
            ReferenceEquals(x?.destroyed == false ? x : null, y?.destroyed == false ? y : null);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        public static void Destroy(Object obj) => StandIn.Player.Destroy(obj);
        public static void DestroyImmediate(Object obj) => StandIn.Player.Destroy(obj);

        public static T Instantiate<T>(T original, Transform parent) where T : Object
        {
            Animator copy = (original as Animator).GetComponent<StandIn.Model>().Build();
            copy.transform.SetParent(parent, false);
            return copy as T;
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        public GameObject(string name) => (this.name, transform) = (name, AddComponent<Transform>());
        public Transform transform { get; }
        public string tag { get; set; }
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public Component GetComponent(string type) => components.Find(component => component.GetType().Name == type);
        public T GetComponentInChildren<T>() => GetComponentsInChildren<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() =>
            components.OfType<T>()
                .Concat(transform.children.SelectMany(child => child.gameObject.GetComponentsInChildren<T>()))
                .ToArray();

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type componentType)
        {
            Type required = componentType.GetCustomAttribute<RequireComponent>()?.m_Type0;
            if (required != null && !components.Any(required.IsInstanceOfType)) AddComponent(required);
            var component = (Component)Activator.CreateInstance(componentType, true);
            component.gameObject = this;
            components.Add(component);
            if (component is TextMesh) AddComponent<Renderer>();
            if (component is MonoBehaviour script) StandIn.Player.Add(script);
            return component;
        }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var primitive = new GameObject(type.ToString());
            primitive.AddComponent<Renderer>().sharedMaterial = new Material(null);
            return primitive;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => gameObject.GetComponentsInChildren<T>();
    }

    public class Behaviour : Component
    {
        bool on = true;
        public bool isActiveAndEnabled => on;

        public bool enabled
        {
            get => on;
            set
            {
                on = value;
                if (this is MonoBehaviour script) StandIn.Player.Wake(script);
            }
        }
    }

    public class MonoBehaviour : Behaviour
    {
        internal bool awake, started;
        public bool useGUILayout { get; set; }
    }

    public class Transform : Component
    {
        internal readonly List<Transform> children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);

        public Vector3 position
        {
            get => parent?.TransformPoint(localPosition) ?? localPosition;
            set => localPosition = parent?.InverseTransformPoint(value) ?? value;
        }

        public Quaternion rotation
        {
            get => parent is null ? localRotation : parent.rotation * localRotation;
            set => localRotation = new Quaternion(System.Numerics.Quaternion.Normalize(
                (parent is null ? value : Quaternion.Inverse(parent.rotation) * value).Value));
        }

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            if (worldPositionStays) throw new NotImplementedException();
            this.parent?.children.Remove(this);
            (this.parent = parent)?.children.Add(this);
        }

        public Vector3 TransformPoint(Vector3 position)
        {
            var inParent = new Vector3(
                localPosition.Value + (localRotation * new Vector3(position.Value * localScale.Value)).Value);
            return parent?.TransformPoint(inParent) ?? inParent;
        }

        public Vector3 InverseTransformPoint(Vector3 position)
        {
            var offset = new Vector3((parent?.InverseTransformPoint(position) ?? position).Value - localPosition.Value);
            return new Vector3((Quaternion.Inverse(localRotation) * offset).Value / localScale.Value);
        }
    }

    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head,
        LeftShoulder, RightShoulder,
        LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand, LeftToes, RightToes,
        UpperChest = 54,
    }

    public class Animator : Behaviour
    {
        public bool isHuman => GetBoneTransform(HumanBodyBones.Hips) != null;
        public bool hasTransformHierarchy => true;
        public Transform GetBoneTransform(HumanBodyBones humanBoneId) =>
            gameObject.GetComponentsInChildren<Transform>()
                .FirstOrDefault(bone => bone.gameObject.name == humanBoneId.ToString());
    }
}
