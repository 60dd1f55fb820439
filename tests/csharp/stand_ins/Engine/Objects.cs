using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
        private bool isDestroyed;
        public string name { get; set; }

        public static void DestroyImmediate(Object gone) { gone.isDestroyed = true; }

        // One that has been destroyed equals null.
        private static object Living(Object given) => ReferenceEquals(given, null) || given.isDestroyed ? null : given;
        public static bool operator ==(Object a, Object b) => Living(a) == Living(b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => this == other as Object;
        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class GameObject : Object
    {
        public Transform transform { get; } = new Transform();
        public T AddComponent<T>() where T : Component, new() => new T { transform = transform };
    }

    public class Component : Object
    {
        public Transform transform { get; internal set; }
    }

    public class MonoBehaviour : Component { }

    /// <summary>It has no parent.</summary>
    public sealed class Transform : Component
    {
        internal Transform() { transform = this; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Vector3 forward => rotation * Vector3.forward;
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, localScale);
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; }
    }

    public enum MeshTopology { Triangles, Quads = 2, Lines, LineStrip, Points }

    public sealed class Mesh : Object
    {
        private Vector3[] points = new Vector3[0];
        private readonly Dictionary<int, int[]> indices = new Dictionary<int, int[]>();
        private readonly Dictionary<int, MeshTopology> topologies = new Dictionary<int, MeshTopology>();

        public bool isReadable { get; private set; } = true;
        public int subMeshCount { get; set; } = 1;
        public Vector3[] vertices { get { return CopyOf(points); } set { points = value; } }
        public int[] GetIndices(int submesh) => CopyOf(indices[submesh]);
        public MeshTopology GetTopology(int submesh) => topologies[submesh];
        public void UploadMeshData(bool markNoLongerReadable) { isReadable = !markNoLongerReadable; }

        public void SetIndices(int[] given, MeshTopology topology, int submesh)
        {
            indices[submesh] = given;
            topologies[submesh] = topology;
        }

        private T[] CopyOf<T>(T[] array) => isReadable ? (T[])array.Clone() : new T[0];
    }

    public sealed class Rigidbody : Component
    {
        private Vector3 motion;

        /// <summary>Here it only keeps the velocity, for a test to read.</summary>
        public void AddForce(Vector3 force, ForceMode mode) { motion += force; }
        public Vector3 GetPointVelocity(Vector3 worldPoint) => motion;
        public Vector3 position => transform.position;
    }

    public enum ForceMode { VelocityChange = 2 }

    public static class Physics
    {
        public static Vector3 gravity => new Vector3(0, -9.81f, 0);
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
    }

    public static class Debug
    {
        public static void Log(object message, Object context) { }
    }

    public static class Gizmos
    {
        public static void DrawSphere(Vector3 center, float radius) { }
    }

    public struct Rect { }

    public sealed class GUIContent { }
}
